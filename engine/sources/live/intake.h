#pragma once

#include "engine/model/live_options.h"
#include "engine/operators/window/clock_guard.h"
#include "engine/operators/window/event_clock.h"
#include "engine/operators/window/multi_windower.h"
#include "engine/operators/window/sensor_clocks.h"
#include "engine/sources/live/history.h"
#include "engine/sources/live/time_zone_slip.h"

#include <set>

namespace isofield {

/// Turns the readings of a live feed's partitions into windows: it checks their clocks, works out the watermark and
/// drives the windowers. It has no thread, and its results do not depend on how the readings are split into batches.
class Intake {
public:
    /// Beyond this many readings in open windows, the partitions that are ahead are made to wait.
    static constexpr std::size_t comfortableReadings = 4'000'000;
    /// Beyond this many, readings are dropped.
    static constexpr std::size_t mostReadings = 32'000'000;

    struct Listener {
        /// Receives each closed window, and may block.
        std::function<void(Window)> window = [](const Window&) {};
        /// Receives all readings once their times are settled, late or not.
        std::function<void(const ReadingBatch&)> accepted = [](const ReadingBatch&) {};
        /// Receives accepted readings that a guard has since withdrawn. They are accepted again later.
        std::function<void(const ReadingBatch&)> retracted = [](const ReadingBatch&) {};
        /// Receives readings as they came, before they are accepted with another time.
        std::function<void(const ReadingBatch&)> restamped = [](const ReadingBatch&) {};
        /// Hears of each sensor that is found to have a wrong clock.
        std::function<void(std::size_t source, const SensorClocks::WrongTime&)> wrongClock = [](auto, const auto&) {};
    };

    /// What a source is like.
    struct Source {
        /// A file: its times are in order, and need no guard.
        bool trusted = false;
        /// The source cannot deliver more often than this.
        Duration period{};
        /// A broker keeps the source's readings, and tells when a partition has no more.
        bool replays = false;
    };

    struct Standing {
        /// Rows that were excluded, late, dropped or used. Held readings are in no count yet.
        RowCounts rows;
        std::size_t held = 0;
        std::optional<Time> newest;
        /// How long the windows wait for the source's stragglers.
        Duration lateness{};
        /// Set if the source's times are whole hours from the present.
        std::optional<Duration> hoursOff;
        bool stale = false;
        bool ended = false;
    };

    /// `names` and `clock` must outlive the intake.
    Intake(const std::vector<Source>& sources, LiveOptions options, Crs crs, const SensorNames& names,
           const Clock& clock, Listener listener);

    /// Says which windows to make. Readings wait for the first call, and are then treated as if it had come first.
    ///
    /// In a later call with the same plane, each spec that stays carries on untouched. A new spec starts from the
    /// history, with the first window that is still open. After `finish`, `repeatsLast` treats all specs as new, so
    /// that their last windows come again.
    /// With `after`, a new spec starts with its first window that ends later, even if that could have closed.
    void setWindows(const std::vector<WindowSpec>& specs, const Crs& plane, bool repeatsLast = false,
                    std::optional<Time> after = {});
    /// Takes these sensors out of the open windows, and puts back those that are no longer named.
    void setExcluded(const std::vector<SensorId>& sensors);

    void add(PartitionId id, ReadingBatch batch);
    /// Assigns or revokes a broker's partition. Once a source has such partitions, it has no default one.
    void setPartition(PartitionId id, bool assigned);
    /// Notes that a broker has just had no more readings in this partition, which then holds no window open.
    void reachEnd(PartitionId id, std::optional<Time> arrivalTime = {});
    /// Closes no window for this long, unless the open ones come to hold `comfortableReadings`.
    void holdWindows(Duration duration) { m_heldUntil = m_clock.now() + duration; }
    /// Gives no time window that ends before an earlier run's last one, since only stray readings of those come again.
    /// A feed with files starts with their first window all the same.
    void resume(Time lastEnd);
    void endSource(std::size_t source);
    /// Rechecks staleness, and closes the windows that stale sources held open.
    void tick();
    /// Ends all sources and closes all windows.
    void finish();

    /// One preview for each window spec whose open window has changed.
    [[nodiscard]] std::vector<Window> preview();
    /// For readings that take the time of their arrival: all that arrived before `time` have been added.
    void advanceTo(Time time);
    /// False while the source should wait. That does not count as its silence.
    [[nodiscard]] bool wants(std::size_t source);
    /// The source's partitions that should wait for its others.
    [[nodiscard]] std::set<int> partitionsAhead(std::size_t source) const;
    /// No reading of the partition so far has a later time. Nullopt while some are held.
    [[nodiscard]] std::optional<Time> frontOf(PartitionId id) const;
    void forEachHeld(const std::function<void(const ReadingBatch&)>& visit) const;
    [[nodiscard]] Standing standingOf(std::size_t source) const;
    /// When a reading was last of use, if every source that has not ended is stale.
    [[nodiscard]] std::optional<Time> silentSince() const;
    /// The latest readings without the excluded ones, in the source's CRS.
    [[nodiscard]] ReadingBatch recent() const;
    [[nodiscard]] History& history() { return m_history; }
    [[nodiscard]] const History& history() const { return m_history; }
    [[nodiscard]] const std::vector<SensorId>& excluded() const { return m_excluded; }
    [[nodiscard]] std::size_t sources() const { return m_sources.size(); }
    [[nodiscard]] std::size_t kept() const { return m_history.size(); }

private:
    struct Partition {
        ClockGuard guard;
        Clock::Instant lastSpoke;
        Duration staleAfter{};
        /// The number of sensors, as last counted.
        std::size_t sensors = 0;
        SensorClocks clocks{};
        /// The feed's progress when the partition was last at its end, and how far its readings have lagged that.
        Time progressAtEnd = dawnOfTime;
        Duration lag{};
    };

    /// Readings of one partition, or none, and the clock as they found it.
    struct Step {
        std::size_t source = 0;
        ReadingBatch readings;
        Time own = dawnOfTime;
        Time others = Time::max();
        /// For each reading, the partition's progress after it.
        std::vector<Time> progress{};
    };

    Partition& partitionOf(PartitionId id);
    [[nodiscard]] std::vector<PartitionId> partitionsOf(std::size_t source) const;
    void closePartition(PartitionId id);
    [[nodiscard]] std::optional<ClockGuard::Corroboration> corroborationFor(PartitionId id) const;
    /// Zero for count windows, and while the window is still to be fitted.
    [[nodiscard]] TimeWindow mainWindow() const;
    void configure(PartitionId id, Partition& partition);
    [[nodiscard]] Duration staleAfter(PartitionId id, const Partition& partition) const;
    void review(PartitionId id, Partition& partition);
    void applyVerdict(PartitionId id, Partition& partition);
    void admit(PartitionId id, Partition& partition, ReadingBatch readings, std::vector<Time> progress);
    /// The median sensor's, over all partitions that are not stale.
    [[nodiscard]] Time majority(Time (SensorClocks::*timeOf)() const) const;
    [[nodiscard]] bool isStale(PartitionId id) const;
    void addClocksTo(Window& window) const;
    void retract(PartitionId id, const ReadingBatch& readings);
    void take(Step step);
    void addToWindows(const Step& step);
    /// How far the watermark stays behind the event clock.
    [[nodiscard]] Duration watermarkLag() const { return std::max(lateness(), Duration{1}); }
    [[nodiscard]] Duration lateness() const { return m_options.lateness.value_or(LiveOptions::leastFittedLateness); }
    /// `time`, or while the windows are held, no more than has been reached.
    [[nodiscard]] Time unlessHeld(Time time) const;
    void closeUpTo(Time reached);
    void emitThrough(Time watermark);
    void makeWindowers(bool keepsExisting, std::optional<Time> after = {});

    std::vector<Source> m_sources;
    LiveOptions m_options;
    Crs m_crs;
    const SensorNames& m_names;
    const Clock& m_clock;
    Listener m_listener;

    std::map<PartitionId, Partition> m_partitions;
    EventClock m_events;
    std::vector<Standing> m_standings; // for each source
    std::vector<TimeZoneSlip> m_slips; // for each source
    Time m_lastOfUse;                  // by the wall clock
    Time m_reached = dawnOfTime;
    Clock::Instant m_heldUntil;
    std::optional<Time> m_resumedAt; // an earlier run's last end, until this run has given a window
    bool m_finished = false;
    Time m_lastTime = dawnOfTime; // the event time at which the feed finished

    std::vector<WindowSpec> m_specs;
    Crs m_plane;
    std::optional<WindowSpec> m_mainSpec; // sets the allowances of the guards, and stays for as long as it is asked for
    std::optional<MultiWindower> m_windower;
    std::vector<Step> m_early;
    History m_history;
    std::vector<SensorId> m_excluded;
};

} // namespace isofield
