#pragma once

#include "engine/geo/raster.h"
#include "engine/model/method.h"

namespace isofield {

/// What became of a tile, from the previous window's cells and this window's seeds.
enum class TileClass : std::uint8_t {
    /// No cell of it was interpolated, and it has no seed.
    NoData,
    /// No cell passed, and it has no seed.
    Exterior,
    /// No cell passed, but it has a seed: it is expanded.
    ExteriorExpand,
    /// Some cells passed, and it has no seed: it is interpolated.
    Boundary,
    /// Some cells passed, and it has a seed: it is expanded.
    BoundaryExpand,
    /// All its cells passed: it is interpolated.
    Interior,
};

/// Square tiles, counted from the grid's north-west corner.
struct Tiling {
    Tiling() = default;
    Tiling(const Grid& grid, int tileSide)
        : side{tileSide}, columns{(grid.columns + side - 1) / side}, rows{(grid.rows + side - 1) / side},
          classes(std::size_t(columns) * std::size_t(rows)) {}

    [[nodiscard]] std::size_t holding(Cell cell) const {
        return std::size_t(cell.row / side) * std::size_t(columns) + std::size_t(cell.column / side);
    }

    int side = 0;
    int columns = 0;
    int rows = 0;
    /// Row by row.
    std::vector<TileClass> classes;
};

/// How a predicate algorithm went about one window.
struct Trace {
    Algorithm algorithm = Algorithm::Auto;
    /// Indexing and the algorithm, without the work of checking it.
    double ms = 0;
    /// The cells that hold a passing reading.
    CellMask seeds;
    /// The cells whose values it asked for.
    CellMask interpolated;
    std::size_t interpolatedCells = 0;
    /// Those cells in the order in which it did, if the plan needs that.
    std::vector<Cell> order;
    /// Empty for an algorithm without tiles.
    Tiling tiles;

    /// The cells that pass but that it did not find, and the regions of which it found no cell.
    CellMask missed;
    std::size_t missedCells = 0;
    std::size_t missedRegions = 0;
};

} // namespace isofield
