#include "engine/operators/window/live_windower.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

/// Smaller panes are merged, so that a feed of single messages does not make a pane of each.
constexpr std::size_t smallPane = 4096;

class LiveTimeWindower final : public LiveWindower {
public:
    LiveTimeWindower(TimeWindow shape, Projection toPlane)
        : m_shape{shape}, m_toPlane{std::move(toPlane)}, m_open{ceilTo(dawnOfTime, shape.slide)} {}

    std::size_t add(const ReadingBatch& batch, std::size_t begin, std::size_t end) override {
        if (begin == end)
            return 0;
        const auto [earliest, latest] = std::minmax_element(&batch.time[begin], &batch.time[end - 1] + 1);
        const std::size_t before = m_loose.size();
        if (*earliest > horizon())
            m_loose.append(batch, begin, end);
        else
            for (std::size_t i = begin; i < end; ++i)
                if (batch.time[i] > horizon())
                    m_loose.addRow(batch.row(i));
        const std::size_t taken = m_loose.size() - before;

        if (taken > 0) {
            m_latest = std::max(m_latest, *latest);
            m_changed = true;
        }
        if (m_loose.size() >= smallPane)
            seal();
        return end - begin - taken;
    }

    [[nodiscard]] Time nextClose() const override { return m_open; }

    void closeThrough(Time time, const Emit& emit) override {
        while (m_open <= time) {
            seal();
            if (m_inGap) {
                const Time next = std::max(m_open, ceilTo(earliest().value_or(time + Duration{1}), m_shape.slide));
                m_open = std::min(next, ceilTo(time + Duration{1}, m_shape.slide));
                if (m_open > time)
                    break;
            }
            Window window = cut(m_open);
            m_changed = m_changed && m_open < openEndFor(m_latest);
            m_inGap = window.slices.empty();
            m_open += m_shape.slide;
            std::erase_if(m_panes, [&](const Pane& pane) { return pane->time.back() <= horizon(); });
            emit(std::move(window));
        }
    }

    void skipThrough(Time time) override { m_open = std::max(m_open, ceilTo(time + Duration{1}, m_shape.slide)); }

    void finish(const Emit& emit) override {
        if (m_latest > dawnOfTime)
            closeThrough(ceilTo(m_latest, m_shape.slide), emit);
    }

    void preview(Time limit, const Emit& emit) override {
        if (!std::exchange(m_changed, false))
            return;
        seal();
        Window window = cut(openEndFor(std::min(m_latest, limit)));
        window.preview = true;
        emit(std::move(window));
    }

    [[nodiscard]] Time horizon() const override { return m_open - std::max(m_shape.size, m_shape.slide); }

private:
    [[nodiscard]] Time openEndFor(Time time) const { return std::max(m_open, ceilTo(time, m_shape.slide)); }

    [[nodiscard]] std::optional<Time> earliest() const {
        std::optional<Time> found;
        for (const Pane& pane : m_panes)
            if (const std::size_t first = pane->countUpTo(horizon()); first < pane->size())
                found = std::min(pane->time[first], found.value_or(Time::max()));
        return found;
    }

    void seal() {
        if (m_loose.empty())
            return;
        ReadingBatch batch = std::exchange(m_loose, {});
        m_toPlane.apply(batch.x, batch.y);
        if (!m_panes.empty() && m_panes.back()->size() + batch.size() <= smallPane) {
            ReadingBatch merged = *m_panes.back();
            m_panes.pop_back();
            merged.append(batch, 0, batch.size());
            batch = std::move(merged);
        }
        batch.sortByTime();
        m_panes.push_back(std::make_shared<const ReadingBatch>(std::move(batch)));
    }

    [[nodiscard]] Window cut(Time end) const {
        Window window{end - m_shape.size, end, {}};
        for (const Pane& pane : m_panes)
            if (const std::size_t first = pane->countUpTo(window.start), last = pane->countUpTo(end); first < last)
                window.slices.push_back({pane, first, last});
        return window;
    }

    TimeWindow m_shape;
    Projection m_toPlane;
    Time m_open; // the end of the first window that is not closed
    Time m_latest = dawnOfTime;
    bool m_inGap = true;
    bool m_changed = false;
    std::vector<Pane> m_panes; // they may overlap in time
    ReadingBatch m_loose;      // in no pane yet
};

} // namespace

std::unique_ptr<LiveWindower> makeLiveWindower(TimeWindow shape, Projection toPlane) {
    return std::make_unique<LiveTimeWindower>(shape, std::move(toPlane));
}

} // namespace isofield
