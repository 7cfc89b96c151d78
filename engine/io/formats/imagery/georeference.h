#pragma once

#include "engine/geo/gdal_thread.h"
#include "engine/io/formats/imagery/raster_band_ref.h"

namespace isofield {

// Both are for GDAL's thread, and throw an Error.

/// Sets the plate's grid, and how its rows relate to that. `given` is the CRS of a file that names none.
void placePlate(GDALDataset& dataset, const std::optional<Crs>& given, RasterBandRef& bandRef);

/// A view, by nearest cell, with NaN round the image.
[[nodiscard]] Dataset northUp(GDALDataset& dataset, const std::string& file);

} // namespace isofield
