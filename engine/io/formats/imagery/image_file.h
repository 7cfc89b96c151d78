#pragma once

#include "engine/io/formats/imagery/raster_band_ref.h"
#include "engine/model/read_options.h"

namespace isofield {

/// Whether it is a raster, or by its name or first bytes was meant to be one. Tables and vector files are not.
[[nodiscard]] bool isImageFile(const std::string& path);

/// The bands of a file. Of a file with variables, they are those of `variable` if it has that, and else of the one that
/// it is about. Throws an Error, which lists the variables if none can be chosen.
[[nodiscard]] std::vector<RasterBandRef> platesIn(const std::string& path, const std::string& variable,
                                                  const ReadOptions& options);

/// Throws IoError.
[[nodiscard]] std::vector<std::string> variablesIn(const std::string& path);

/// Whether a file has parts that were never written, as a sparse one or one that is still being filled has.
[[nodiscard]] bool hasHoles(const RasterBandRef& bandRef);

} // namespace isofield
