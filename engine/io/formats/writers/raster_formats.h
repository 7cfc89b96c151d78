#pragma once

#include "engine/model/colour_map.h"
#include "engine/model/frame.h"

// Rasters as files. Both carry the window's times, and say if the frame is simulated.

namespace isofield {

[[nodiscard]] std::vector<std::pair<std::string, std::string>> metadataOf(const Frame& frame,
                                                                          const std::string& caution);

/// North-up Float32, with NaN for no data, and for a frame of colours three bands from 0 to 1. `wkt` is the grid's CRS.
/// It takes a few rows of memory. False if it fails, and the system then has the reason.
[[nodiscard]] bool writeGeoTiff(const std::string& path, const Frame& frame, bool onlyPassing, const std::string& wkt,
                                const std::string& caution = {});

[[nodiscard]] std::string encodePng(const Frame& frame, std::span<const Colour> pixels);

} // namespace isofield
