#include "engine/raster/clip.h"

#include "engine/core/errors.h"
#include "engine/core/row_program.h"

namespace isofield {
namespace {

/// Asks `keeps` of each cell, with its centre on the plane and in `crs`.
template <class Keeps>
CellMask cellsWhere(const Grid& grid, const Crs& crs, Keeps keeps) {
    CellMask mask{grid};
    const Projection projection{grid.crs, crs};
    Polyline centres(std::size_t(grid.columns));
    for (int row = 0; row < grid.rows; ++row) {
        for (int column = 0; column < grid.columns; ++column)
            centres[std::size_t(column)] = grid.centreOf({column, row});
        projection.apply(centres);
        for (int column = 0; column < grid.columns; ++column)
            if (keeps(grid.centreOf({column, row}), centres[std::size_t(column)]))
                mask.set({column, row});
    }
    return mask;
}

CellMask cellsOf(const Grid& grid, const Area& area) {
    return cellsWhere(grid, area.crs(), [&](Point, Point there) { return area.contains(there); });
}

CellMask cellsOf(const Grid& grid, const Formula& constraint) {
    const RowProgram program{constraint, SensorNames{}, grid.crs};
    return cellsWhere(grid, constraint.uses(Formula::Kind::Lon, Formula::Kind::Lat) ? Crs{} : grid.crs,
                      [&](Point centre, Point lonLat) { return program({.position = centre, .lonLat = lonLat}) == 1; });
}

CellMask cellsOf(const Grid& grid, Polyline points) {
    CellMask mask{grid};
    Projection{Crs{}, grid.crs}.apply(points);
    for (const Point point : points)
        if (const auto cell = grid.cellAt(point))
            mask.set(*cell);
    return mask;
}

} // namespace

Clip::Clip(const Grid& grid, const Place& place)
    : m_grid{grid}, m_kept{std::visit([&](const auto& kind) { return cellsOf(grid, kind); }, place)},
      m_box{grid.columns, grid.rows, 0, 0} {
    for (int row = 0; row < grid.rows; ++row)
        m_kept.forEachIn(row, [&](Cell cell) {
            m_box = {std::min(m_box.left, cell.column), std::min(m_box.top, row),
                     std::max(m_box.right, cell.column + 1), row + 1};
        });
    if (m_box.width() <= 0)
        throw UsageError{"RESTRICT", "it keeps no cell of the grid",
                         "check that it is longitude first, and within --extent"};
    const Point corner = grid.pointAt(m_box.left, m_box.top);
    m_cropped = {grid.crs, corner.x, corner.y, grid.cell, m_box.width(), m_box.height()};
}

Cells Clip::apply(const Cells& cells) const {
    const Cells whole = onGrid(cells, m_grid);
    const auto raster = std::make_shared<Raster>(filledWith(m_cropped, noData));
    for (int row = m_box.top; row < m_box.bottom; ++row)
        m_kept.forEachIn(row, [&](Cell cell) {
            raster->row(row - m_box.top)[cell.column - m_box.left] =
                whole.raster ? whole.raster->at(cell) : whole.number;
        });
    return {raster};
}

} // namespace isofield
