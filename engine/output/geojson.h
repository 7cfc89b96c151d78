#pragma once

#include "engine/core/frame.h"
#include "engine/core/ground.h"

namespace isofield {

/// The regions of a frame that has outlines, as an RFC 7946 feature collection.
[[nodiscard]] std::string regionsGeoJson(const Frame& frame, const Ground& ground);

/// A GeoJSON geometry, from its outline.
[[nodiscard]] std::string geometryOf(const Region& region, const Ground& ground);
/// "[lon,lat]".
[[nodiscard]] std::string coordinatesOf(Point point);

} // namespace isofield
