#pragma once

#include "engine/core/alert.h"
#include "engine/core/frame.h"

#include <unordered_map>

namespace isofield {

/// Tells fixed stations from sensors that move, and what each has last said.
class StationLog {
public:
    /// Of a window with more sensors, none counts as fixed, and none is waited for.
    static constexpr std::size_t mostSensors = 20'000;

    void take(const Frame& frame);

    struct Report {
        std::string station;
        Reading reading;
    };
    /// The latest reading of each fixed station in the latest frame.
    [[nodiscard]] const std::vector<Report>& reports() const { return m_reports; }
    /// If that frame is a preview: the fixed stations of the latest whole one that it lacks.
    [[nodiscard]] Polyline unheard() const;
    /// Whether that frame has a later reading of it, wherever that is from.
    [[nodiscard]] bool hasReportedSince(const std::string& station, Time time) const;

private:
    struct Sensor {
        Point position;
        Time first;
        bool moves = false;
    };

    Crs m_plane;
    bool m_isDense = false;
    std::unordered_map<std::string, Sensor> m_sensors;
    std::unordered_map<std::string, Time> m_latest;
    std::vector<Report> m_reports;
    std::vector<Report> m_ofWhole;
};

} // namespace isofield
