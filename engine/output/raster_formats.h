#pragma once

#include "engine/carto/colour_map.h"
#include "engine/core/frame.h"

// Rasters as the bytes of a file. Both carry the window's times, and say if the frame is simulated.
namespace isofield {

/// North-up Float32, with NaN for no data. `cells` lie on the frame's grid, whose CRS is `wkt`.
[[nodiscard]] std::string encodeGeoTiff(const Frame& frame, std::span<const float> cells, const std::string& wkt);

[[nodiscard]] std::string encodePng(const Frame& frame, std::span<const Colour> pixels);

} // namespace isofield
