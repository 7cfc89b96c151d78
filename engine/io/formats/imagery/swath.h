#pragma once

#include "engine/geo/gdal_thread.h"
#include "engine/io/formats/imagery/raster_band_ref.h"

// Images that arrays of longitude and latitude place. Call these functions on the GDAL thread. They throw IoError.
namespace isofield {

/// Sets how a swath is warped, and leaves any other image alone. Each of its cells then holds the centre of a new one,
/// unless that takes over 8 million cells and three times its own. A swath across 180° runs east past 180.
void placeSwath(GDALDataset& dataset, RasterBandRef& bandRef);

/// A view of `dataset` with the band's `swathLongitudes`. Beside a leap from 180 to -180, GDAL would lose cells.
[[nodiscard]] Dataset withLongitudes(GDALDataset& dataset, const RasterBandRef& bandRef);

} // namespace isofield
