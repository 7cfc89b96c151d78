#pragma once

#include "engine/geo/raster.h"

namespace isofield {

/// Reads an image file for display as a backdrop: its colours, or its first band in stretched greys. Values are colours
/// as in `Frame::isColour`. A large image is thinned to 4,096 cells a side. Throws an Error.
[[nodiscard]] Raster readPicture(const std::string& path);

} // namespace isofield
