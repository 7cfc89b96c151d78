#pragma once

#include "engine/alerts/exceedances.h"
#include "engine/alerts/zones.h"

namespace isofield {

/// All that one frame shows of one hazard, with the incidents that it goes on from.
struct Hazard {
    /// The cells at the clearing level.
    CellList cells{};
    /// Places among the frame's sightings, and among the rule's incidents, in rising order.
    std::vector<std::size_t> sightings{};
    std::vector<std::size_t> incidents{};
    std::string zone{};
};

/// The findings of each of a rule's incidents.
using Reviews = std::vector<ExceedanceReview::Findings>;

/// Joins regions, sightings and incidents into hazards, the largest first. Each belongs to exactly one. These join:
/// - a region and the sightings in it or, if there are none, the nearest one, which causes it;
/// - an incident, the regions that overlap it, and the sightings of its own places;
/// - a sighting that the map does not show, and others in the cells round it;
/// - a moving sensor's sighting or one off the map, and others within about a radius.
[[nodiscard]] std::vector<Hazard> hazardsOf(const RuleFrame& view, const std::vector<Incident>& incidents,
                                            const Reviews& reviews);

/// A hazard for each zone, and for each incident whose zone is gone.
[[nodiscard]] std::vector<Hazard> hazardsOf(const RuleFrame& view, const std::vector<Incident>& incidents,
                                            const ZoneMap& zones);

} // namespace isofield
