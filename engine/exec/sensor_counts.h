#pragma once

#include "engine/model/frame.h"
#include "engine/operators/window/window.h"
#include "engine/sources/feed.h"

namespace isofield {

/// Returns the readings that pass, lie beyond `box`, and are their sensor's latest at their place.
[[nodiscard]] std::vector<Reading> latestPassingOutside(const Window& window, const Box& box,
                                                        const Condition& condition);

/// Counts the readings' distinct ids; each reading without an id counts as one.
[[nodiscard]] std::size_t countSensors(const std::vector<Reading>& readings);

/// Puts into the frame the feed's stations that have no reading in the window. Makes `toPlane` on first use.
void findSilentStations(const Feed& feed, const Window& window, std::optional<Projection>& toPlane, Frame& frame);

} // namespace isofield
