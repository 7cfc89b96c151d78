#pragma once

#include "engine/operators/window/cadence_estimator.h"

namespace isofield {

/// Keeps the event time of one source or partition by the majority of its sensors, and tracks the others' offsets.
///
/// A reading moves the event time only if it is within about one reporting interval of the median sensor's latest. A
/// sensor that keeps the same offset from the event time for three reports has a wrong clock, and its readings then get
/// the event time at which they arrive. The results do not depend on how the readings are split into batches.
class SensorClocks {
public:
    struct Rules {
        /// How long the windows wait for stragglers, and whether they should wait longer if the feed needs that.
        Duration lateness{};
        bool fitsLateness = false;
        /// The longest fitted wait. A sensor has a say until it is twice this far behind the newest reading.
        Duration lead = std::chrono::minutes{5};
        /// A sensor has a say until it has been silent for this long by the wall clock.
        Duration patience = std::chrono::seconds{10};
        Time present = dawnOfTime;
        /// The event time of the whole feed, for a partition that has none of its own.
        Time feedTime = dawnOfTime;
        /// The windows' slide, which stands for the reporting interval until a sensor has reported twice.
        Duration slide{};
    };

    /// A reading with the time that its sensor gave it, and how far that was ahead of the event time.
    struct WrongTime {
        Reading reading;
        Duration offset;
    };

    struct Outcome {
        /// For each reading, what `progress` was after it.
        std::vector<Time> progress{};
        /// The readings that have got another time, as they came.
        ReadingBatch restamped{};
        /// The sensors that are newly found to have a wrong clock.
        std::vector<WrongTime> found{};
    };

    void setRules(const Rules& rules) { m_rules = rules; }
    /// Mends the times in `readings`. `farAhead` has the rising indices of those whose times are known to be wrong.
    [[nodiscard]] Outcome pass(ReadingBatch& readings, std::span<const std::size_t> farAhead, Clock::Instant now);
    /// Goes on without the sensors that have fallen silent.
    void tick(Clock::Instant now);

    [[nodiscard]] Time time() const { return m_time; }
    /// The event time less the fitted wait. It never falls.
    [[nodiscard]] Time progress() const { return m_progress; }
    /// How much longer than `Rules::lateness` the windows wait.
    [[nodiscard]] Duration fittedWait() const { return m_wait; }
    void addOffsetsTo(ClockOffsets& offsets) const;

private:
    /// The reports of one sensor that have been out of step by the same offset.
    struct Streak {
        Duration offset;
        /// The event time at the first report and at the latest.
        Time first;
        Time last;
        int reports = 1;
        bool isWrong = false;
    };

    /// Returns whether the reading's time is wrong.
    bool judge(const Reading& reading, bool isFarAhead, Outcome& outcome);
    /// Returns whether the sensor is in the sample.
    bool vote(std::uint64_t sensor, Time time);
    /// Returns whether any sensor has a say.
    bool countVotes();
    void advanceTo(Time time);
    void noteStraggler(std::uint64_t sensor, Duration delay);
    [[nodiscard]] Duration neededWait() const;

    Rules m_rules;
    Clock::Instant m_now{};
    CadenceEstimator m_sample;
    std::size_t m_voters = 0;
    std::size_t m_newVotes = 0;
    Duration m_interval{};
    Time m_limit = dawnOfTime; // the latest time that is in step with the majority
    Time m_newest = dawnOfTime;
    Time m_time = dawnOfTime;
    Clock::Instant m_moved{};
    Time m_progress = dawnOfTime;
    bool m_hasPassedPresent = false;
    std::unordered_map<std::uint64_t, Streak> m_streaks;

    Duration m_wait{};
    std::unordered_map<std::uint64_t, Duration> m_delays; // each sampled sensor's worst, until `m_delaysEnd`
    Time m_delaysEnd = Time::max();
};

} // namespace isofield
