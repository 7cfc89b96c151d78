#pragma once

#include "engine/geo/geometry.h"

namespace isofield {

/// Closed rings with up to `mostPoints` corners in all, which cover the given rings as closely as that allows. Rings
/// that lie close together become one. The simplification starts at a tolerance of a tenth of a unit.
[[nodiscard]] std::vector<Polyline> simpleCoverOf(const std::vector<Polyline>& rings, std::size_t mostPoints);

} // namespace isofield
