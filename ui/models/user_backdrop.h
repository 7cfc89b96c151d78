#pragma once

#include "engine/model/frame.h"

namespace isofield {

/// A file of the user's that is drawn with the map, and changes no result.
struct UserBackdrop {
    /// A vector file gives its lines, the edges of its polygons, and its points with their names. Throws an Error.
    [[nodiscard]] static UserBackdrop read(const std::string& path);

    /// In lon/lat.
    std::vector<Polyline> lines;
    std::vector<Town> places;
    /// Of a raster file, in colours; else null.
    FramePtr picture;
};

} // namespace isofield
