#pragma once

#include "engine/model/frame.h"
#include "engine/operators/window/window.h"

namespace isofield {

/// ST-IDW by looking at every reading for every cell: the plain twin of the index and the kernels. It shares no code
/// with them. It rounds distances as they promise to, so that both see the same ties, and sums in double precision.
[[nodiscard]] Raster bruteForceField(const Window& window, const Grid& grid, const IdwMethod& method);

/// Describes the first cell that differs by more than `tolerance` times its value; empty if there is none.
[[nodiscard]] std::string firstDifference(const Raster& got, const Raster& wanted, double tolerance = 0);

} // namespace isofield
