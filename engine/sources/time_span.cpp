#include "engine/sources/time_span.h"

#include <algorithm>

namespace isofield {
namespace {

constexpr std::size_t mostStrays = 1000;

} // namespace

void TimeSpan::add(std::span<const Time> sorted) {
    const std::size_t ends = std::min(sorted.size(), mostStrays + 1);
    merge(sorted.first(ends), sorted.last(ends));
    m_count += sorted.size();
}

void TimeSpan::add(const TimeSpan& other) {
    merge(other.m_earliest, other.m_latest);
    m_count += other.m_count;
}

void TimeSpan::merge(std::span<const Time> earliest, std::span<const Time> latest) {
    for (const auto& [kept, more] : {std::pair{&m_earliest, earliest}, {&m_latest, latest}}) {
        const auto middle = kept->insert(kept->end(), more.begin(), more.end());
        std::inplace_merge(kept->begin(), middle, kept->end());
    }
    const std::size_t size = std::min(m_earliest.size(), mostStrays + 1);
    m_earliest.resize(size);
    m_latest.erase(m_latest.begin(), m_latest.end() - std::ptrdiff_t(size));
}

TimeSpan::Usual TimeSpan::usual() const {
    const std::size_t most = m_count < 20 ? 0 : std::clamp<std::size_t>(m_count / 100, 1, mostStrays);
    std::size_t early = most, late = most;
    const auto latest = [&](std::size_t place) { return m_latest[m_latest.size() - 1 - place]; };
    // From the core outwards, each reading that is near the rest joins them.
    for (;;) {
        const Duration reach = std::max<Duration>(8 * (latest(late) - m_earliest[early]), std::chrono::days{1});
        if (early > 0 && m_earliest[early] - m_earliest[early - 1] <= reach)
            --early;
        else if (late > 0 && latest(late - 1) - latest(late) <= reach)
            --late;
        else
            return {m_earliest[early], latest(late), early + late};
    }
}

} // namespace isofield
