#pragma once

#include "engine/model/alert.h"
#include "engine/model/station_registry.h"

// What rules and deliveries remember from frame to frame, and a journal from run to run.
namespace isofield {

/// A place whose latest reading holds an alert open. Only a later measurement of that place ends it.
struct Exceedance {
    /// The sensor's name; empty if it has none.
    std::string sensor;
    /// The label of the field that the reading went into, as in `FieldInputs`.
    std::string field;
    Mobility mobility = Mobility::Fixed;
    /// On `RuleState::plane`. Where it is not finite, any later reading of the sensor measures it again.
    Point position;
    Time time;
    float value = 0;
    /// The reading is no hazard by itself, but went into cells that passed. Any later value of its place ends it.
    bool isIndirect = false;
    /// A fixed station gave this position, far from its own.
    bool isDoubtful = false;
    /// Only a preview has put it into its incident, so the next frame decides anew where it belongs.
    bool isProvisional = false;
    /// The station has come back soon after it had cleared.
    bool hasRelapsed = false;
    /// Set once the place has been measured clear: when it will have stayed so for long enough.
    std::optional<Time> endsAt{};
};

/// The hazard behind one open alert or, without an id, one that has not yet lasted for its rule's hold time.
struct Incident {
    AlertId id = AlertId::None;
    std::string zone{};
    AlertState state = AlertState::Raised;
    /// Until an alert is raised, the latest unbroken span in which the hazard was seen to pass.
    Time since = dawnOfTime;
    Time until = dawnOfTime;
    std::vector<Exceedance> exceedances{};

    // Cells are given as indices into the grid, row by row, in rising order.
    /// The cells that have passed and have not been seen clear since, where no reading answers for them.
    std::vector<std::uint32_t> passed{};
    /// The cells of the incident's regions at the clearing level.
    std::vector<std::uint32_t> footprint{};
    /// The lon/lat of the cells that passed on an earlier grid and lie outside the present one.
    Polyline beyond{};

    /// The peak and the area of the latest message, and the area in the latest whole frame.
    float toldPeak = NAN;
    double toldAreaKm2 = 0;
    double areaKm2 = 0;
    /// The value of the level that the latest message named, if it named one.
    std::optional<float> level{};
    /// 1 once the incident has fallen from a level, and 2 once it has climbed again.
    int swings = 0;
    /// Since when the incident has been below `level`, and since when all of it has been at the clearing level.
    std::optional<Time> lowerSince{};
    std::optional<Time> clearSince{};
    /// A preview has shown the incident to pass at this time, so no earlier window clears it.
    Time previewedAt = dawnOfTime;
};

/// What one rule has to remember.
struct RuleState {
    Grid grid;
    /// The CRS of the exceedances' positions.
    Crs plane;
    /// The end of the latest frame that was not a preview.
    Time seenUntil = dawnOfTime;
    /// The conditions that raised alerts, and that kept them open, in the frame at `seenUntil`.
    Condition raising;
    Condition holding;
    /// Those with an alert are in the order of their ids.
    std::vector<Incident> incidents;
    /// For each station that has lately cleared, the time until which passing again is a relapse.
    std::map<std::string, Time> relapseUntil;
};

/// What identifies a message to those who get it.
struct MessageStamp {
    std::string id;
    std::string sender;
    Time sent;
};

/// An alert, with what later messages about it must refer to.
struct AlertRecord {
    Alert alert;
    std::optional<MessageStamp> lastMessage{};
    /// What first raised the alert: a sensor's name, or a position. Two monitors of one feed give the same.
    std::string origin{};
    /// The sets of labels, as JSON, under which Alertmanager knows the alert and those that have merged into it.
    std::vector<std::string> labelSets{};
};

} // namespace isofield
