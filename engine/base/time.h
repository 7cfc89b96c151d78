#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace isofield {

using Duration = std::chrono::microseconds;
/// An instant in UTC, counted from the Unix epoch.
using Time = std::chrono::sys_time<Duration>;

/// A time that is earlier than any reading, yet safe to subtract a duration from.
inline constexpr Time dawnOfTime{Duration{-(std::int64_t{1} << 61)}};
inline constexpr Duration longestDuration = std::chrono::days{36'525};

[[nodiscard]] inline double toSeconds(Duration duration) {
    return double(duration.count()) / 1e6;
}

/// The first multiple of `step` since the epoch that is at or after `time`.
[[nodiscard]] Time ceilTo(Time time, Duration step);

/// A zone of the system's database, or a fixed offset. Cheap to copy; threads may share one.
class TimeZone {
public:
    /// Constructs UTC.
    TimeZone() = default;
    /// Looks up "Asia/Tokyo", "UTC" or "+09:00". Returns nullopt for an unknown zone.
    [[nodiscard]] static std::optional<TimeZone> named(const std::string& name);

    /// The instant at which clocks here show `wall`, or nullopt where they skip it or show it twice.
    [[nodiscard]] std::optional<Time> fromWallClock(Time wall) const;
    /// Formats `time` in this zone with the conversions of strftime.
    [[nodiscard]] std::string format(Time time, const std::string& pattern) const;

private:
    struct Rules;
    std::shared_ptr<const Rules> m_rules;
};

/// Reads ISO 8601 (with "T" or a space, any offset, or none for `zone`) or Unix time in the years 1 to 9999.
/// A Unix time counts seconds, or milli-, micro- or nanoseconds from 1e11, 1e14 and 1e17 on.
[[nodiscard]] std::optional<Time> parseTime(std::string_view text, const TimeZone& zone = {});
/// Formats ISO 8601 in UTC, as "2011-03-15T09:00:00Z". A fraction of a second appears only if there is one.
[[nodiscard]] std::string formatTime(Time time);

/// Reads "250ms", "90s", "5min", "1.5h" or "2d", from zero up to `longestDuration`.
[[nodiscard]] std::optional<Duration> parseDuration(std::string_view text);
/// Formats a duration in the largest unit that divides it, so that `parseDuration` reads it back exactly.
[[nodiscard]] std::string formatDuration(Duration duration);

} // namespace isofield
