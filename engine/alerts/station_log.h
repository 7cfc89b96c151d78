#pragma once

#include "engine/model/alert.h"
#include "engine/model/frame.h"
#include "engine/model/station_registry.h"

#include <set>
#include <unordered_map>

namespace isofield {

/// Keeps what each fixed station has last reported to each field behind a layer. A StationRegistry says which sensors
/// are fixed. In a window with more than its `mostSensors`, no station is waited for.
class StationLog {
public:
    void take(const Frame& frame);

    struct Report {
        /// The station's name and, for a field other than the first, a unit separator and that field's label.
        std::string station;
        /// The position is on the plane of the frame's grid.
        Reading reading;
    };
    struct Field {
        bool isBasis = false;
        double radiusMetres = 0;
        /// The latest reading of each fixed station.
        std::vector<Report> reports{};
    };
    /// The fields of the latest frame.
    [[nodiscard]] const std::vector<Field>& fields() const { return m_fields; }
    /// The places of the fixed stations that were in the latest whole frame, but are not in the latest preview.
    [[nodiscard]] Polyline unheard() const;
    /// Whether the latest frame has a reading of the station after `time`, from any place. True if the station's field
    /// is no longer watched.
    [[nodiscard]] bool hasReportedSince(const std::string& station, Time time) const;
    /// The station's name as messages show it.
    [[nodiscard]] static std::string describe(const std::string& station);

private:
    void addReports(const FieldInputs& inputs, const std::vector<Reading>& readings, Field& field);
    [[nodiscard]] bool isWatched(const std::string& station) const;

    Crs m_plane;
    std::optional<Projection> m_toGrid; // set if the frames have another plane than their readings
    Crs m_gridPlane;
    std::set<std::string, std::less<>> m_watched; // the fields' labels
    StationRegistry m_registry;
    std::unordered_map<std::string, Time> m_latest;
    std::vector<Field> m_fields;
    std::vector<Field> m_ofWhole;
};

} // namespace isofield
