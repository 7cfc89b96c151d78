#pragma once

#include "engine/core/raster.h"

#include <vector>

namespace isofield {

/// Set cells side by side in one row, from `left` up to but without `right`.
struct CellRun {
    int row = 0;
    int left = 0;
    int right = 0;
    std::size_t region = 0;
};

/// The 4-connected regions of a mask, numbered from 0 by their first cell in row order.
struct Labelling {
    /// In row order.
    std::vector<CellRun> runs;
    std::size_t regions = 0;
};

[[nodiscard]] Labelling labelRegions(const CellMask& mask, const Grid& grid);

} // namespace isofield
