#include "engine/model/station_registry.h"

#include "engine/geo/ground.h"

#include <cmath>

namespace isofield {

const StationRegistry::Sensor* StationRegistry::add(const std::string& name, const Reading& reading) {
    if (m_sensors.size() >= 10 * mostSensors && !knows(name))
        return nullptr;
    const auto [entry, isNew] = m_byName.try_emplace(name, m_sensors.size());
    if (isNew)
        m_sensors.push_back({reading.id, reading.position, reading.time});
    update(m_sensors[entry->second], reading);
    return &m_sensors[entry->second];
}

bool StationRegistry::add(const ReadingBatch& batch, const SensorNames& names) {
    for (std::size_t i = 0; i < batch.size() && !m_hasTooMany; ++i) {
        const Reading reading = batch[i];
        if (const auto known = m_byId.find(reading.id); known != m_byId.end()) {
            update(m_sensors[known->second], reading);
        } else if (reading.id != SensorId::None && m_sensors.size() < mostSensors) {
            const Sensor* sensor = add(names.nameOf(reading.id), reading);
            m_byId.emplace(reading.id, std::size_t(sensor - m_sensors.data()));
        } else if (reading.id != SensorId::None) {
            *this = StationRegistry{m_crs};
            m_hasTooMany = true;
        }
    }
    return !m_hasTooMany;
}

std::vector<Station> StationRegistry::expectedStations() const {
    std::vector<Station> stations;
    for (const Sensor& sensor : m_sensors)
        if (sensor.isFixed() && sensor.interval)
            stations.push_back({sensor.id, sensor.position});
    return stations;
}

void StationRegistry::update(Sensor& sensor, const Reading& reading) const {
    if (reading.time > sensor.latest || (reading.time < sensor.latest && !sensor.interval))
        sensor.interval = abs(reading.time - sensor.latest);
    sensor.latest = std::max(sensor.latest, reading.time);
    sensor.hasMoved = sensor.hasMoved || !isSamePlace(sensor.position, reading.position);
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
