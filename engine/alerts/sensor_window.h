#pragma once

#include "engine/alerts/point_index.h"
#include "engine/alerts/sensor_series.h"
#include "engine/model/incident.h"

#include <functional>

namespace isofield {

/// The readings of one field in one window, by sensor and by place. It decides which readings measure a place again.
/// A SensorWindow is for one thread at a time.
class SensorWindow {
public:
    using Entry = SensorSeries::Entry;

    /// `series` has followed `inputs`, and both must outlive the window. `map` is the grid on whose plane they lie.
    SensorWindow(const FieldInputs& inputs, WindowSeries& series, const Grid& map);

    [[nodiscard]] const FieldInputs& inputs() const { return *m_inputs; }
    [[nodiscard]] WindowSeries& series() const { return *m_series; }
    [[nodiscard]] const StationRegistry& registry() const { return m_series->registry(); }
    /// Null if the sensor has no name or no reading.
    [[nodiscard]] const SensorSeries* seriesOf(const std::string& sensor) const;
    /// For a reading beyond the clearing level, the place of its sighting among the frame's.
    [[nodiscard]] std::size_t sightingOf(const Entry& entry) const;
    /// The side of the squares by which moving sensors' readings are remembered, in the plane's units.
    [[nodiscard]] double placeSide() const { return m_placeSide; }

    /// Visits the readings that measure an exceedance's place at its time or later:
    /// - a fixed station's place only by the station itself, since neighbours that never passed prove nothing;
    /// - the place of a sensor that has reported once also by a new id there;
    /// - a moving sensor's place by any sensor within 50 m, or by another moving one within a cell. Moving sensors
    ///   count only after a minute, or the finder would clear the place as it drives off.
    void forEachMeasurementOf(const Exceedance& exceedance, const std::function<void(const Entry&)>& visit) const;

private:
    [[nodiscard]] const PointIndex& indexFor(double side) const;

    const FieldInputs* m_inputs;
    WindowSeries* m_series;
    double m_metre; // in the plane's units
    double m_placeSide;
    mutable std::vector<const Entry*> m_indexed;
    mutable std::map<double, PointIndex> m_indexes; // by the side of their squares
};

} // namespace isofield
