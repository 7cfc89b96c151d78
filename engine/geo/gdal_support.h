#pragma once

#include <string>

namespace isofield {

/// Call before any use of GDAL. It keeps GDAL's own messages off stderr, and PROJ off the network.
void initGdal();
/// Also registers the file formats, which takes some milliseconds.
void initGdalFormats();
/// What GDAL says of this thread's latest failure.
[[nodiscard]] std::string gdalReason();

} // namespace isofield
