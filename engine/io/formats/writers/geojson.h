#pragma once

#include "engine/geo/ground.h"
#include "engine/model/frame.h"

namespace isofield {

/// The regions of a frame that has outlines, as an RFC 7946 feature collection. A caution goes to each of them, and to
/// the collection, which may have none.
[[nodiscard]] std::string regionsGeoJson(const Frame& frame, const Ground& ground, const std::string& caution = {});

/// A GeoJSON geometry, from its outline.
[[nodiscard]] std::string geometryOf(const Region& region, const Ground& ground);
/// "[lon,lat]".
[[nodiscard]] std::string coordinatesOf(Point point);

} // namespace isofield
