#pragma once

#include "engine/model/alert.h"
#include "engine/model/frame.h"

#include <set>
#include <unordered_map>

namespace isofield {

/// Tells fixed stations from sensors that move, and what each has last said to each field behind a layer.
class StationLog {
public:
    /// Of a window with more sensors, none counts as fixed, and none is waited for.
    static constexpr std::size_t mostSensors = 20'000;

    void take(const Frame& frame);

    struct Report {
        /// Its name and, for a field other than the first, a unit separator and that field's label.
        std::string station;
        /// On the plane of the frame's grid.
        Reading reading;
    };
    struct Field {
        bool isBasis = false;
        double radiusMetres = 0;
        /// The latest reading of each fixed station.
        std::vector<Report> reports{};
    };
    /// Those of the latest frame.
    [[nodiscard]] const std::vector<Field>& fields() const { return m_fields; }
    /// If that frame is a preview: the fixed stations of the latest whole one that it lacks.
    [[nodiscard]] Polyline unheard() const;
    /// Whether that frame has a later reading of it, wherever that is from. True if its field is no longer watched.
    [[nodiscard]] bool hasReportedSince(const std::string& station, Time time) const;
    /// As a message names it.
    [[nodiscard]] static std::string describe(const std::string& station);

private:
    struct Sensor {
        Point position;
        Time first;
        bool moves = false;
    };

    void hear(const FieldInputs& witness, const std::vector<Reading>& readings, Field& field);
    [[nodiscard]] bool isWatched(const std::string& station) const;

    Crs m_plane;
    std::optional<Projection> m_toGrid; // set if the frames have another plane than their readings
    Crs m_gridPlane;
    std::set<std::string, std::less<>> m_watched; // the fields' labels
    std::unordered_map<std::string, Sensor> m_sensors;
    std::unordered_map<std::string, Time> m_latest;
    std::vector<Field> m_fields;
    std::vector<Field> m_ofWhole;
};

} // namespace isofield
