#pragma once

#include "engine/base/clock.h"

#include <optional>

namespace isofield {

/// Notices a source that keeps pace with the wall clock, but whole hours away from it.
class TimeZoneSlip {
public:
    /// `time` is the source's event time, and `interval` its reporting interval or zero.
    void note(Time time, Duration interval, const Clock& clock) {
        using namespace std::chrono_literals;
        if (time == m_time && m_offset)
            return;
        const Duration lead = time - clock.utc(), hours = std::chrono::round<std::chrono::hours>(lead);
        // Hourly readings are often published an hour or two late, so for them only a lead is a slip.
        const bool isWhole = hours != 0h && abs(hours) <= 14h && lead - hours <= 2min &&
                             hours - lead <= 2min + std::min<Duration>(interval, 15min) &&
                             (hours > 0h || interval <= 15min);
        if (!isWhole || hours != m_hours) {
            m_hours = isWhole ? hours : 0h;
            m_since = clock.now();
            m_first = time;
        }
        m_time = time;
        // A backlog passes through whole hours too, but quickly.
        m_offset = m_hours > 0h || (m_hours < 0h && time > m_first && clock.now() - m_since >= 2s)
                       ? std::optional{m_hours}
                       : std::nullopt;
    }

    [[nodiscard]] std::optional<Duration> offset() const { return m_offset; }

private:
    Time m_time = dawnOfTime;
    Duration m_hours{};
    /// The wall clock and the event time when the source came to be `m_hours` off.
    Clock::Instant m_since{};
    Time m_first{};
    std::optional<Duration> m_offset;
};

} // namespace isofield
