#pragma once

#include "engine/core/frame.h"
#include "engine/feeds/feed.h"
#include "engine/window/window.h"

namespace isofield {

[[nodiscard]] std::vector<Reading> readingsIn(const Window& window);
[[nodiscard]] std::vector<Reading> readingsOutside(const Window& window, const Box& box);

/// Their distinct ids; each reading without an id counts as one.
[[nodiscard]] std::size_t countSensors(const std::vector<Reading>& readings);

/// Puts into the frame the feed's stations that have no reading in the window. It makes `toPlane` if it needs it.
void findSilentStations(const Feed& feed, const Window& window, std::optional<Projection>& toPlane, Frame& frame);

} // namespace isofield
