#pragma once

#include "engine/base/errors.h"
#include "engine/io/formats/imagery/raster_band_ref.h"
#include "engine/model/read_options.h"

namespace isofield {

inline constexpr std::string_view satelliteDemo = "demo:satellite";

/// A SOURCE that gives images: PATH, PATH#BAND or PATH#BAND@LEVEL. The level "undated" takes away the time.
struct ImageSource {
    explicit ImageSource(const std::string& text);

    /// The image files that it is or holds now, in order of name. Those that are `known` are left out unopened.
    [[nodiscard]] std::vector<std::string> files(const std::function<bool(const std::string&)>& known = {}) const;
    /// Those of a file's bands that it picks. Throws an Error, which is a UsageError where the file is sound but the
    /// choice is not.
    [[nodiscard]] std::vector<RasterBandRef> pick(const std::string& file, const ReadOptions& options) const;

    /// 2 if the band is its very name, 1 if that is a word of its name, and else 0.
    [[nodiscard]] int fitOf(const RasterBandRef& bandRef) const;

    std::string path;
    std::string band;
    std::string level;
};

/// With underscores for all but letters and digits, and none doubled or at an end.
[[nodiscard]] std::string wordsOf(const std::string& name);

/// An image file, the satellite demo, or a folder with more images than tables. A folder that is followed, or that a
/// '#' picks from, is always one.
[[nodiscard]] bool isImageSource(const std::string& source, const ReadOptions& options);

} // namespace isofield
