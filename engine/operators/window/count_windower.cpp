#include "engine/operators/window/window.h"

#include <algorithm>
#include <deque>

namespace isofield {
namespace {

class CountWindower final : public Windower {
public:
    CountWindower(CountWindow shape, CountStart start)
        : m_shape{shape}, m_released{start.passed}, m_counted{start.passed}, m_end{start.firstEnd} {}

    void add(Pane pane) override {
        m_counted += std::int64_t(pane->size());
        m_panes.push_back(std::move(pane));
    }

    void finish() override { m_finished = true; }

    std::optional<Window> next() override {
        for (;; m_end += m_shape.slide) {
            const std::int64_t start = m_end - m_shape.size;
            while (!m_panes.empty() && m_released + std::int64_t(m_panes.front()->size()) <= start) {
                m_released += std::int64_t(m_panes.front()->size());
                m_panes.pop_front();
            }
            if (m_finished ? m_counted <= m_end - m_shape.slide : m_counted < m_end)
                return std::nullopt;
            Window window = cut(start, m_end);
            if (window.slices.empty()) // the stream ended between two windows that do not meet
                continue;
            m_end += m_shape.slide;
            return window;
        }
    }

private:
    [[nodiscard]] Window cut(std::int64_t start, std::int64_t end) const {
        Window window;
        std::int64_t before = m_released;
        for (const Pane& pane : m_panes) {
            const auto size = std::int64_t(pane->size());
            const std::int64_t first = std::max<std::int64_t>(start - before, 0), last = std::min(end - before, size);
            if (first < last) {
                if (window.slices.empty())
                    window.start = pane->time[std::size_t(first)];
                window.end = pane->time[std::size_t(last - 1)];
                window.slices.push_back({pane, std::size_t(first), std::size_t(last)});
            }
            before += size;
        }
        return window;
    }

    CountWindow m_shape;
    std::int64_t m_released; // readings before the first pane
    std::int64_t m_counted;  // readings up to the end of the last pane
    std::int64_t m_end;      // of the next window
    bool m_finished = false;
    std::deque<Pane> m_panes;
};

} // namespace

std::unique_ptr<Windower> makeCountWindower(CountWindow shape, std::optional<CountStart> start) {
    return std::make_unique<CountWindower>(shape, start.value_or(CountStart{0, shape.slide}));
}

} // namespace isofield
