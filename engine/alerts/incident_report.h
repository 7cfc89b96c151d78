#pragma once

#include "engine/alerts/rule_frame.h"

namespace isofield {

/// What one frame shows of a hazard.
struct HazardState {
    /// The cells that pass or, if none does, those that are not yet back to the clearing level.
    CellList cells{};
    bool cellsPass = false;
    /// The sightings whose own readings are part of the hazard.
    std::vector<std::size_t> sightings{};
};

/// The sighting with the worst reading, if the hazard has any.
[[nodiscard]] const Sighting* worstOf(const HazardState& hazard, const RuleFrame& view);

/// Sets an alert's extent and the time of its peak as `since`, and its sensor, place and doubt if the peak is a
/// reading. The hazard must have cells or sightings.
void measure(Alert& alert, const HazardState& hazard, const RuleFrame& view);

/// A few closed rings in lon/lat that cover the hazard's cells, and its readings beyond them.
[[nodiscard]] std::vector<Polyline> outlineOf(const HazardState& hazard, const RuleFrame& view);

/// What must be measured again before an incident can clear; empty if nothing must.
[[nodiscard]] std::string whatIsLacking(const Incident& incident, const RuleFrame& view);

} // namespace isofield
