#include "engine/alerts/station_log.h"

#include "engine/core/text.h"

namespace isofield {

void StationLog::take(const Frame& frame) {
    m_reports.clear();
    m_latest.clear();
    m_isDense = frame.sensorsReporting > mostSensors;
    if (!frame.basis || !frame.basis->names || m_isDense)
        return;
    if (const Crs& plane = frame.field.grid().crs; plane != m_plane) {
        m_plane = plane;
        m_sensors.clear();
        m_ofWhole.clear();
    }
    // Each sensor's earliest and latest reading.
    struct Seen {
        Reading latest;
        Point origin;
        Time first;
    };
    std::unordered_map<std::uint64_t, Seen> seen;
    for (const Reading& reading : frame.readings) {
        Seen& own = seen.try_emplace(sensorKeyOf(reading), Seen{reading, reading.position, reading.time}).first->second;
        if (reading.time < own.first) {
            own.origin = reading.position;
            own.first = reading.time;
        }
        if (std::tie(reading.time, reading.value) > std::tie(own.latest.time, own.latest.value))
            own.latest = reading;
    }

    // A sensor without an id goes by its place, in a form that outlasts a change of plane.
    std::optional<Projection> toLonLat;
    for (const auto& [key, own] : seen) {
        const Reading& reading = own.latest;
        std::string name = frame.basis->names->nameOf(reading.id);
        if (reading.id == SensorId::None) {
            const Point place =
                (toLonLat ? *toLonLat : toLonLat.emplace(m_plane, Crs{}))(reading.position).value_or(Point{});
            name = formatNumber(roundToDecimals(place.x, 5)) + "," + formatNumber(roundToDecimals(place.y, 5));
        }
        m_latest[name] = reading.time;
        if (m_sensors.size() >= 10 * mostSensors && !m_sensors.contains(name))
            continue;
        Sensor& sensor = m_sensors.try_emplace(name, Sensor{own.origin, own.first}).first->second;
        // A receiver on a mast wanders by some metres.
        const double metres =
            std::hypot(sensor.position.x - reading.position.x, sensor.position.y - reading.position.y) *
            m_plane.metresPerUnit();
        sensor.moves = sensor.moves || metres > 50;
        if (!sensor.moves && (reading.id != SensorId::None || reading.time > sensor.first))
            m_reports.push_back({name, reading});
    }
    if (!frame.preview)
        m_ofWhole = m_reports;
}

Polyline StationLog::unheard() const {
    Polyline places;
    for (const Report& report : m_ofWhole)
        if (!m_isDense && !m_latest.contains(report.station))
            places.push_back(report.reading.position);
    return places;
}

bool StationLog::hasReportedSince(const std::string& station, Time time) const {
    const auto found = m_latest.find(station);
    return m_isDense || (found != m_latest.end() && found->second > time);
}

} // namespace isofield
