#pragma once

#include "engine/geo/ground.h"
#include "engine/geo/raster.h"
#include "engine/model/alert.h"
#include "engine/operators/regions/labelling.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace isofield {

/// Cells by their places in row order, ascending and each once.
using CellList = std::vector<std::uint32_t>;

[[nodiscard]] inline std::uint32_t indexOf(Cell cell, const Grid& grid) {
    return std::uint32_t(cell.row) * std::uint32_t(grid.columns) + std::uint32_t(cell.column);
}

[[nodiscard]] inline Cell cellOf(std::uint32_t index, const Grid& grid) {
    return {int(index % std::uint32_t(grid.columns)), int(index / std::uint32_t(grid.columns))};
}

inline void tidy(CellList& cells) {
    std::sort(cells.begin(), cells.end());
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
}

inline void unite(CellList& cells, const CellList& more) {
    CellList all;
    std::set_union(cells.begin(), cells.end(), more.begin(), more.end(), std::back_inserter(all));
    cells = std::move(all);
}

/// Returns the cells of the list that are set in the mask.
[[nodiscard]] CellList among(const CellList& cells, const CellMask& mask, const Grid& grid);

/// The cells as runs, each with the region 0.
[[nodiscard]] std::vector<CellRun> runsOf(const CellList& cells, const Grid& grid);

/// Visits each run of a labelling that holds any of the cells.
template <class Visit>
void forEachRunMeeting(const CellList& cells, const Grid& grid, const Labelling& labelling, Visit visit) {
    for (const CellRun& own : runsOf(cells, grid))
        for (auto run = firstRunFrom(labelling.runs, {own.left, own.row});
             run != labelling.runs.end() && run->row == own.row && run->left < own.right; ++run)
            visit(*run, own);
}

[[nodiscard]] CellBox boundsOf(const CellList& cells, const Grid& grid);

/// Whether the centre of any of the cells lies within `reach` of `place`. Both are in cells.
[[nodiscard]] bool isNear(const CellList& cells, const Grid& grid, Point place, double reach);

/// There must be some cells, and all must have values.
[[nodiscard]] Alert::Extent extentOf(const CellList& cells, const Raster& field, const Ground& ground, bool seeksLows);

} // namespace isofield
