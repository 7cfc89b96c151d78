#pragma once

#include "engine/base/time.h"

#include <condition_variable>
#include <mutex>

namespace isofield {

/// The source of wall time for playback and live sources. Tests inject their own.
class Clock {
public:
    using Instant = std::chrono::steady_clock::time_point;

    virtual ~Clock() = default;

    [[nodiscard]] virtual Instant now() const { return std::chrono::steady_clock::now(); }
    /// The date and time of day, which can jump.
    [[nodiscard]] virtual Time utc() const { return std::chrono::floor<Duration>(std::chrono::system_clock::now()); }

    /// Returns at `deadline`, when `wake` is notified, or earlier.
    virtual void waitUntil(Instant deadline, std::condition_variable& wake, std::unique_lock<std::mutex>& lock) {
        wake.wait_until(lock, deadline);
    }
};

} // namespace isofield
