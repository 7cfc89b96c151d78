#pragma once

#include "engine/model/method.h"
#include "engine/operators/window/cadence_estimator.h"
#include <array>
#include <unordered_set>
#include <utility>

namespace isofield {

/// Tells a gap in the readings of one source or partition from a time that is far wrong.
///
/// The front is the latest time accepted. A reading beyond it by more than the allowance is held. If most sensors
/// follow, the feed has jumped, and it is accepted; if the others go on as they were, its time is rejected. A front
/// that rests on only a few sensors is given up again when more sensors turn out to be far behind it. docs/live.md has
/// the figures.
class ClockGuard {
public:
    struct Rules {
        std::optional<Duration> maxLead{};
        /// The window is zero for count windows, and while it is still to be fitted.
        TimeWindow window{};
        /// How long the wall clock waits for the other sensors to speak.
        Duration patience = std::chrono::seconds{10};
        /// The time by the wall clock. A time that agrees with it is believed sooner; one that does not is no less
        /// believed.
        Time present = dawnOfTime;
    };

    /// The front and the number of sensors of another source or partition.
    struct Corroboration {
        Time front;
        std::size_t sensors = 0;
    };

    /// The decisions since the last `take`.
    struct Verdict {
        /// Readings of earlier verdicts that are no longer accepted. Each comes again, as accepted or rejected.
        ReadingBatch retracted;
        ReadingBatch accepted;
        ReadingBatch rejected;
        /// For each rejected reading, how many had been accepted before it.
        std::vector<std::size_t> rejectedAfter;
    };

    void setRules(const Rules& rules) { m_rules = rules; }
    void setCorroboration(std::optional<Corroboration> corroboration) { m_corroboration = corroboration; }

    void add(ReadingBatch batch, Clock::Instant now);
    /// Decides what has waited long enough.
    void tick(Clock::Instant now);
    /// Decides all that is held.
    void finish();
    [[nodiscard]] Verdict take() { return std::exchange(m_verdict, {}); }

    [[nodiscard]] std::optional<Time> front() const { return m_front; }
    [[nodiscard]] Duration lead() const { return m_lead; }
    [[nodiscard]] std::size_t sensors() const;
    [[nodiscard]] const CadenceEstimator& cadence() const { return m_cadence; }
    [[nodiscard]] std::size_t held() const { return m_ahead.readings.size() + m_behind.readings.size(); }
    [[nodiscard]] std::array<const ReadingBatch*, 2> heldReadings() const {
        return {&m_ahead.readings, &m_behind.readings};
    }

private:
    /// Readings that wait for a decision.
    struct HeldReadings {
        struct Sensor {
            Time first;
            Time last;
            /// The front when the sensor's first reading was held.
            Time front;
        };

        ReadingBatch readings;
        std::unordered_map<std::uint64_t, Sensor> sensors;
        Time front = dawnOfTime; // when the first reading was held
        Time earliest = Time::max();
        Clock::Instant since{};

        void add(const SensorData& reading, Time frontNow, Clock::Instant now);
        /// The time that half of the sensors start at or before.
        [[nodiscard]] Time start() const;
    };

    /// The time since the front was last set anew, while few sensors have borne it out.
    struct Trial {
        Time start;
        std::unordered_set<std::uint64_t> leaders{};
        ReadingBatch accepted{};
    };

    void measure();
    void offer(const SensorData& reading);

    void accept(const SensorData& reading);
    void reject(const SensorData& reading);
    void holdAhead(const SensorData& reading);
    void holdBehind(const SensorData& reading);
    void jump(Time to, bool onTrial);
    void convict(Duration headway);
    void releaseUpTo(Time time);
    void releaseBehind();
    void retract();
    void decideAtEnd();
    [[nodiscard]] Time reference() const;
    [[nodiscard]] bool isVetoed(Time time, std::size_t sensors) const;
    [[nodiscard]] bool isMajority();
    [[nodiscard]] bool outvotes(std::size_t sensors);
    [[nodiscard]] bool isPresent(Time time) const;

    Rules m_rules;
    std::optional<Corroboration> m_corroboration;
    Verdict m_verdict;
    CadenceEstimator m_cadence;

    Clock::Instant m_now{};
    Duration m_lead{};      // how far one sensor may be ahead of the front
    Duration m_allowance{}; // the lead, plus the wall time for which the front has stood still
    Duration m_headway{};   // an advance of the front by this much shows that the other sensors did not jump
    std::optional<Time> m_front;
    Clock::Instant m_frontMoved{};
    std::optional<Trial> m_trial;
    HeldReadings m_ahead;
    HeldReadings m_behind;
    std::optional<std::size_t> m_electorate; // the sensors at the front, as last counted
    std::unordered_set<std::uint64_t> m_convicted;
};

} // namespace isofield
