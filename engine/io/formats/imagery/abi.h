#pragma once

#include "engine/geo/gdal_thread.h"
#include "engine/io/formats/imagery/raster_band_ref.h"

namespace isofield {

// Support for the netCDF files of ABI, the GOES-R imager. Call these functions on the GDAL thread.

[[nodiscard]] bool isAbi(GDALDataset& dataset);

/// The main data variable among those of an ABI file, or null.
[[nodiscard]] const char* mainAbiVariable(const std::vector<std::string>& variables);

/// Sets the band's name and scanner, and calibrates radiance to reflectance or brightness temperature. Throws IoError.
void describeAbi(GDALDataset& dataset, RasterBandRef& bandRef);

} // namespace isofield
