#pragma once

#include "engine/base/clock.h"

#include <atomic>

namespace isofield {

/// A clock that stands still, or jumps to each deadline that it is asked to wait for.
class ManualClock final : public Clock {
public:
    static constexpr Time start = std::chrono::sys_days{std::chrono::year{2024} / 6 / 1};

    explicit ManualClock(bool jumps) : m_jumps{jumps} {}

    [[nodiscard]] Instant now() const override { return m_now; }
    [[nodiscard]] Time utc() const override { return start + std::chrono::floor<Duration>(now().time_since_epoch()); }
    void advance(Duration duration) { m_now = m_now.load() + duration; }

    void waitUntil(Instant deadline, std::condition_variable& wake, std::unique_lock<std::mutex>& lock) override {
        if (m_jumps)
            m_now = deadline;
        else
            wake.wait(lock);
    }

private:
    bool m_jumps;
    std::atomic<Instant> m_now{};
};

} // namespace isofield
