#pragma once

#include <string_view>

namespace isofield {

inline constexpr int waysToRead = 6;

/// Reads any bytes as a file, a stream, a message, events for the clock, a query or a URL, as the first byte says; the
/// second picks options. Throws std::logic_error where a promise is broken.
void readAnyBytes(std::string_view bytes);

} // namespace isofield
