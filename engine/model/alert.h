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

/// A value that means something to people. Maps draw a line round the cells above it, and alerts climb and fall
/// through it.
struct Level {
    std::string name;
    float value = 0;
    /// The severity of an alert at this level; by default, its rule's.
    std::optional<Severity> severity{};
    friend bool operator==(const Level&, const Level&) = default;
};

/// A rule that says when to raise alerts, and when to clear them.
struct Rule {
    std::string name;
    Severity severity = Severity::Severe;
    /// The selected column that the rule watches; empty for the first suitable one.
    std::string layer{};
    /// The condition that raises an alert. If it is not set, the layer's own predicate is used, or else the lowest
    /// level.
    Condition condition{};
    /// The value at which an alert clears; by default, the threshold.
    std::optional<float> clear{};
    Duration hold{};
    /// A file of named polygons, each of which alerts by itself. Without zones, each incident does.
    std::string zones{};
    /// Zones drawn on the map, of one ring each, in addition to those of the file.
    std::vector<Zone> drawn{};
    /// How long all must stay clear before an alert clears. By default, only stations that keep coming back wait.
    std::optional<Duration> settle{};
    /// From the lowest value.
    std::vector<Level> levels{};
    /// The unit that the levels are in, if they are a preset's.
    std::string levelsUnit{};

    [[nodiscard]] bool hasZones() const { return !zones.empty() || !drawn.empty(); }
    friend bool operator==(const Rule&, const Rule&) = default;
};

enum class AlertState { Raised, NoData, Cleared, Merged };
inline constexpr std::array alertStateNames{"raised", "no-data", "cleared", "merged"};

/// Why an alert that was raised already is told again. `Current` says that an alert from a backlog still stands.
enum class AlertChange { None, Worsened, Eased, Current };
inline constexpr std::array alertChangeNames{"", "worsened", "eased", "current"};

/// An alert's id, counted from 1 within a journal.
enum class AlertId : std::int64_t { None = 0 };

/// The present state of an alert.
struct Alert {
    AlertId id = AlertId::None;
    std::string rule{};
    /// The zone's name or, for a system alert, the source, file or target that it is about. Otherwise empty.
    std::string zone{};
    Severity severity = Severity::Severe;
    AlertState state = AlertState::Raised;
    /// When the alert last changed, and when it was first raised.
    Time time{};
    Time raised{};
    /// Why the alert has no data, or was cleared without evidence. For a system alert, what is wrong.
    std::string reason{};
    /// The alert comes from a replay or a simulation.
    bool exercise = false;
    bool acknowledged = false;
    /// When shelving ends, by the wall clock.
    Time shelvedUntil{};

    /// The hazard as it was last seen. A system alert has no extent.
    struct Extent {
        float peak = 0;
        /// Not finite for a reading that has no place on the map's plane.
        Point peakLonLat;
        double areaKm2 = 0;
        /// The bounds in lon/lat, running east past 180° if need be.
        Box bounds;
    };
    std::optional<Extent> extent{};
    std::string unit{};

    AlertChange change = AlertChange::None;
    /// The alert that a merged one goes on as.
    AlertId into = AlertId::None;
    /// What the values measure; empty if that is not known.
    std::string quantity{};
    /// The threshold that is passed, which is that of `level` if there is one.
    Condition condition{};
    std::string level{};
    /// Since when the alert has been at its level, or above it.
    Time since{};
    /// The id of the sensor whose reading is the peak; empty for a cell.
    std::string sensor{};
    /// Where the peak lies, in words.
    std::string place{};
    /// Why the peak's position may be wrong.
    std::string doubt{};
    /// All is back to the clearing level, and must stay there for a while. The extent is that of the last passing.
    bool settling = false;
    /// The alert comes from a live feed's backlog, and says nothing of the present.
    bool past = false;
    /// One sentence that says what has happened.
    std::string text{};
    /// Closed rings in lon/lat that cover the hazard as it was last told. Empty unless a target needs them.
    std::vector<Polyline> outline{};
    /// Who last acknowledged, shelved or closed the alert, and their note.
    std::string handledBy{};
    std::string note{};

    [[nodiscard]] bool isOpen() const { return state == AlertState::Raised || state == AlertState::NoData; }
    /// Whether the alert is still open, or has cleared and an operator has yet to acknowledge it.
    [[nodiscard]] bool isListed() const { return isOpen() || (state == AlertState::Cleared && !acknowledged); }
};

/// Orders alerts from the worst: open ones first, then by severity, and then by how far the peak is beyond its
/// threshold.
[[nodiscard]] bool isWorse(const Alert& a, const Alert& b);

/// The name of an operator who acts on an alert, and why they do. The journal keeps both.
struct OperatorNote {
    std::string name;
    std::string note{};
};

/// The alert settings of the options and a project.
struct AlertOptions {
    std::vector<Rule> rules{};
    double minAreaKm2 = 0;
    /// Marks the alerts of live sources as exercises too.
    bool exercise = false;
    std::string journal{};
    /// Where alerts are sent: webhooks, MQTT topics, Alertmanagers, and "cap:FOLDER".
    std::vector<std::string> targets{};
    /// The installation's name in messages; empty for one that is made from the machine's identity.
    std::string sender{};
    /// A file of named points, by which alerts say where they are.
    std::string places{};
    friend bool operator==(const AlertOptions&, const AlertOptions&) = default;
};

} // namespace isofield
