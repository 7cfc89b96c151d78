#include "engine/operators/window/total_order.h"
#include "engine/operators/window/windower.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

/// A reading's rank is the number of readings before it. An unsorted reading gets its rank only once the watermark has
/// passed it, since until then others may come before it.
class CountWindower final : public Windower {
public:
    CountWindower(CountWindow shape, Projection toPlane, const SensorNames& names, CountStart start)
        : m_shape{shape}, m_toPlane{std::move(toPlane)}, m_names{names}, m_released{start.passed},
          m_spent{start.passed}, m_counted{start.passed}, m_end{start.firstEnd} {}

    void add(Pane pane) override {
        m_counted += std::ssize(*pane);
        m_changed = true;
        m_panes.push_back(std::move(pane));
    }

    void addUnsorted(const ReadingBatch& batch, std::size_t begin, std::size_t end) override {
        for (std::size_t i = begin; i < end; ++i)
            if (batch.time[i] > m_horizon) {
                m_waiting.push_back(batch.row(i));
                std::push_heap(m_waiting.begin(), m_waiting.end(), isLater);
                m_changed = true;
            }
    }

    std::optional<Window> next(Time watermark) override {
        advanceTo(watermark);
        if (watermark == endOfStream ? m_counted <= m_end - std::min(m_shape.size, m_shape.slide) : m_counted < m_end)
            return std::nullopt;
        Window window = windowOf(m_panes, m_end - m_shape.size, m_end);
        if (window.end > watermark)
            return std::nullopt;
        m_end += m_shape.slide;
        release();
        return window;
    }

    void skipThrough(Time watermark) override {
        advanceTo(watermark);
        m_end = std::max(m_end, (m_counted / m_shape.slide + 1) * m_shape.slide);
        release();
    }

    /// Any reading may be the one that fills a window.
    [[nodiscard]] Time nextClose() const override { return dawnOfTime; }
    [[nodiscard]] Time horizon() const override { return m_horizon; }

    std::optional<Window> preview(Time) override {
        if (!std::exchange(m_changed, false))
            return std::nullopt;
        ReadingBatch uncounted = m_passed;
        for (const SensorData& reading : m_waiting)
            uncounted.addRow(reading);
        const std::int64_t end = m_counted + std::ssize(uncounted);
        if (end == m_spent)
            return std::nullopt;
        std::deque<Pane> panes = m_panes;
        panes.push_back(std::make_shared<const ReadingBatch>(orderedOnPlane(uncounted)));
        Window window = windowOf(panes, std::max(m_spent, end - m_shape.size), end);
        window.preview = true;
        return window;
    }

    void repeatPreview() override { m_changed = true; }

private:
    static bool isLater(const Reading& a, const Reading& b) { return a.time > b.time; }

    /// The total order goes by the source's coordinates, so the projection comes second.
    [[nodiscard]] ReadingBatch orderedOnPlane(const ReadingBatch& readings) const {
        ReadingBatch batch = inTotalOrder(readings, m_names);
        m_toPlane.apply(batch.x, batch.y);
        return batch;
    }

    void advanceTo(Time watermark) {
        for (; !m_waiting.empty() && m_waiting.front().time <= watermark; m_waiting.pop_back()) {
            m_passed.addRow(m_waiting.front());
            std::pop_heap(m_waiting.begin(), m_waiting.end(), isLater);
        }
        if (!m_passed.empty() && (watermark == endOfStream || m_counted + std::ssize(m_passed) >= m_end))
            seal();
        release();
    }

    /// Moves the readings that the watermark has passed into a pane. A straggler is merged into the panes that it
    /// overlaps, after their readings of the same instant.
    void seal() {
        ReadingBatch batch = orderedOnPlane(std::exchange(m_passed, {}));
        m_counted += std::ssize(batch);
        const auto overlapped = std::partition_point(
            m_panes.begin(), m_panes.end(), [&](const Pane& pane) { return pane->time.back() <= batch.time.front(); });
        if (overlapped != m_panes.end()) {
            // Without its spent readings, a pane that is merged again and again does not grow.
            auto spent = std::size_t(overlapped == m_panes.begin() ? m_spent - m_released : 0);
            m_released += std::int64_t(spent);
            ReadingBatch merged;
            for (auto pane = overlapped; pane != m_panes.end(); ++pane)
                merged.append(**pane, std::exchange(spent, 0), (*pane)->size());
            m_panes.erase(overlapped, m_panes.end());
            merged.append(batch, 0, batch.size());
            batch = std::move(merged);
        }
        appendPane(m_panes, std::move(batch));
    }

    /// Frees the panes that lie before the open window, and moves the horizon up to that window.
    void release() {
        const std::int64_t spent = std::min(m_end - m_shape.size, m_counted);
        if (spent <= m_spent)
            return;
        m_spent = spent;
        m_horizon = windowOf(m_panes, spent - 1, spent).end;
        for (; !m_panes.empty() && m_released + std::ssize(*m_panes.front()) <= spent; m_panes.pop_front())
            m_released += std::ssize(*m_panes.front());
    }

    /// The readings with ranks from `begin` up to `end`. The first of `panes` starts at the rank `m_released`.
    [[nodiscard]] Window windowOf(const std::deque<Pane>& panes, std::int64_t begin, std::int64_t end) const {
        Window window{Time::max(), dawnOfTime, {}};
        std::int64_t rank = m_released;
        for (auto pane = panes.begin(); pane != panes.end() && rank < end; rank += std::ssize(**pane++)) {
            const std::int64_t first = std::max<std::int64_t>(begin - rank, 0),
                               last = std::min<std::int64_t>(end - rank, std::ssize(**pane));
            if (first < last) {
                window.start = std::min(window.start, (*pane)->time[std::size_t(first)]);
                window.end = std::max(window.end, (*pane)->time[std::size_t(last - 1)]);
                window.slices.push_back({*pane, std::size_t(first), std::size_t(last)});
            }
        }
        return window;
    }

    CountWindow m_shape;
    Projection m_toPlane;
    const SensorNames& m_names;
    std::vector<SensorData> m_waiting; // later than the watermark: a heap, with the earliest in front
    ReadingBatch m_passed;             // at or before the watermark, but in no pane yet
    std::deque<Pane> m_panes;
    std::int64_t m_released; // readings before the first pane
    std::int64_t m_spent;    // readings that no open window needs
    std::int64_t m_counted;  // readings up to the end of the last pane
    std::int64_t m_end;      // readings up to the end of the open window
    Time m_horizon = dawnOfTime;
    bool m_changed = false; // since the last preview
};

} // namespace

std::unique_ptr<Windower> makeWindower(CountWindow shape, Projection toPlane, const SensorNames& names,
                                       std::optional<CountStart> start) {
    return std::make_unique<CountWindower>(shape, std::move(toPlane), names,
                                           start.value_or(CountStart{0, shape.slide}));
}

} // namespace isofield
