#include "engine/core/grid.h"

#include "engine/core/errors.h"
#include "engine/core/text.h"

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

std::optional<Cell> Grid::cellAt(Point point) const {
    const double column = (point.x - west) / cell, row = (north - point.y) / cell;
    if (!(column >= 0 && column < columns && row >= 0 && row < rows))
        return std::nullopt;
    return Cell{int(column), int(row)};
}

} // namespace isofield
