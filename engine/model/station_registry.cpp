#include "engine/model/station_registry.h"

#include "engine/geo/ground.h"

#include <cmath>

namespace isofield {

const StationRegistry::Sensor& StationRegistry::add(const Reading& reading) {
    constexpr int mostStrays = 2, mostStays = 100;
    Sensor& sensor =
        m_sensors.try_emplace(sensorKeyOf(reading), Sensor{reading.id, reading.position, reading.time, reading.time})
            .first->second;
    if (reading.time == sensor.latest || (reading.time < sensor.latest && sensor.interval))
        return sensor;
    sensor.interval = abs(reading.time - sensor.latest);
    sensor.latest = std::max(sensor.latest, reading.time);
    if (isSamePlace(sensor.position, reading.position)) {
        sensor.stays = std::min(sensor.stays + 1, mostStays);
        sensor.strays = 0;
    } else if (sensor.mobility() != Mobility::Fixed || ++sensor.strays > mostStrays) {
        sensor = {reading.id, reading.position, reading.time, sensor.latest, sensor.interval, 1, 0, true};
    }
    return sensor;
}

bool StationRegistry::add(const ReadingBatch& batch) {
    for (std::size_t i = 0; i < batch.size() && !m_hasTooMany; ++i) {
        if (batch.id[i] != SensorId::None)
            add(batch[i]);
        if (m_sensors.size() > mostSensors) {
            m_sensors = {};
            m_hasTooMany = true;
        }
    }
    return !m_hasTooMany;
}

void StationRegistry::forgetSilentSince(Time time) {
    std::erase_if(m_sensors, [&](const auto& each) { return each.second.latest <= time; });
}

std::vector<Station> StationRegistry::expectedStations() const {
    std::vector<Station> stations;
    for (const auto& [key, sensor] : m_sensors)
        if (sensor.mobility() == Mobility::Fixed)
            stations.push_back({sensor.id, sensor.position});
    std::sort(stations.begin(), stations.end(), [](const Station& a, const Station& b) { return a.id < b.id; });
    return stations;
}

bool StationRegistry::isSamePlace(Point a, Point b) const {
    if (a == b)
        return true;
    if (m_crs.isProjected()) // NaN, from a position with no image on the plane, is no evidence of a move
        return !(std::hypot(a.x - b.x, a.y - b.y) * m_crs.metresPerUnit() > wanderMetres);
    // The bound spares most readings the trigonometry.
    constexpr double mostMetresPerDegree = 111'700;
    return (std::abs(a.x - b.x) + std::abs(a.y - b.y)) * mostMetresPerDegree <= wanderMetres ||
           chordMetres(a, b) <= wanderMetres;
}

} // namespace isofield
