#pragma once

#include <string>

namespace isofield {

/// Initialises GDAL, keeping its messages off stderr and PROJ off the network. Call it before any use of GDAL.
void initGdal();
/// Calls `initGdal` and registers the file formats, which takes some milliseconds.
void initGdalFormats();
/// GDAL's message for this thread's latest failure.
[[nodiscard]] std::string gdalReason();

} // namespace isofield
