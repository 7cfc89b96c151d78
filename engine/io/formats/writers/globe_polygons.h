#pragma once

#include "engine/geo/geometry.h"

namespace isofield {

/// The outer ring, anticlockwise, then the holes, clockwise. Each ring repeats its first point at its end.
using Polygon = std::vector<Polyline>;

/// Takes a polygon on the globe, in lon/lat with short edges, and gives it as RFC 7946 wants it: cut where it crosses
/// 180°, and closed along the edge of the map where it holds a pole. One that does neither comes back as it is.
///
/// `frayed` says that its edges may be long or out of place, as near the rim of a projection, and has it made valid.
/// Only the first `vastRings` rings may enclose so much of the globe that their inside is the map's outside.
[[nodiscard]] std::vector<Polygon> cutAtAntimeridian(Polygon polygon, bool frayed, std::size_t vastRings);

} // namespace isofield
