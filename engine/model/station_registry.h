#pragma once

#include "engine/geo/crs.h"
#include "engine/model/reading.h"

namespace isofield {

/// `Unknown` is for a sensor with an id that has reported only once.
enum class Mobility { Unknown, Fixed, Moving };
inline constexpr std::array mobilityNames{"unknown", "fixed", "moving"};

/// Learns each sensor's place and cadence from its readings, and decides whether it is a fixed station. Feeds use it
/// to mark silent stations, and rules to know what measures a place again. One thread at a time.
class StationRegistry {
public:
    /// A feed with more sensors than this marks no station as silent.
    static constexpr std::size_t mostSensors = 20'000;
    /// A fixed station stays this close to its place. The GPS receiver on a mast wanders by some metres.
    static constexpr double wanderMetres = 50;

    struct Sensor {
        SensorId id = SensorId::None;
        /// Where the sensor has stayed since `arrived`.
        Point position;
        Time arrived;
        Time latest;
        /// The time between its last two readings; nullopt until it has reported at two times.
        std::optional<Duration> interval{};
        /// How many readings have come from `position`, and how many in a row from elsewhere since.
        int stays = 1;
        int strays = 0;
        bool hasMoved = false;

        /// A vehicle may wait for a while, and a reading without an id may be a passing vehicle's.
        [[nodiscard]] Mobility mobility() const {
            return stays >= (hasMoved ? 5 : 2)        ? Mobility::Fixed
                   : hasMoved || id == SensorId::None ? Mobility::Moving
                                                      : Mobility::Unknown;
        }
    };

    /// Positions are in `crs`.
    explicit StationRegistry(Crs crs = {}) : m_crs{std::move(crs)} {}

    /// Notes a reading. A sensor without an id goes by its position. The result is valid until the sensor is forgotten.
    const Sensor& add(const Reading& reading);
    /// Notes the readings of a feed that have an id. Returns false, and forgets all sensors, once the feed has shown
    /// more than `mostSensors`.
    bool add(const ReadingBatch& batch);
    void forgetSilentSince(Time time);

    /// By `sensorKeyOf`.
    [[nodiscard]] const std::unordered_map<std::uint64_t, Sensor>& sensors() const { return m_sensors; }
    /// The fixed stations, in the order of their ids.
    [[nodiscard]] std::vector<Station> expectedStations() const;
    [[nodiscard]] bool isSamePlace(Point a, Point b) const;

private:
    Crs m_crs;
    std::unordered_map<std::uint64_t, Sensor> m_sensors;
    bool m_hasTooMany = false;
};

} // namespace isofield
