#pragma once

#include <string>

namespace isofield {

/// The rules of system alerts, which are about the monitor and not about a hazard.
namespace system_rule {
inline constexpr const char* staleSource = "stale source";
/// For a live feed that stays earlier than what the rules have seen. Closing that alert lets them start over.
inline constexpr const char* feedBehind = "feed behind its journal";
inline constexpr const char* journalFailing = "journal failing";
inline constexpr const char* recordingFailing = "recording failing";
inline constexpr const char* outputFailing = "output failing";
inline constexpr const char* deliveryFailing = "delivery failing";
inline constexpr const char* readingsDropped = "readings dropped";
/// For a source that delivers only some of its readings, such as a topic with a partition out of reach.
inline constexpr const char* sourceIncomplete = "source incomplete";
} // namespace system_rule

/// Something that a monitor should do, and at present cannot.
struct Impairment {
    /// One of `system_rule`.
    std::string rule;
    /// The file, source or target, with no secret in it.
    std::string subject;
    std::string problem;
    /// For a failing delivery, the key of the target, which is not told of its own failure.
    std::string target{};
};

} // namespace isofield
