#pragma once

#include "engine/geo/raster.h"

namespace isofield {

/// An image file as it would be looked at, for a backdrop: its colours, or its first band in stretched greys. Values
/// are colours as in `Frame::isColour`. A large one is thinned to 4,096 cells a side. Throws an Error.
[[nodiscard]] Raster readPicture(const std::string& path);

} // namespace isofield
