#pragma once

#include <string_view>

namespace isofield {

inline constexpr int waysToRead = 8;

/// Reads any bytes as a file, a stream, a message, events for the clock, a query, a URL, a described netCDF file or a
/// described raster, as the first byte says; the second picks options. Throws std::logic_error where a promise is
/// broken.
void readAnyBytes(std::string_view bytes);

} // namespace isofield
