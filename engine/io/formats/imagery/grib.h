#pragma once

#include "engine/geo/gdal_thread.h"
#include "engine/io/formats/imagery/raster_band_ref.h"

class GDALRasterBand;

// The messages of a GRIB file, which GDAL gives as bands. Call these functions on the GDAL thread.
namespace isofield {

/// Sets a message's name, level, unit and time, and its number in an ensemble.
void describeMessage(GDALRasterBand& band, RasterBandRef& bandRef);

/// Takes all of a file's messages. Mends what GDAL has misnamed, brings temperatures to °C, and keeps the latest run's
/// forecast for each time.
void settleMessages(GDALDataset& dataset, std::vector<RasterBandRef>& bandRefs);

} // namespace isofield
