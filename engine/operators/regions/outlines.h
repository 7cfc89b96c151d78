#pragma once

#include "engine/model/region.h"
#include "engine/operators/regions/labelling.h"

namespace isofield {

/// Sets the `outline` of each region. Rings follow cell edges and may touch each other at corners, but never
/// themselves, so each region is a valid polygon.
void traceOutlines(const Labelling& labelling, const Raster& field, std::span<Region> regions);

} // namespace isofield
