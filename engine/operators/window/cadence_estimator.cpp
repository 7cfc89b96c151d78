#include "engine/operators/window/cadence_estimator.h"

#include <algorithm>

namespace isofield {
namespace {

constexpr std::size_t mostSampled = 2048;
constexpr std::size_t gapsKept = 63;
/// Where every reading has a new id, the sample starts afresh rather than shrink beyond this share of the hashes.
constexpr std::uint64_t leastLimit = ~std::uint64_t{0} >> 8;

} // namespace

void CadenceEstimator::remember(std::uint64_t sensor, Time time, Clock::Instant now) {
    Sighting& last = m_sensors.try_emplace(sensor, Sighting{time, now}).first->second;
    if (time > last.time) {
        m_gaps.resize(std::min(m_gapsSeen + 1, gapsKept));
        m_gaps[m_gapsSeen++ % gapsKept] = {time - last.time, std::chrono::floor<Duration>(now - last.heard)};
        last = {time, now};
    }
    if (m_sensors.size() > mostSampled)
        thin(time);
}

void CadenceEstimator::thin(Time newest) {
    const Time gone = newest - 3 * interval().value_or(longestDuration);
    std::erase_if(m_sensors, [&](const auto& sensor) { return sensor.second.time < gone; });
    if (m_sensors.size() <= mostSampled * 3 / 4)
        return;
    if (m_limit > leastLimit)
        m_limit /= 2;
    else
        m_sensors.clear();
    std::erase_if(m_sensors, [&](const auto& sensor) { return scrambled(sensor.first + 1) > m_limit; });
}

std::vector<Time> CadenceEstimator::latestSince(Time time, Clock::Instant heard) const {
    std::vector<Time> times;
    for (const auto& [sensor, last] : m_sensors)
        if (last.time >= time && last.heard >= heard)
            times.push_back(last.time);
    return times;
}

std::size_t CadenceEstimator::countSince(Time time) const {
    const auto sampled =
        std::count_if(m_sensors.begin(), m_sensors.end(), [&](auto& s) { return s.second.time >= time; });
    return std::size_t(sampled) * (~std::uint64_t{0} / m_limit);
}

std::optional<Duration> CadenceEstimator::median(Duration Gap::*kind) const {
    if (m_gaps.empty())
        return std::nullopt;
    std::vector<Gap> gaps = m_gaps;
    const auto middle = gaps.begin() + (std::ssize(gaps) - 1) / 2;
    std::nth_element(gaps.begin(), middle, gaps.end(), [&](const Gap& a, const Gap& b) { return a.*kind < b.*kind; });
    return (*middle).*kind;
}

} // namespace isofield
