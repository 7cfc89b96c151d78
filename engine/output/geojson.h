#pragma once

#include "engine/core/frame.h"
#include "engine/core/ground.h"

namespace isofield {

/// The regions of a frame that has outlines, as an RFC 7946 feature collection.
[[nodiscard]] std::string regionsGeoJson(const Frame& frame, const Ground& ground);

} // namespace isofield
