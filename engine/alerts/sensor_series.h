#pragma once

#include "engine/model/frame.h"
#include "engine/model/station_registry.h"

namespace isofield {

/// The place among a frame's sightings that stands for none.
inline constexpr std::size_t noSighting = SIZE_MAX;

/// One sensor's readings in a window, by time.
class SensorSeries {
public:
    struct Entry : Reading {
        /// What the sensor was when it gave the reading.
        Mobility mobility = Mobility::Unknown;
        /// The reading is of a fixed station, but far from its place. Its mobility is then `Moving`.
        bool isDoubtful = false;
        /// For a moving reading, the place of its square's sighting among a frame's.
        std::size_t sighting = noSighting;
    };

    /// `key` is from `sensorKeyOf`.
    explicit SensorSeries(std::uint64_t key) : m_key{key} {}

    [[nodiscard]] std::uint64_t key() const { return m_key; }
    [[nodiscard]] std::span<const Entry> entries() const { return std::span{m_entries}.subspan(m_first); }
    /// The entries at this time or later.
    [[nodiscard]] std::span<const Entry> from(Time time) const;
    /// The entries at this time or earlier.
    [[nodiscard]] std::span<const Entry> upTo(Time time) const;

    /// The entries up to the last that is beyond the clearing level, and perhaps more.
    [[nodiscard]] std::span<const Entry> holding() const { return upTo(m_lastHolding); }
    /// The entries up to the last that is moving, and perhaps more.
    [[nodiscard]] std::span<Entry> moving();
    /// No entry before this time has come since the last whole frame was judged.
    [[nodiscard]] Time unjudgedFrom() const { return m_unjudgedFrom; }

    /// The place of the station's sighting among a frame's.
    std::size_t sighting = noSighting;

private:
    friend class WindowSeries;

    /// Both take readings in the order of the entries.
    void remove(std::span<const Reading> readings);
    void add(std::span<const Reading> readings);
    /// Tells the registry of the new readings, and marks the entries by what it knows then.
    void classify(StationRegistry& registry, const Condition& holding);

    std::uint64_t m_key;
    std::vector<Entry> m_entries;
    std::size_t m_first = 0; // the entries before it have left the window
    /// The registry's sensor by which the entries before `m_unclassifiedFrom` were marked.
    std::tuple<Point, Time, Mobility> m_classifiedBy;
    Time m_unclassifiedFrom = Time::min();
    Time m_unjudgedFrom = Time::min();
    Time m_lastHolding = Time::min();
    Time m_lastMoving = Time::min();
};

/// One field's readings by sensor, as one rule sees them. It follows the field from window to window, and the work for
/// each is in proportion to the sensors and to the readings that entered and left.
class WindowSeries {
public:
    /// Positions are on `plane`.
    explicit WindowSeries(const Crs& plane) : m_registry{plane} {}

    /// `raising` and `holding` are unset unless they apply to the readings' own values. Of the readings that are
    /// untimely, or of a stuck or implausibly low sensor, only those count that pass `raising`, so that they clear
    /// nothing.
    void follow(const FieldInputs& inputs, const Condition& raising, const Condition& holding);
    /// Notes that a whole frame has been judged on the readings as they are.
    void markJudged();
    /// Whether a reading that passes is known not to have done so in an earlier whole frame.
    [[nodiscard]] bool hasComeSinceJudged(const Reading& reading) const;

    /// By their keys. None is empty.
    [[nodiscard]] std::span<SensorSeries> sensors() { return m_series; }
    /// Null if the sensor has no reading.
    [[nodiscard]] const SensorSeries* find(std::uint64_t key) const;
    [[nodiscard]] StationRegistry& registry() { return m_registry; }

private:
    using Identity = std::pair<Time, std::uint64_t>;

    void remove(const std::vector<Reading>& readings);
    void add(const std::vector<Reading>& readings);
    void withholdDiscredited(const HealthReport& health);

    StationRegistry m_registry;
    std::vector<SensorSeries> m_series;
    /// The series hold the readings of `m_slices` and `m_untimely`, less `m_withheld`.
    std::vector<PaneSlice> m_slices;
    std::vector<Reading> m_untimely;
    std::vector<Reading> m_withheld;
    Time m_start;
    Condition m_raising;
    Condition m_holding;
    /// The readings that have passed `m_judgedBy` in whole frames, sorted; nullopt before the first.
    std::optional<std::vector<Identity>> m_passed;
    Condition m_judgedBy;
};

} // namespace isofield
