#pragma once

#include "engine/geo/grid.h"
#include "engine/model/method.h"

#include <map>

namespace isofield {

/// The severities of the Common Alerting Protocol.
enum class Severity { Minor, Moderate, Severe, Extreme };
inline constexpr std::array severityNames{"minor", "moderate", "severe", "extreme"};

struct Zone {
    std::string name;
    /// For each polygon, its closed rings in lon/lat.
    std::vector<std::vector<Polyline>> shapes;
    friend bool operator==(const Zone&, const Zone&) = default;
};

/// A rule that says when to raise alerts, and when to clear them.
struct Rule {
    std::string name;
    Severity severity = Severity::Severe;
    /// The selected column that the rule watches; empty for the first suitable one.
    std::string layer{};
    /// The condition that raises an alert. If it is not set, the layer's own predicate is used.
    Condition condition{};
    /// The value at which an alert clears; by default, the threshold.
    std::optional<float> clear{};
    Duration hold{};
    /// A file of named polygons, each of which alerts by itself. Without zones, each region does.
    std::string zones{};
    /// Zones drawn on the map, of one ring each, in addition to those of the file.
    std::vector<Zone> drawn{};
    friend bool operator==(const Rule&, const Rule&) = default;
};

enum class AlertState { Raised, NoData, Cleared };
inline constexpr std::array alertStateNames{"raised", "no-data", "cleared"};

/// An alert's id, counted from 1 within a journal.
enum class AlertId : std::int64_t { None = 0 };

/// The present state of an alert.
struct Alert {
    AlertId id = AlertId::None;
    std::string rule{};
    /// The zone's name; empty for the alert of a region.
    std::string zone{};
    Severity severity = Severity::Severe;
    AlertState state = AlertState::Raised;
    /// When the alert last changed, and when it was first raised.
    Time time{};
    Time raised{};
    /// Why the alert has no data, or was cleared without evidence.
    std::string reason{};
    /// The alert comes from a replay or a simulation.
    bool exercise = false;
    bool acknowledged = false;
    /// When shelving ends, by the wall clock.
    Time shelvedUntil{};

    /// Where the condition held when the alert was last raised. The alert of a stale source has no extent.
    struct Extent {
        float peak = 0;
        Point peakLonLat;
        double areaKm2 = 0;
        /// The bounds in lon/lat, running east past 180° if need be.
        Box bounds;
    };
    std::optional<Extent> extent{};
    std::string unit{};

    /// Whether the alert is still open, or an operator has yet to acknowledge it.
    [[nodiscard]] bool isListed() const { return state != AlertState::Cleared || !acknowledged; }
};

/// What one rule has to remember from frame to frame.
struct Evidence {
    /// An open alert or, without an id, a candidate that has not yet lasted for the rule's hold time.
    struct Case {
        AlertId id = AlertId::None;
        std::string zone{};
        AlertState state = AlertState::Raised;
        Time since{};
        // Cells are given as indices into the grid, row by row, in rising order.
        /// The cells that have passed, and have not been seen clear since.
        std::vector<std::uint32_t> passed{};
        /// The cells of the case's regions at the clearing level.
        std::vector<std::uint32_t> footprint{};
        /// The lon/lat of the cells that passed on an earlier grid and lie outside the present one.
        Polyline beyond{};
        /// Stations that must report later than these times.
        std::map<std::string, Time> owed{};
    };

    Grid grid;
    /// The end of the latest frame that was not a preview.
    Time seenUntil = dawnOfTime;
    /// The condition that kept alerts open in the frame at `seenUntil`.
    Condition holding;
    std::vector<Case> cases;
};

/// The alert settings of the options and a project.
struct AlertOptions {
    std::vector<Rule> rules{};
    double minAreaKm2 = 0;
    /// Marks the alerts of live sources as exercises too.
    bool exercise = false;
    std::string journal{};
    /// Where alerts are sent: webhooks, MQTT topics, and "cap:FOLDER".
    std::vector<std::string> targets{};
    friend bool operator==(const AlertOptions&, const AlertOptions&) = default;
};

} // namespace isofield
