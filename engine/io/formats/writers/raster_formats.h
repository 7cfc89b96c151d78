#pragma once

#include "engine/model/colour_map.h"
#include "engine/model/raster_layer.h"

// Rasters as files. Both carry the window's times, and say if the layer is simulated.

namespace isofield {

[[nodiscard]] std::vector<std::pair<std::string, std::string>> metadataOf(const RasterLayer& layer,
                                                                          const std::string& caution);

/// North-up Float32, with NaN for no data, and for a layer of colours three bands from 0 to 1. `wkt` is the grid's CRS.
/// Writing takes a few rows of memory. False if it fails, and the system then has the reason.
[[nodiscard]] bool writeGeoTiff(const std::string& path, const RasterLayer& layer, bool onlyPassing,
                                const std::string& wkt, const std::string& caution = {});

[[nodiscard]] std::string encodePng(const RasterLayer& layer, std::span<const Colour> pixels);

} // namespace isofield
