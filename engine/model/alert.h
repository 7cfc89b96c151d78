#pragma once

#include "engine/geo/grid.h"
#include "engine/model/method.h"

#include <map>

namespace isofield {

/// As the Common Alerting Protocol has them.
enum class Severity { Minor, Moderate, Severe, Extreme };
inline constexpr std::array severityNames{"minor", "moderate", "severe", "extreme"};

struct Zone {
    std::string name;
    /// For each polygon, its closed rings in lon/lat.
    std::vector<std::vector<Polyline>> shapes;
    friend bool operator==(const Zone&, const Zone&) = default;
};

/// When to raise alerts, and when to clear them.
struct Rule {
    std::string name;
    Severity severity = Severity::Severe;
    /// The selected column that it watches; empty for the first that has what it needs.
    std::string layer{};
    /// If it is not set, the layer's own predicate.
    Condition condition{};
    /// By default, the threshold.
    std::optional<float> clear{};
    Duration hold{};
    /// A file of named polygons, each of which alerts by itself. Without one, each region does.
    std::string zones{};
    /// Zones beside those, of one ring each.
    std::vector<Zone> drawn{};
    friend bool operator==(const Rule&, const Rule&) = default;
};

enum class AlertState { Raised, NoData, Cleared };
inline constexpr std::array alertStateNames{"raised", "no-data", "cleared"};

/// Counts from 1 within a journal.
enum class AlertId : std::int64_t { None = 0 };

/// An alert as it stands.
struct Alert {
    AlertId id = AlertId::None;
    std::string rule{};
    /// Empty for a region.
    std::string zone{};
    Severity severity = Severity::Severe;
    AlertState state = AlertState::Raised;
    /// Of its latest change, and of its first.
    Time time{};
    Time raised{};
    /// Why it has no data, or was cleared without evidence.
    std::string reason{};
    /// It is of a replay or a simulation.
    bool exercise = false;
    bool acknowledged = false;
    /// On the wall clock.
    Time shelvedUntil{};

    /// Where it passed when it was last raised. A stale source has no such place.
    struct Extent {
        float peak = 0;
        Point peakLonLat;
        double areaKm2 = 0;
        /// In lon/lat, running east past 180° if need be.
        Box bounds;
    };
    std::optional<Extent> extent{};
    std::string unit{};

    /// An operator has yet to see it, or it is still up.
    [[nodiscard]] bool isListed() const { return state != AlertState::Cleared || !acknowledged; }
};

/// What one rule has to remember from frame to frame.
struct Evidence {
    /// An alert that is up or, without an id, one that has yet to last long enough.
    struct Case {
        AlertId id = AlertId::None;
        std::string zone{};
        AlertState state = AlertState::Raised;
        Time since{};
        // Cells are places in the grid, row by row, and in that order.
        /// Those that have passed, and have not been seen clear since.
        std::vector<std::uint32_t> passed{};
        /// Those of its regions at the clearing level.
        std::vector<std::uint32_t> footprint{};
        /// In lon/lat, those that passed on an earlier grid and are not on this one.
        Polyline beyond{};
        /// Stations that must report later than these times.
        std::map<std::string, Time> owed{};
    };

    Grid grid;
    /// The end of the latest frame that was whole.
    Time seenUntil = dawnOfTime;
    /// What had to go on holding in that frame.
    Condition holding;
    std::vector<Case> cases;
};

/// What the options and a project say of alerts.
struct AlertOptions {
    std::vector<Rule> rules{};
    double minAreaKm2 = 0;
    /// Live sources too are only for practice.
    bool exercise = false;
    std::string journal{};
    /// Webhooks, MQTT topics, and "cap:FOLDER".
    std::vector<std::string> targets{};
    friend bool operator==(const AlertOptions&, const AlertOptions&) = default;
};

} // namespace isofield
