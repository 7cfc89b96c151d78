#include "engine/window/event_clock.h"

#include <algorithm>

namespace isofield {

void EventClock::open(LaneId lane, Clock::Instant now) {
    m_lanes.try_emplace(lane, Lane{now, now});
}

void EventClock::close(LaneId lane) {
    if (const auto found = m_lanes.extract(lane))
        m_closedProgress = std::max(m_closedProgress, found.mapped().progress);
}

void EventClock::hear(LaneId lane, Clock::Instant now) {
    if (const Lane& own = m_lanes.at(lane); now - m_lastHeard >= own.staleAfter && own.progress > dawnOfTime) {
        m_pausedAt = reached(now);
        m_pausedUntil = now + std::min(own.staleAfter, longestPause);
    }
    for (auto& [id, other] : m_lanes)
        if (other.graceFrom == other.heard && now - m_lastHeard >= other.staleAfter / 2 && isAwaited(other, now))
            other.graceFrom = now;
    m_lastHeard = m_lanes.at(lane).heard = m_lanes.at(lane).graceFrom = now;
}

void EventClock::advance(LaneId lane, Time time) {
    m_lanes.at(lane).progress = std::max(m_lanes.at(lane).progress, time);
}

void EventClock::rewind(LaneId lane) {
    m_lanes.at(lane).progress = dawnOfTime;
}

void EventClock::excuse(Clock::Instant::duration pause) {
    m_lastHeard += pause;
    for (auto& [id, lane] : m_lanes) {
        lane.heard += pause;
        lane.graceFrom += pause;
    }
}

bool EventClock::isStale(LaneId lane, Clock::Instant now) const {
    return now - m_lanes.at(lane).heard >= m_lanes.at(lane).staleAfter;
}

bool EventClock::isAwaited(const Lane& lane, Clock::Instant now) const {
    const bool outlived = m_lastHeard - lane.heard >= (lane.progress == dawnOfTime ? Duration{1} : lane.staleAfter / 2);
    return !outlived || now - lane.graceFrom < lane.staleAfter;
}

Time EventClock::reachedBesides(LaneId lane, Clock::Instant now) const {
    Time least = now < m_pausedUntil ? m_pausedAt : Time::max();
    for (const auto& [id, other] : m_lanes)
        if (id != lane && isAwaited(other, now))
            least = std::min(least, other.progress);
    return least;
}

Time EventClock::reached(Clock::Instant now) const {
    const Time least = reachedBesides({SIZE_MAX}, now);
    return least == Time::max() ? m_closedProgress : least;
}

} // namespace isofield
