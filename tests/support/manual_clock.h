#pragma once

#include "engine/core/clock.h"

#include <atomic>

namespace isofield {

/// Stands still, or jumps to each deadline that it is asked to wait for.
class ManualClock final : public Clock {
public:
    explicit ManualClock(bool jumps) : m_jumps{jumps} {}

    [[nodiscard]] Instant now() const override { return m_now; }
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
