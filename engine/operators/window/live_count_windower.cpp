#include "engine/operators/window/live_windower.h"
#include "engine/operators/window/total_order.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

/// A reading is counted once the clock has passed it, since until then others may come before it.
class LiveCountWindower final : public LiveWindower {
public:
    LiveCountWindower(CountWindow shape, Projection toPlane, const SensorNames& names)
        : m_shape{shape}, m_toPlane{std::move(toPlane)}, m_names{names}, m_end{shape.slide} {}

    std::size_t add(const ReadingBatch& batch, std::size_t begin, std::size_t end) override {
        std::size_t late = 0;
        for (std::size_t i = begin; i < end; ++i) {
            if (batch.time[i] <= m_horizon) {
                ++late;
                continue;
            }
            m_waiting.push_back(batch.row(i));
            std::push_heap(m_waiting.begin(), m_waiting.end(), isLater);
            m_changed = true;
        }
        return late;
    }

    /// Any reading may be the one that fills a window.
    [[nodiscard]] Time nextClose() const override { return dawnOfTime; }

    void closeThrough(Time time, const Emit& emit) override {
        for (; !m_waiting.empty() && m_waiting.front().time <= time; m_waiting.pop_back()) {
            m_counted.addRow(m_waiting.front());
            std::pop_heap(m_waiting.begin(), m_waiting.end(), isLater);
        }
        if (total() < m_end)
            return;
        m_counted = inTotalOrder(m_counted, m_names);
        for (; total() >= m_end; m_end += m_shape.slide)
            emit(cut(m_counted, m_end - m_shape.size - m_released, m_end - m_released));

        const auto spent = std::size_t(std::clamp(m_end - m_shape.size - m_released, {}, std::ssize(m_counted)));
        if (spent > 0)
            m_horizon = m_counted.time[spent - 1];
        m_counted.keepIf([&](std::size_t i) { return i >= spent; });
        m_released += std::int64_t(spent);
    }

    void skipThrough(Time time) override {
        closeThrough(time, [](const Window&) {});
    }

    void finish(const Emit& emit) override {
        closeThrough(Time::max(), emit);
        m_counted = inTotalOrder(m_counted, m_names);
        if (total() > std::max(m_end - m_shape.slide, m_end - m_shape.size))
            emit(cut(m_counted, m_end - m_shape.size - m_released, std::ssize(m_counted)));
    }

    void preview(Time, const Emit& emit) override {
        if (!std::exchange(m_changed, false) || (m_counted.empty() && m_waiting.empty()))
            return;
        ReadingBatch all = m_counted;
        for (const SensorData& reading : m_waiting)
            all.addRow(reading);
        Window window = cut(inTotalOrder(all, m_names), std::ssize(all) - m_shape.size, std::ssize(all));
        window.preview = true;
        emit(std::move(window));
    }

    [[nodiscard]] Time horizon() const override { return m_horizon; }

private:
    static bool isLater(const Reading& a, const Reading& b) { return a.time > b.time; }

    [[nodiscard]] std::int64_t total() const { return m_released + std::ssize(m_counted); }

    [[nodiscard]] Window cut(const ReadingBatch& sorted, std::int64_t begin, std::int64_t end) const {
        const auto pane = std::make_shared<ReadingBatch>();
        pane->append(sorted, std::size_t(std::max<std::int64_t>(begin, 0)), std::size_t(end));
        m_toPlane.apply(pane->x, pane->y);
        return {pane->time.front(), pane->time.back(), {{pane, 0, pane->size()}}};
    }

    CountWindow m_shape;
    Projection m_toPlane;
    const SensorNames& m_names;
    std::vector<SensorData> m_waiting; // a heap, with the earliest in front
    ReadingBatch m_counted;
    std::int64_t m_released = 0; // counted, and let go
    std::int64_t m_end;          // of the open window
    Time m_horizon = dawnOfTime;
    bool m_changed = false;
};

} // namespace

std::unique_ptr<LiveWindower> makeLiveWindower(CountWindow shape, Projection toPlane, const SensorNames& names) {
    return std::make_unique<LiveCountWindower>(shape, std::move(toPlane), names);
}

} // namespace isofield
