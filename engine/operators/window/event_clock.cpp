#include "engine/operators/window/event_clock.h"

#include <algorithm>

namespace isofield {

void EventClock::open(PartitionId partition, Clock::Instant now) {
    m_partitions.try_emplace(partition, Partition{now, now});
}

void EventClock::close(PartitionId partition) {
    if (const auto found = m_partitions.extract(partition))
        m_closedProgress = std::max(m_closedProgress, found.mapped().progress);
}

void EventClock::hear(PartitionId partition, Clock::Instant now) {
    if (const Partition& own = m_partitions.at(partition);
        now - m_lastHeard >= own.staleAfter && own.progress > dawnOfTime) {
        m_pausedAt = reached(now);
        m_pausedUntil = now + std::min(own.staleAfter, longestPause);
    }
    for (auto& [id, other] : m_partitions)
        if (other.graceFrom == other.heard && now - m_lastHeard >= other.staleAfter / 2 && isAwaited(other, now))
            other.graceFrom = now;
    m_lastHeard = m_partitions.at(partition).heard = m_partitions.at(partition).graceFrom = now;
}

void EventClock::advance(PartitionId partition, Time time) {
    m_partitions.at(partition).progress = std::max(m_partitions.at(partition).progress, time);
}

void EventClock::rewind(PartitionId partition) {
    m_partitions.at(partition).progress = dawnOfTime;
}

void EventClock::excuse(Clock::Instant::duration pause) {
    m_lastHeard += pause;
    for (auto& [id, partition] : m_partitions) {
        partition.heard += pause;
        partition.graceFrom += pause;
    }
}

bool EventClock::isStale(PartitionId partition, Clock::Instant now) const {
    return now - m_partitions.at(partition).heard >= m_partitions.at(partition).staleAfter;
}

bool EventClock::isAwaited(const Partition& partition, Clock::Instant now) const {
    const bool outlived =
        m_lastHeard - partition.heard >= (partition.progress == dawnOfTime ? Duration{1} : partition.staleAfter / 2);
    return partition.isAlwaysAwaited || !outlived || now - partition.graceFrom < partition.staleAfter;
}

Time EventClock::reachedBesides(PartitionId partition, Clock::Instant now) const {
    Time least = now < m_pausedUntil ? m_pausedAt : Time::max();
    for (const auto& [id, other] : m_partitions)
        if (id != partition && isAwaited(other, now))
            least = std::min(least, other.progress);
    return least;
}

Time EventClock::reached(Clock::Instant now) const {
    const Time least = reachedBesides({SIZE_MAX}, now);
    return least == Time::max() ? m_closedProgress : least;
}

} // namespace isofield
