#pragma once

#include "engine/alerts/rule_frame.h"

namespace isofield {

/// What the sightings of a frame depend on, besides the frame.
struct SightingContext {
    /// Whether a reading that passes was in no earlier window.
    std::function<bool(const Reading&)> isNew;
    /// The user has chosen the layer's extent, and so does not watch beyond it.
    bool isExtentChosen = false;
    /// From the readings' plane to the layer's; null if they are the same.
    const Projection* toLayer = nullptr;
};

/// Fills the frame's sightings from its fields, in an order that does not depend on that of the readings.
void findSightings(RuleFrame& view, const SightingContext& context);

/// The exceedance that a sighting leaves.
[[nodiscard]] Exceedance exceedanceOf(const Sighting& sighting, const SensorWindow& field);

} // namespace isofield
