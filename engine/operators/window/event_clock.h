#pragma once

#include "engine/base/clock.h"
#include <map>

namespace isofield {

/// A source, or one of its partitions: a stream with an order of its own.
struct PartitionId {
    std::size_t source = 0;
    std::optional<int> partition{};

    friend auto operator<=>(const PartitionId&, const PartitionId&) = default;
};

/// Works out how far the event time of several partitions has got, and which of them to wait for.
///
/// A stale partition is passed over only if another was heard well after it. When all fall silent together, as in an
/// outage, none is. The first to return gives the rest their time to follow, and the clock pauses a little for the
/// other senders of its own partition.
class EventClock {
public:
    static constexpr Duration longestPause = std::chrono::seconds{5};

    explicit EventClock(Clock::Instant start) : m_lastHeard{start} {}

    void open(PartitionId partition, Clock::Instant now);
    void close(PartitionId partition);
    void setStaleAfter(PartitionId partition, Duration silence) { m_partitions.at(partition).staleAfter = silence; }
    /// Waits for the partition however long it is silent, since its broker keeps its readings and tells when it has
    /// none.
    void awaitAlways(PartitionId partition) { m_partitions.at(partition).isAlwaysAwaited = true; }

    void hear(PartitionId partition, Clock::Instant now);
    /// Notes that the partition has passed `time`.
    void advance(PartitionId partition, Time time);
    /// Forgets how far the partition had got.
    void rewind(PartitionId partition);
    void endPause() { m_pausedUntil = {}; }
    /// Discounts `pause` from every partition's silence, since nobody was listening.
    void excuse(Clock::Instant::duration pause);

    [[nodiscard]] bool isStale(PartitionId partition, Clock::Instant now) const;
    [[nodiscard]] Time progressOf(PartitionId partition) const { return m_partitions.at(partition).progress; }
    /// The time that all partitions worth waiting for have passed.
    [[nodiscard]] Time reached(Clock::Instant now) const;
    /// The time that the awaited partitions other than `partition` have passed; `Time::max()` if there are none.
    [[nodiscard]] Time reachedBesides(PartitionId partition, Clock::Instant now) const;

private:
    struct Partition {
        Clock::Instant heard;
        /// Later than `heard` once the partition has been given more time, which happens once in a silence.
        Clock::Instant graceFrom;
        Time progress = dawnOfTime;
        Duration staleAfter = std::chrono::seconds{10};
        bool isAlwaysAwaited = false;
    };

    [[nodiscard]] bool isAwaited(const Partition& partition, Clock::Instant now) const;

    std::map<PartitionId, Partition> m_partitions;
    Clock::Instant m_lastHeard;
    Clock::Instant m_pausedUntil{};
    Time m_pausedAt{};
    Time m_closedProgress = dawnOfTime; // the furthest progress of any partition that has been closed
};

} // namespace isofield
