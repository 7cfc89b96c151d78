#pragma once

#include "engine/model/colour_map.h"
#include "engine/model/colour_scale.h"
#include "engine/model/frame.h"

namespace isofield {

/// A frame as one pixel for each cell, row by row. No data is a see-through hatch, cells on the edge of a region are
/// white (dashed where observation ends), and a simulated frame says so in its corner.
[[nodiscard]] std::vector<Colour> pictureOf(const Frame& frame, const ColourScale& scale, const ColourMap& map);

} // namespace isofield
