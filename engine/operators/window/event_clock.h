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

/// Works out how far the event time of several lanes has got, and which of them to wait for.
///
/// A stale lane is passed over only if another was heard well after it. When all fall silent together, as in an outage,
/// none is. The first to return gives the rest their time to follow, and the clock pauses a little for the other
/// senders of its own lane.
class EventClock {
public:
    static constexpr Duration longestPause = std::chrono::seconds{5};

    explicit EventClock(Clock::Instant start) : m_lastHeard{start} {}

    void open(PartitionId partition, Clock::Instant now);
    void close(PartitionId partition);
    void setStaleAfter(PartitionId partition, Duration silence) { m_partitions.at(partition).staleAfter = silence; }

    void hear(PartitionId partition, Clock::Instant now);
    /// The lane has passed `time`.
    void advance(PartitionId partition, Time time);
    /// Forgets how far the lane had got.
    void rewind(PartitionId partition);
    void endPause() { m_pausedUntil = {}; }
    /// Nobody was listening for this long, so it is no lane's silence.
    void excuse(Clock::Instant::duration pause);

    [[nodiscard]] bool isStale(PartitionId partition, Clock::Instant now) const;
    [[nodiscard]] Time progressOf(PartitionId partition) const { return m_partitions.at(partition).progress; }
    /// The time that all lanes worth waiting for have passed.
    [[nodiscard]] Time reached(Clock::Instant now) const;
    /// The same without `partition`; `Time::max()` if it is alone.
    [[nodiscard]] Time reachedBesides(PartitionId partition, Clock::Instant now) const;

private:
    struct Partition {
        Clock::Instant heard;
        /// Later than `heard` once it has been given more time, which happens once in a silence.
        Clock::Instant graceFrom;
        Time progress = dawnOfTime;
        Duration staleAfter = std::chrono::seconds{10};
    };

    [[nodiscard]] bool isAwaited(const Partition& partition, Clock::Instant now) const;

    std::map<PartitionId, Partition> m_partitions;
    Clock::Instant m_lastHeard;
    Clock::Instant m_pausedUntil{};
    Time m_pausedAt{};
    Time m_closedProgress = dawnOfTime; // the most of any lane that has been closed
};

} // namespace isofield
