#pragma once

#include "engine/geo/crs.h"
#include "engine/geo/geometry.h"

#include <cstddef>

namespace isofield {

/// The address of a cell in a grid. Row 0 is the northernmost.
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
    [[nodiscard]] bool empty() const { return right <= left || bottom <= top; }
    [[nodiscard]] std::size_t count() const { return empty() ? 0 : std::size_t(width()) * std::size_t(height()); }
    /// The smallest box that holds both this box and `other`.
    [[nodiscard]] CellBox with(const CellBox& other) const {
        if (empty() || other.empty())
            return empty() ? other : *this;
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }
    /// The intersection of this box and `other`. All empty results are equal.
    [[nodiscard]] CellBox within(const CellBox& other) const {
        const CellBox both{std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
                           std::min(bottom, other.bottom)};
        return both.empty() ? CellBox{} : both;
    }
    friend bool operator==(const CellBox&, const CellBox&) = default;
    /// The square of side `side` at (column, row), clipped to this box.
    [[nodiscard]] CellBox square(int column, int row, int side) const {
        return {column, row, std::min(column + side, right), std::min(row + side, bottom)};
    }
};

/// A north-up grid of cells. A sensor field's are square and on a projected plane; an image's need be neither. Lengths
/// are in the units of the CRS unless their name says otherwise.
struct Grid {
    /// The most cells along a side of a sensor field. Beyond it, float32 would lose over 1/2000 of a cell from a
    /// position.
    static constexpr int longestSide = 8192;
    /// The size limits of an image, or of the part of a transformed image that is computed.
    static constexpr int longestImageSide = 100'000;
    static constexpr std::size_t mostImageCells = 2'000'000'000;

    Crs crs;
    double west = 0;
    double north = 0;
    double cell = 1;
    int columns = 0;
    int rows = 0;
    /// A cell's height over its width.
    double aspect = 1;

    /// The grid that starts at the north-west corner of `extent` and covers it. Throws UsageError beyond `longestSide`.
    [[nodiscard]] static Grid covering(const Crs& crs, const Box& extent, double cell);

    /// A cell's width; in lon/lat, as on the equator.
    [[nodiscard]] double cellMetres() const { return cell * (crs.isProjected() ? crs.metresPerUnit() : 111'320); }
    [[nodiscard]] double cellHeight() const { return cell * aspect; }
    [[nodiscard]] std::size_t cellCount() const { return std::size_t(columns) * std::size_t(rows); }
    /// Whether the grid goes round the globe, so that its first and last columns are neighbours.
    [[nodiscard]] bool wraps() const { return !crs.isProjected() && columns * cell > 360 - cell / 2; }
    [[nodiscard]] CellBox cells() const { return {0, 0, columns, rows}; }
    [[nodiscard]] Box extent() const { return {west, north - rows * cellHeight(), west + columns * cell, north}; }
    /// The point on the plane at a position given in cells from the north-west corner.
    [[nodiscard]] Point pointAt(double column, double row) const {
        return {west + column * cell, north - row * cellHeight()};
    }
    [[nodiscard]] Point centreOf(Cell which) const { return pointAt(which.column + 0.5, which.row + 0.5); }
    /// The reverse of `pointAt`. A longitude counts at the turn of the globe that is nearest to the grid.
    [[nodiscard]] Point placeOf(Point point) const;
    [[nodiscard]] std::optional<Cell> cellAt(Point point) const;
    [[nodiscard]] Grid part(const CellBox& box) const;
    friend bool operator==(const Grid&, const Grid&) = default;
};

/// Throws UsageError, which names `place`, for more cells than an image may have.
void checkImageSize(const CellBox& box, const std::string& place);

} // namespace isofield
