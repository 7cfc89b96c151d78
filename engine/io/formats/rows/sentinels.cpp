#include "engine/io/formats/rows/sentinels.h"

#include "engine/base/text.h"

#include <algorithm>

namespace isofield {

bool Sentinels::countSuspect(double value) {
    const auto* found = std::find(suspects.begin(), suspects.end(), value);
    if (found != suspects.end())
        ++m_counts[std::size_t(found - suspects.begin())];
    return found != suspects.end();
}

void Sentinels::add(const Sentinels& other) {
    std::transform(m_counts.begin(), m_counts.end(), other.m_counts.begin(), m_counts.begin(), std::plus{});
    m_least = std::min(m_least, other.m_least);
    m_most = std::max(m_most, other.m_most);
}

std::optional<std::string> Sentinels::warning() const {
    std::vector<std::string> found;
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < suspects.size(); ++i)
        if (m_counts[i] > 0 && (suspects[i] < 0 ? m_least >= suspects[i] / 2 : m_most <= suspects[i] / 2)) {
            found.push_back(formatNumber(suspects[i]));
            count += m_counts[i];
        }
    if (found.empty())
        return std::nullopt;
    return countOf(count, "value") + " of " + join(found, " or ") +
           ", far from all others, went into the map; if that marks a missing value, give --missing=" +
           join(found, ",");
}

} // namespace isofield
