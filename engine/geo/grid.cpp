#include "engine/geo/grid.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <cmath>

namespace isofield {

Grid Grid::covering(const Crs& crs, const Box& extent, double cell) {
    // An extent that is a whole number of cells must not gain one from rounding.
    const auto cellsAlong = [cell](double length) { return std::max(1.0, std::ceil(length / cell - 1e-6)); };
    const double columns = cellsAlong(extent.width()), rows = cellsAlong(extent.height());
    if (!(columns <= longestSide && rows <= longestSide))
        throw UsageError{"",
                         "the grid would have " + formatNumber(columns) + " x " + formatNumber(rows) +
                             " cells, and the limit is " + std::to_string(longestSide) + " a side",
                         "use a larger --cell or a smaller --extent"};
    return {crs, extent.west, extent.north, cell, int(columns), int(rows)};
}

Point Grid::placeOf(Point point) const {
    if (!crs.isProjected() && !(point.x >= west && point.x < west + columns * cell))
        point.x -= 360 * std::floor((point.x - extent().centre().x) / 360 + 0.5);
    return {(point.x - west) / cell, (north - point.y) / cellHeight()};
}

Grid Grid::part(const CellBox& box) const {
    const Point corner = pointAt(box.left, box.top);
    return {crs, corner.x, corner.y, cell, box.width(), box.height(), aspect};
}

void checkImageSize(const CellBox& box, const std::string& place) {
    if (std::max(box.width(), box.height()) > Grid::longestImageSide || box.count() > Grid::mostImageCells)
        throw UsageError{place,
                         "the raster has " + formatCount(std::uint64_t(box.width())) + " x " +
                             formatCount(std::uint64_t(box.height())) + " cells, and the limits are " +
                             formatCount(Grid::longestImageSide) + " a side and " + formatCount(Grid::mostImageCells) +
                             " in all",
                         "use larger cells, or a smaller part of the raster"};
}

std::optional<Cell> Grid::cellAt(Point point) const {
    const auto [column, row] = placeOf(point);
    if (!(column >= 0 && column < columns && row >= 0 && row < rows))
        return std::nullopt;
    return Cell{int(column), int(row)};
}

} // namespace isofield
