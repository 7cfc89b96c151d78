#pragma once

#include "engine/base/errors.h"
#include "engine/io/formats/imagery/raster_band_ref.h"
#include "engine/model/read_options.h"

namespace isofield {

inline constexpr std::string_view satelliteDemo = "demo:satellite";

/// A SOURCE that gives images: PATH, PATH#BAND or PATH#BAND@LEVEL. The level "undated" discards the images' times.
struct ImageSource {
    explicit ImageSource(const std::string& text);

    /// The image files that the source names or holds now, in order of name. Files that are `known` are skipped
    /// unopened.
    [[nodiscard]] std::vector<std::string> files(const std::function<bool(const std::string&)>& known = {}) const;
    /// The bands of `file` that the source selects. Throws an Error, which is a UsageError if the file is sound but the
    /// selection is not.
    [[nodiscard]] std::vector<RasterBandRef> pick(const std::string& file, const ReadOptions& options) const;

    /// How well `band` matches a band's name: 2 for the whole name, 1 for one word of it, and otherwise 0.
    [[nodiscard]] int fitOf(const RasterBandRef& bandRef) const;

    std::string path;
    std::string band;
    std::string level;
};

/// Replaces all but letters and digits in `name` with underscores, none of them doubled or at an end.
[[nodiscard]] std::string wordsOf(const std::string& name);

/// Whether `source` is an image file, the satellite demo, or a folder with more images than tables. A folder that is
/// followed, or that a '#' selects from, always counts as an image source.
[[nodiscard]] bool isImageSource(const std::string& source, const ReadOptions& options);

} // namespace isofield
