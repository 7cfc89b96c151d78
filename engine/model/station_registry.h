#pragma once

#include "engine/geo/crs.h"
#include "engine/model/reading.h"

namespace isofield {

/// Learns each sensor's place and cadence from its readings, and decides whether it is a fixed station. Feeds use it
/// to mark silent stations, and rules to know which stations to wait for. One thread at a time.
class StationRegistry {
public:
    /// A feed or a window with more sensors than this has no known stations.
    static constexpr std::size_t mostSensors = 20'000;
    /// A fixed station stays this close to its first position. The GPS receiver on a mast wanders by some metres.
    static constexpr double wanderMetres = 50;

    struct Sensor {
        SensorId id = SensorId::None;
        /// Where its first reading was.
        Point position;
        Time latest;
        /// The time between its last two readings; nullopt until it has reported at two times.
        std::optional<Duration> interval{};
        bool hasMoved = false;

        /// A reading without an id may be a passing vehicle's, until its place reports again.
        [[nodiscard]] bool isFixed() const { return !hasMoved && (id != SensorId::None || interval); }
    };

    /// Positions are in `crs`.
    explicit StationRegistry(Crs crs = {}) : m_crs{std::move(crs)} {}

    [[nodiscard]] bool knows(const std::string& name) const { return m_byName.contains(name); }
    /// Notes a reading of the sensor with this name. The result is valid until the next call. It is null for a new
    /// name once ten times `mostSensors` are known.
    const Sensor* add(const std::string& name, const Reading& reading);
    /// Notes the readings of a feed that have an id. Returns false, and forgets all sensors, once the feed has shown
    /// more than `mostSensors`.
    bool add(const ReadingBatch& batch, const SensorNames& names);

    /// The fixed stations that are expected to report again, because they have shown an interval.
    [[nodiscard]] std::vector<Station> expectedStations() const;

private:
    void update(Sensor& sensor, const Reading& reading) const;
    [[nodiscard]] bool isSamePlace(Point a, Point b) const;

    Crs m_crs;
    std::vector<Sensor> m_sensors;
    std::unordered_map<std::string, std::size_t> m_byName;
    std::unordered_map<SensorId, std::size_t> m_byId; // saves looking up a name for each reading of a batch
    bool m_hasTooMany = false;
};

} // namespace isofield
