#include "engine/operators/window/windower.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

constexpr std::size_t mostUntimely = 65'536;

/// Of the windows in a gap between readings, only the first is given.
class TimeWindower final : public Windower {
public:
    TimeWindower(TimeWindow shape, Projection toPlane, std::optional<Time> firstEnd)
        : m_shape{shape}, m_toPlane{std::move(toPlane)}, m_open{firstEnd.value_or(ceilTo(dawnOfTime, shape.slide))},
          m_inGap{!firstEnd} {}

    void add(Pane pane) override {
        m_latest = pane->time.back();
        m_changed = true;
        m_panes.push_back(std::move(pane));
    }

    void addUnsorted(const ReadingBatch& batch, std::size_t begin, std::size_t end) override {
        if (begin == end)
            return;
        const auto [earliest, latest] = std::minmax_element(&batch.time[begin], &batch.time[end - 1] + 1);
        if (*earliest > horizon())
            m_unsorted.append(batch, begin, end);
        else
            for (std::size_t i = begin; i < end; ++i)
                (batch.time[i] > horizon() ? m_unsorted : m_late).addRow(batch.row(i));
        if (m_late.size() > 2 * mostUntimely)
            m_late.keepIf([first = m_late.size() - mostUntimely](std::size_t i) { return i >= first; });
        if (*latest > horizon())
            m_latest = std::max(m_latest, *latest);
        m_changed = true;
        if (m_unsorted.size() >= smallPaneReadings)
            seal();
    }

    std::optional<Window> next(Time watermark) override {
        if (watermark == endOfStream)
            watermark = ceilTo(m_latest, m_shape.slide);
        if (m_open > watermark)
            return std::nullopt;
        seal();
        if (m_inGap) {
            const Time beyond = watermark + Duration{1};
            m_open = std::max(m_open, ceilTo(std::min(earliestNeeded(), beyond), m_shape.slide));
            if (m_open > watermark)
                return std::nullopt;
        }
        Window window = windowEndingAt(m_open);
        m_changed = m_changed && m_open < openEndFor(m_latest);
        m_inGap = window.slices.empty();
        m_late = {};
        m_open += m_shape.slide;
        std::erase_if(m_panes, [&](const Pane& pane) { return pane->time.back() <= horizon(); });
        return window;
    }

    void skipThrough(Time watermark) override { m_open = openEndFor(watermark + Duration{1}); }
    [[nodiscard]] Time nextClose() const override { return m_open; }
    [[nodiscard]] Time horizon() const override { return m_open - std::max(m_shape.size, m_shape.slide); }

    std::optional<Window> preview(Time limit) override {
        if (!std::exchange(m_changed, false))
            return std::nullopt;
        seal();
        Window window = windowEndingAt(openEndFor(std::min(m_latest, limit)));
        window.preview = true;
        std::vector<PaneSlice> ahead;
        for (const Pane& pane : m_panes)
            if (pane->time.back() > window.end)
                ahead.push_back({pane, pane->countUpTo(window.end), pane->size()});
        if (Window{.slices = ahead}.size() <= mostUntimely) // more are a backlog, whose windows will come
            window.untimely.insert(window.untimely.end(), ahead.begin(), ahead.end());
        return window;
    }

    void repeatPreview() override { m_changed = m_latest > dawnOfTime; }

private:
    [[nodiscard]] Time openEndFor(Time time) const { return std::max(m_open, ceilTo(time, m_shape.slide)); }

    /// `Time::max()` if no reading is later than the horizon.
    [[nodiscard]] Time earliestNeeded() const {
        Time found = Time::max();
        for (const Pane& pane : m_panes)
            if (const std::size_t first = pane->countUpTo(horizon()); first < pane->size())
                found = std::min(found, pane->time[first]);
        return found;
    }

    /// Moves the unsorted readings into a pane.
    void seal() {
        if (m_unsorted.empty())
            return;
        m_toPlane.apply(m_unsorted.x, m_unsorted.y);
        appendPane(m_panes, std::exchange(m_unsorted, {}));
    }

    [[nodiscard]] Window windowEndingAt(Time end) const {
        Window window{end - m_shape.size, end, {}};
        for (const Pane& pane : m_panes)
            if (const std::size_t first = pane->countUpTo(window.start), last = pane->countUpTo(end); first < last)
                window.slices.push_back({pane, first, last});
        if (!m_late.empty()) {
            ReadingBatch late = m_late;
            m_toPlane.apply(late.x, late.y);
            late.sortByTime();
            window.untimely = {{std::make_shared<const ReadingBatch>(std::move(late)), 0, m_late.size()}};
        }
        return window;
    }

    TimeWindow m_shape;
    Projection m_toPlane;
    Time m_open;  // the end of the first window that is not closed
    bool m_inGap; // empty windows are skipped
    Time m_latest = dawnOfTime;
    bool m_changed = false;   // since the last preview
    std::deque<Pane> m_panes; // panes may overlap in time
    ReadingBatch m_unsorted;
    ReadingBatch m_late; // since the last window closed, in the source's CRS
};

} // namespace

std::unique_ptr<Windower> makeWindower(TimeWindow shape, Projection toPlane, std::optional<Time> firstEnd) {
    return std::make_unique<TimeWindower>(shape, std::move(toPlane), firstEnd);
}

} // namespace isofield
