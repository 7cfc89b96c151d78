#pragma once

#include "engine/model/frame.h"

#include <filesystem>

namespace isofield {

/// Writes the raster `field` and the features `regions` of a frame that has outlines. The file appears whole or not at
/// all. Throws UsageError for a frame of colours, or IoError.
void writeGeoPackage(const std::filesystem::path& path, const Frame& frame, const std::string& caution = {});

} // namespace isofield
