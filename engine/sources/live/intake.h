#pragma once

#include "engine/model/live_options.h"
#include "engine/operators/window/clock_guard.h"
#include "engine/operators/window/event_clock.h"
#include "engine/operators/window/multi_windower.h"
#include "engine/sources/live/history.h"

namespace isofield {

/// Takes the readings of a live feed's lanes, in the order of their arrival, to windows. It has no thread of its own,
/// and its results do not depend on how the readings are split into batches.
class Intake {
public:
    /// Beyond this many readings in open windows, the lanes that are ahead are made to wait.
    static constexpr std::size_t comfortableReadings = 4'000'000;
    /// Beyond this many, readings are dropped.
    static constexpr std::size_t mostReadings = 32'000'000;

    struct Listener {
        /// It may wait.
        LiveWindower::Emit window = [](const Window&) {};
        /// All that pass the guards, late or not.
        std::function<void(const ReadingBatch&)> accepted = [](const ReadingBatch&) {};
        /// Some of those, which the guard has thought better of.
        std::function<void(const ReadingBatch&)> retracted = [](const ReadingBatch&) {};
        /// With the time that the rest of the feed had reached.
        std::function<void(std::size_t source, const ReadingBatch&, Time)> setAside = [](auto, const auto&, auto) {};
    };

    /// What a source is like.
    struct Source {
        /// A file: its times are in order, and need no guard.
        bool trusted = false;
        /// It cannot speak more often than this.
        Duration period{};
    };

    struct Standing {
        /// Rejected by the guard, late, dropped or used; what is held is in none yet.
        RowCounts rows;
        std::size_t held = 0;
        std::optional<Time> newest;
        bool stale = false;
        bool ended = false;
    };

    /// `names` and `clock` must outlive it.
    Intake(const std::vector<Source>& sources, LiveOptions options, Crs crs, const SensorNames& names,
           const Clock& clock, Listener listener);

    /// Until the first call readings wait, and are then treated as if it had come first. A later call goes on from the
    /// present moment.
    void cutInto(const std::vector<WindowSpec>& cuts, const Crs& plane);
    /// Takes these sensors out of the open windows, and puts back those that are no longer named.
    void setExcluded(const std::vector<SensorId>& sensors);

    void add(PartitionId id, ReadingBatch batch);
    /// A source's partitions take the place of its own lane.
    void setPartition(PartitionId id, bool assigned);
    void endSource(std::size_t source);
    /// Lets the wall clock have its say.
    void tick();
    /// Ends all sources and closes all windows.
    void finish();

    /// One for each cut that has changed.
    [[nodiscard]] std::vector<Window> preview();
    /// For readings that take the time of their arrival: all that arrived before `time` have been added.
    void advanceTo(Time time);
    /// False while the source should wait. That does not count as its silence.
    [[nodiscard]] bool wants(std::size_t source);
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
        /// As last counted.
        std::size_t sensors = 0;
    };

    /// Readings of one lane, or none, and the clock as they found it.
    struct Step {
        std::size_t source = 0;
        ReadingBatch readings;
        Time own = dawnOfTime;
        Time others = Time::max();
    };

    Partition& partitionOf(PartitionId id);
    [[nodiscard]] std::vector<PartitionId> partitionsOf(std::size_t source) const;
    void closePartition(PartitionId id);
    [[nodiscard]] std::optional<ClockGuard::Corroboration> corroborationFor(PartitionId id) const;
    void instruct(PartitionId id, Partition& partition);
    [[nodiscard]] Duration staleAfter(PartitionId id, const Partition& partition) const;
    void review(PartitionId id, Partition& partition);
    void carryOut(PartitionId id, Partition& partition);
    void admit(PartitionId id, Partition& partition, ReadingBatch readings);
    void retract(PartitionId id, const ReadingBatch& readings);
    void take(Step step);
    void cut(const Step& step);
    void closeUpTo(Time reached);
    void rebuild();
    void emit(Window window);

    std::vector<Source> m_sources;
    LiveOptions m_options;
    Crs m_crs;
    const SensorNames& m_names;
    const Clock& m_clock;
    Listener m_listener;

    std::map<PartitionId, Partition> m_partitions;
    EventClock m_events;
    std::vector<Standing> m_standings; // for each source
    Time m_lastOfUse;                  // by the wall clock
    Time m_reached = dawnOfTime;
    bool m_finished = false;

    std::optional<std::pair<std::vector<WindowSpec>, Crs>> m_cut;
    std::unique_ptr<LiveWindower> m_windower;
    std::vector<Step> m_early;
    History m_history;
    std::vector<SensorId> m_excluded;
};

} // namespace isofield
