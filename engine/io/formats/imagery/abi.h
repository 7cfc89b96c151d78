#pragma once

#include "engine/geo/gdal_thread.h"
#include "engine/io/formats/imagery/raster_band_ref.h"

namespace isofield {

// What is particular to the netCDF files of the GOES-R imager, ABI. These are for GDAL's thread.

[[nodiscard]] bool isAbi(GDALDataset& dataset);

/// The variable that such a file is about, or null.
[[nodiscard]] const char* mainAbiVariable(const std::vector<std::string>& variables);

/// Names the plate's band and scanner, and makes a radiance a reflectance or a brightness temperature. Throws IoError.
void describeAbi(GDALDataset& dataset, RasterBandRef& bandRef);

} // namespace isofield
