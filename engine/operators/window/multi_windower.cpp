#include "engine/operators/window/multi_windower.h"

#include <algorithm>
#include <utility>

namespace isofield {

void MultiWindower::Part::addUnsorted(const ReadingBatch& batch, std::size_t begin, std::size_t end) const {
    if (!filter)
        return windower->addUnsorted(batch, begin, end);
    const ReadingBatch passing = filter->filter(batch, begin, end);
    windower->addUnsorted(passing, 0, passing.size());
}

std::optional<MultiWindower::Part> MultiWindower::extract(const WindowSpec& spec) {
    const auto found =
        std::find_if(m_parts.begin(), m_parts.end(), [&](const Part& part) { return part.spec == spec; });
    if (found == m_parts.end())
        return std::nullopt;
    Part part = std::move(*found);
    m_parts.erase(found);
    return part;
}

void MultiWindower::add(const Pane& pane) {
    for (const Part& part : m_parts)
        part.windower->add(pane);
}

std::size_t MultiWindower::addUnsorted(const ReadingBatch& batch, std::size_t begin, std::size_t end) {
    for (const Part& part : m_parts)
        part.addUnsorted(batch, begin, end);
    return std::size_t(std::count_if(batch.time.data() + begin, batch.time.data() + end,
                                     [limit = horizon()](Time time) { return time <= limit; }));
}

std::optional<Window> MultiWindower::next(Time watermark) {
    Part* first = nullptr;
    for (Part& part : m_parts) {
        if (!part.closed)
            part.closed = part.windower->next(watermark);
        if (part.closed && (!first || part.closed->end < first->closed->end))
            first = &part;
    }
    if (!first)
        return std::nullopt;
    std::optional<Window> window = std::exchange(first->closed, std::nullopt);
    window->specIndex = std::size_t(first - m_parts.data());
    window->moreInBatch = std::any_of(m_parts.begin(), m_parts.end(),
                                      [&](const Part& part) { return part.closed && part.closed->end == window->end; });
    return window;
}

std::vector<Window> MultiWindower::preview(Time limit) {
    std::vector<Window> windows;
    for (std::size_t index = 0; index < m_parts.size(); ++index)
        if (std::optional<Window> window = m_parts[index].windower->preview(limit))
            windows.emplace_back(std::move(*window)).specIndex = index;
    std::stable_sort(windows.begin(), windows.end(), [](const Window& a, const Window& b) { return a.end < b.end; });
    for (Window& window : windows)
        window.moreInBatch = &window != &windows.back();
    return windows;
}

Time MultiWindower::earliest(Time (Windower::*timeOf)() const) const {
    Time found = Time::max();
    for (const Part& part : m_parts)
        found = std::min(found, (*part.windower.*timeOf)());
    return found;
}

} // namespace isofield
