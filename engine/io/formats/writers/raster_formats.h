#pragma once

#include "engine/model/colour_map.h"
#include "engine/model/raster_layer.h"

// The metadata that both GeoTIFF and PNG files carry: the window's times, and whether the layer is simulated.

namespace isofield {

[[nodiscard]] std::vector<std::pair<std::string, std::string>> metadataOf(const RasterLayer& layer,
                                                                          const std::string& caution);

/// Writes a north-up Float32 GeoTIFF with NaN for no data; a layer of colours gets three bands from 0 to 1. `wkt` is
/// the grid's CRS. Needs only a few rows of memory. Returns false on failure, and `systemReason` then says why.
[[nodiscard]] bool writeGeoTiff(const std::string& path, const RasterLayer& layer, bool onlyPassing,
                                const std::string& wkt, const std::string& caution = {});

[[nodiscard]] std::string encodePng(const RasterLayer& layer, std::span<const Colour> pixels);

} // namespace isofield
