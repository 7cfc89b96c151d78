#include "engine/alerts/station_log.h"

#include "engine/base/text.h"

namespace isofield {
namespace {

constexpr char beforeLabel = '\x1F';

} // namespace

void StationLog::take(const Frame& frame) {
    m_fields.clear();
    m_latest.clear();
    m_watched.clear();
    const Crs &gridPlane = frame.field.grid().crs, &plane = frame.map ? frame.map->crs : gridPlane;
    if (plane != m_plane || gridPlane != m_gridPlane) {
        m_plane = plane;
        m_gridPlane = gridPlane;
        m_sensors.clear();
        m_ofWhole.clear();
        m_toGrid.reset();
    }
    if (!m_toGrid && plane != gridPlane && !frame.fieldInputs.empty())
        m_toGrid.emplace(plane, gridPlane);
    if (const auto& provenance = frame.provenance) {
        const FieldInputs witness{{}, provenance->method.radiusMetres, provenance->end < frame.end, provenance->names,
                                  {}, frame.sensorsReporting};
        hear(witness, frame.readings, m_fields.emplace_back(Field{true, witness.radiusMetres}));
    }
    for (const FieldInputs& witness : frame.fieldInputs)
        hear(witness, witness.readings, m_fields.emplace_back(Field{false, witness.radiusMetres}));
    if (!frame.preview)
        m_ofWhole = m_fields;
}

void StationLog::hear(const FieldInputs& witness, const std::vector<Reading>& readings, Field& field) {
    if (witness.sensors > mostSensors)
        return;
    m_watched.insert(witness.label);
    if (!witness.names)
        return;
    // Each sensor's earliest and latest reading.
    struct Seen {
        Reading latest;
        Point origin;
        Time first;
    };
    std::unordered_map<std::uint64_t, Seen> seen;
    for (const Reading& reading : readings) {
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
        std::string name = witness.names->nameOf(reading.id);
        if (reading.id == SensorId::None) {
            const Point place =
                (toLonLat ? *toLonLat : toLonLat.emplace(m_plane, Crs{}))(reading.position).value_or(Point{});
            name = formatNumber(roundToDecimals(place.x, 5)) + "," + formatNumber(roundToDecimals(place.y, 5));
        }
        if (!witness.label.empty())
            name.append(1, beforeLabel).append(witness.label);
        // Between the windows of a slower stream, its readings stand as they were, so none has been lost.
        m_latest[name] = reading.time + Duration{witness.isHeld};
        if (m_sensors.size() >= 10 * mostSensors && !m_sensors.contains(name))
            continue;
        Sensor& sensor = m_sensors.try_emplace(name, Sensor{own.origin, own.first}).first->second;
        // A receiver on a mast wanders by some metres.
        const double metres =
            std::hypot(sensor.position.x - reading.position.x, sensor.position.y - reading.position.y) *
            m_plane.metresPerUnit();
        sensor.moves = sensor.moves || metres > 50;
        if (sensor.moves || (reading.id == SensorId::None && reading.time <= sensor.first))
            continue;
        if (const std::optional<Point> place = m_toGrid ? (*m_toGrid)(reading.position) : reading.position)
            field.reports.emplace_back(Report{name, reading}).reading.position = *place;
    }
}

bool StationLog::isWatched(const std::string& station) const {
    const std::size_t mark = station.rfind(beforeLabel);
    return m_watched.contains(mark == std::string::npos ? std::string_view{}
                                                        : std::string_view{station}.substr(mark + 1));
}

Polyline StationLog::unheard() const {
    Polyline places;
    for (const Field& field : m_ofWhole)
        for (const Report& report : field.reports)
            if (isWatched(report.station) && !m_latest.contains(report.station))
                places.push_back(report.reading.position);
    return places;
}

bool StationLog::hasReportedSince(const std::string& station, Time time) const {
    const auto found = m_latest.find(station);
    return found != m_latest.end() ? found->second > time : !isWatched(station);
}

std::string StationLog::describe(const std::string& station) {
    const std::size_t mark = station.rfind(beforeLabel);
    return inQuotes(station.substr(0, mark)) +
           (mark == std::string::npos ? "" : " (" + printable(station.substr(mark + 1)) + ")");
}

} // namespace isofield
