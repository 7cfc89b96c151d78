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
        m_registry = StationRegistry{plane};
        m_ofWhole.clear();
        m_toGrid.reset();
    }
    if (!m_toGrid && plane != gridPlane && !frame.fieldInputs.empty())
        m_toGrid.emplace(plane, gridPlane);
    if (const auto& provenance = frame.provenance) {
        const FieldInputs inputs{{}, provenance->method.radiusMetres, provenance->end < frame.end, provenance->names,
                                 {}, frame.sensorsReporting};
        addReports(inputs, frame.readings, m_fields.emplace_back(Field{true, inputs.radiusMetres}));
    }
    for (const FieldInputs& inputs : frame.fieldInputs)
        addReports(inputs, inputs.readings, m_fields.emplace_back(Field{false, inputs.radiusMetres}));
    if (!frame.preview)
        m_ofWhole = m_fields;
}

void StationLog::addReports(const FieldInputs& inputs, const std::vector<Reading>& readings, Field& field) {
    if (inputs.sensors > StationRegistry::mostSensors)
        return;
    m_watched.insert(inputs.label);
    if (!inputs.names)
        return;
    // Each sensor's earliest and latest reading.
    struct Seen {
        Reading earliest;
        Reading latest;
    };
    std::unordered_map<std::uint64_t, Seen> seen;
    for (const Reading& reading : readings) {
        Seen& own = seen.try_emplace(sensorKeyOf(reading), Seen{reading, reading}).first->second;
        if (reading.time < own.earliest.time)
            own.earliest = reading;
        if (std::tie(reading.time, reading.value) > std::tie(own.latest.time, own.latest.value))
            own.latest = reading;
    }

    // A sensor without an id goes by its place, in a form that outlasts a change of plane.
    std::optional<Projection> toLonLat;
    for (const auto& [key, own] : seen) {
        const Reading& reading = own.latest;
        std::string name = inputs.names->nameOf(reading.id);
        if (reading.id == SensorId::None) {
            const Point place =
                (toLonLat ? *toLonLat : toLonLat.emplace(m_plane, Crs{}))(reading.position).value_or(Point{});
            name = formatNumber(roundToDecimals(place.x, 5)) + "," + formatNumber(roundToDecimals(place.y, 5));
        }
        if (!inputs.label.empty())
            name.append(1, beforeLabel).append(inputs.label);
        // Between the windows of a slower stream, its readings stand as they were, so none has been lost.
        m_latest[name] = reading.time + Duration{inputs.isHeld};
        if (!m_registry.knows(name))
            m_registry.add(name, own.earliest);
        if (const StationRegistry::Sensor* sensor = m_registry.add(name, reading); !sensor || !sensor->isFixed())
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
