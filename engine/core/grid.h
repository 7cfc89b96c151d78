#pragma once

#include "engine/core/crs.h"
#include "engine/core/geometry.h"

#include <cstddef>

namespace isofield {

/// Row 0 is the northern one.
struct Cell {
    int column = 0;
    int row = 0;
    friend bool operator==(Cell, Cell) = default;
};

/// The cells from (left, top) up to but without (right, bottom).
struct CellBox {
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;

    [[nodiscard]] int width() const { return right - left; }
    [[nodiscard]] int height() const { return bottom - top; }
    /// The square of side `side` at (column, row), cut to this box.
    [[nodiscard]] CellBox square(int column, int row, int side) const {
        return {column, row, std::min(column + side, right), std::min(row + side, bottom)};
    }
};

/// North-up square cells on a projected plane. Lengths are in the units of the CRS unless their name says otherwise.
struct Grid {
    /// Beyond this, float32 would lose more than 1/2000 of a cell from a position.
    static constexpr int longestSide = 8192;

    Crs crs;
    double west = 0;
    double north = 0;
    double cell = 1;
    int columns = 0;
    int rows = 0;

    /// Starts at the north-west corner of `extent` and covers all of it. Throws UsageError beyond `longestSide`.
    [[nodiscard]] static Grid covering(const Crs& crs, const Box& extent, double cell);

    [[nodiscard]] double cellMetres() const { return cell * crs.metresPerUnit(); }
    [[nodiscard]] std::size_t cellCount() const { return std::size_t(columns) * std::size_t(rows); }
    [[nodiscard]] CellBox cells() const { return {0, 0, columns, rows}; }
    [[nodiscard]] Box extent() const { return {west, north - rows * cell, west + columns * cell, north}; }
    /// Takes cells from the north-west corner.
    [[nodiscard]] Point pointAt(double column, double row) const { return {west + column * cell, north - row * cell}; }
    [[nodiscard]] Point centreOf(Cell which) const { return pointAt(which.column + 0.5, which.row + 0.5); }
    [[nodiscard]] std::optional<Cell> cellAt(Point point) const;
    friend bool operator==(const Grid&, const Grid&) = default;
};

} // namespace isofield
