#include "engine/alerts/sensor_window.h"

namespace isofield {

SensorWindow::SensorWindow(const FieldInputs& inputs, WindowSeries& series, const Grid& map)
    : m_inputs{&inputs}, m_series{&series}, m_metre{map.cell / map.cellMetres()},
      m_placeSide{std::max(map.cell, StationRegistry::wanderMetres * m_metre)} {}

const SensorSeries* SensorWindow::seriesOf(const std::string& sensor) const {
    return sensor.empty() || m_series->sensors().empty() ? nullptr
                                                         : m_series->find(std::uint64_t(m_inputs->names->idOf(sensor)));
}

std::size_t SensorWindow::sightingOf(const Entry& entry) const {
    return entry.mobility == Mobility::Moving ? entry.sighting : m_series->find(sensorKeyOf(entry))->sighting;
}

const PointIndex& SensorWindow::indexFor(double side) const {
    for (const SensorSeries& series : m_indexes.empty() ? m_series->sensors() : std::span<SensorSeries>{})
        for (const Entry& entry : series.entries())
            m_indexed.push_back(&entry);
    return m_indexes.try_emplace(side, m_indexed.size(), side, [&](std::size_t i) { return m_indexed[i]->position; })
        .first->second;
}

void SensorWindow::forEachMeasurementOf(const Exceedance& exceedance,
                                        const std::function<void(const Entry&)>& visit) const {
    const double wander = StationRegistry::wanderMetres * m_metre;
    const bool hasMoved = exceedance.mobility == Mobility::Moving;
    const auto visitWithin = [&](const Entry& entry, double reach) {
        const Duration later = entry.time - exceedance.time;
        if (later < Duration{} ||
            (hasMoved && entry.mobility == Mobility::Moving && later > Duration{} && later < std::chrono::minutes{1}))
            return;
        if (!std::isfinite(exceedance.position.x) || distanceBetween(entry.position, exceedance.position) <= reach)
            visit(entry);
    };

    const SensorSeries* own = seriesOf(exceedance.sensor);
    const double stationReach = std::max(2 * wander, exceedance.isDoubtful ? m_inputs->radiusMetres * m_metre : 0);
    for (const Entry& entry : own ? own->from(exceedance.time) : std::span<const Entry>{})
        visitWithin(entry, entry.mobility == Mobility::Moving ? wander : stationReach);

    const bool isFixed = exceedance.mobility == Mobility::Fixed;
    if ((isFixed && !exceedance.sensor.empty()) || !std::isfinite(exceedance.position.x))
        return;
    const double side = hasMoved ? m_placeSide : wander;
    indexFor(side).forEachNear(exceedance.position, side, [&](std::size_t i) {
        const Entry& entry = *m_indexed[i];
        if (own && sensorKeyOf(entry) == own->key())
            return;
        if (hasMoved)
            visitWithin(entry, entry.mobility == Mobility::Moving ? m_placeSide : wander);
        else if (isFixed ? entry.id == SensorId::None : entry.mobility != Mobility::Fixed)
            visitWithin(entry, isFixed ? 2 * m_metre : wander); // a station without an id is known by its position
    });
}

} // namespace isofield
