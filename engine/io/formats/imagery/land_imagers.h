#pragma once

#include "engine/geo/gdal_thread.h"
#include "engine/io/formats/imagery/raster_band_ref.h"

class GDALRasterBand;

// What Landsat's and Sentinel-2's files leave unsaid in GDAL's terms.
namespace isofield {

/// Turns a band's counts into reflectance or kelvins, unless it has a scale already. Call it on the GDAL thread.
void scaleCounts(GDALDataset& dataset, GDALRasterBand& band, RasterBandRef& bandRef);

/// The role of a Landsat band, such as "red", which only the file's name reveals. Empty for other files.
[[nodiscard]] std::string landsatRoleOf(const std::string& name);

} // namespace isofield
