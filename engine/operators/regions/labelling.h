#pragma once

#include "engine/geo/raster.h"

#include <vector>

namespace isofield {

/// Set cells side by side in one row, from `left` up to but without `right`.
struct CellRun {
    int row = 0;
    int left = 0;
    int right = 0;
    std::size_t region = 0;
};

/// The 4-connected regions of a mask, numbered from 0 by their first cell in row order. On a grid that goes round the
/// globe, they join across its seam.
struct Labelling {
    /// In row order.
    std::vector<CellRun> runs;
    std::size_t regions = 0;
};

[[nodiscard]] Labelling labelRegions(const CellMask& mask, const Grid& grid);

[[nodiscard]] inline bool isBefore(const CellRun& a, const CellRun& b) {
    return a.row != b.row ? a.row < b.row : a.left < b.left;
}

// These functions take runs in row order that do not overlap.

/// The first that holds the cell or comes after it.
[[nodiscard]] std::vector<CellRun>::const_iterator firstRunFrom(const std::vector<CellRun>& runs, Cell cell);
/// Null if none does.
[[nodiscard]] const CellRun* runHolding(const std::vector<CellRun>& runs, Cell cell);

} // namespace isofield
