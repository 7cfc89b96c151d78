#pragma once

#include "engine/core/gdal_thread.h"
#include "engine/imagery/plate.h"

namespace isofield {

// Both are for GDAL's thread, and throw an Error.

/// Sets the plate's grid, and how its rows relate to that. `given` is the CRS of a file that names none.
void placePlate(GDALDataset& dataset, const std::optional<Crs>& given, Plate& plate);

/// A view, by nearest cell, with NaN round the image.
[[nodiscard]] Dataset northUp(GDALDataset& dataset, const std::string& file);

} // namespace isofield
