#pragma once

#include "engine/base/clock.h"
#include "engine/model/reading.h"
#include <unordered_map>

namespace isofield {

/// Estimates how many sensors are reporting and how often, from a sample of about a thousand of them.
class CadenceEstimator {
public:
    /// Returns whether the sensor is in the sample.
    bool add(std::uint64_t sensor, Time time, Clock::Instant now) {
        if (scrambled(sensor + 1) > m_limit)
            return false;
        remember(sensor, time, now);
        return true;
    }

    /// The latest time of each sensor in the sample, if that is at or after `time` and came at or after `heard`.
    [[nodiscard]] std::vector<Time> latestSince(Time time, Clock::Instant heard) const;
    [[nodiscard]] bool knows(std::uint64_t sensor) const { return m_sensors.contains(sensor); }
    /// How many sensors have a reading at or after `time`.
    [[nodiscard]] std::size_t countSince(Time time) const;
    /// The median of the latest intervals between a sensor's readings; nullopt until there is one.
    [[nodiscard]] std::optional<Duration> interval() const { return median(&Gap::inData); }
    /// The median interval by the wall clock, which differs in a replay.
    [[nodiscard]] std::optional<Duration> wallInterval() const { return median(&Gap::onWall); }

private:
    struct Sighting {
        Time time;
        Clock::Instant heard;
    };
    struct Gap {
        Duration inData;
        Duration onWall;
    };

    void remember(std::uint64_t sensor, Time time, Clock::Instant now);
    void thin(Time newest);
    [[nodiscard]] std::optional<Duration> median(Duration Gap::*kind) const;

    std::unordered_map<std::uint64_t, Sighting> m_sensors;
    std::uint64_t m_limit = ~std::uint64_t{0}; // sensors with a higher hash are not in the sample
    std::vector<Gap> m_gaps;
    std::size_t m_gapsSeen = 0;
};

} // namespace isofield
