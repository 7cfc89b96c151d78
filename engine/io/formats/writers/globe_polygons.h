#pragma once

#include "engine/geo/geometry.h"

namespace isofield {

/// The outer ring, anticlockwise, then the holes, clockwise. Each ring repeats its first point at its end.
using Polygon = std::vector<Polyline>;

/// Converts a polygon on the globe, in lon/lat with short edges, to the form of RFC 7946: split where it crosses 180°,
/// and closed along the edge of the map where it holds a pole. Any other polygon comes back unchanged.
///
/// Set `frayed` if the edges may be long or out of place, as near the rim of a projection, to have the polygon made
/// valid. Only the first `vastRings` rings may enclose so much of the globe that their inside is the map's outside.
[[nodiscard]] std::vector<Polygon> cutAtAntimeridian(Polygon polygon, bool frayed, std::size_t vastRings);

} // namespace isofield
