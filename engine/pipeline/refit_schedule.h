#pragma once

#include "engine/base/clock.h"

namespace isofield {

/// Says when a live feed's fit is worth another look: often while the feed is young, and never for more than a
/// hundredth of the time. One thread at a time.
class RefitSchedule {
public:
    [[nodiscard]] bool isDue(std::uint64_t readings, Clock::Instant now) const {
        return readings > m_readings && now >= m_ended + m_rest &&
               (20 * readings > 21 * m_readings || now >= m_ended + std::chrono::minutes{1});
    }

    void noteLook(std::uint64_t readings, Clock::Instant began, Clock::Instant ended) {
        m_readings = readings;
        m_ended = ended;
        m_rest = 100 * (ended - began);
    }

private:
    std::uint64_t m_readings = 0;
    Clock::Instant m_ended{};
    Clock::Instant::duration m_rest{};
};

} // namespace isofield
