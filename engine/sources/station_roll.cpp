#include "engine/sources/station_roll.h"

namespace isofield {

bool StationRoll::add(const ReadingBatch& batch) {
    for (std::size_t i = 0; i < batch.size() && !m_gaveUp; ++i) {
        const Reading reading = batch[i];
        Sightings& seen = m_sensors.try_emplace(reading.id, Sightings{reading.position, reading.time}).first->second;
        seen.again = seen.again || reading.time != seen.first;
        seen.moved = seen.moved || reading.position != seen.position;
        m_gaveUp = m_sensors.size() > mostSensors;
    }
    if (m_gaveUp)
        m_sensors = {};
    return !m_gaveUp;
}

std::vector<Station> StationRoll::stations() const {
    std::vector<Station> fixed;
    for (const auto& [id, seen] : m_sensors)
        if (id != SensorId::None && seen.again && !seen.moved)
            fixed.push_back({id, seen.position});
    return fixed;
}

std::vector<Station> listedStations(const StationList& list, SensorNames& names) {
    std::vector<Station> stations;
    if (const auto places = list.places())
        for (const auto& [name, position] : *places)
            stations.push_back({names.idOf(name), position});
    return stations;
}

} // namespace isofield
