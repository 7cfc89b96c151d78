#include "engine/operators/window/window.h"

#include <deque>

namespace isofield {
namespace {

class TimeWindower final : public Windower {
public:
    TimeWindower(TimeWindow shape, std::optional<Time> firstEnd) : m_shape{shape}, m_end{firstEnd} {}

    void add(Pane pane) override {
        if (!m_end)
            m_end = ceilTo(pane->time.front(), m_shape.slide);
        m_latest = pane->time.back();
        m_panes.push_back(std::move(pane));
    }

    void finish() override { m_finished = true; }

    std::optional<Window> next() override {
        if (!m_end)
            return std::nullopt;
        const Time end = *m_end, start = end - m_shape.size;
        while (!m_panes.empty() && m_panes.front()->time.back() <= std::min(start, end - m_shape.slide))
            m_panes.pop_front();
        // More readings may come at the latest instant, so only a later one closes a window.
        if (m_finished ? m_latest <= end - m_shape.slide : m_latest <= end)
            return std::nullopt;

        Window window{start, end, {}};
        std::optional<Time> following;
        for (const Pane& pane : m_panes) {
            const std::size_t first = pane->countUpTo(start), last = pane->countUpTo(end);
            if (first < last)
                window.slices.push_back({pane, first, last});
            if (last < pane->size()) {
                following = pane->time[last];
                break;
            }
        }
        m_end = window.slices.empty() && following ? ceilTo(*following, m_shape.slide) : end + m_shape.slide;
        return window;
    }

private:
    TimeWindow m_shape;
    std::optional<Time> m_end; // of the next window
    Time m_latest = dawnOfTime;
    bool m_finished = false;
    std::deque<Pane> m_panes;
};

} // namespace

std::unique_ptr<Windower> makeTimeWindower(TimeWindow shape, std::optional<Time> firstEnd) {
    return std::make_unique<TimeWindower>(shape, firstEnd);
}

} // namespace isofield
