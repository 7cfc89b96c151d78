#include "engine/raster/cells.h"

#include <utility>

namespace isofield {
namespace {

/// With the operation known, the compiler can do many cells at once.
template <Op Operation>
Cells combineAs(const Cells& a, const Cells& b) {
    const float* first = a.raster ? a.raster->cells().data() : nullptr;
    const float* second = b.raster ? b.raster->cells().data() : nullptr;
    const float x = a.number, y = b.number;
    if (first && second)
        return generate(gridOf(a), [=](std::size_t i) { return operate(Operation, first[i], second[i]); });
    if (second)
        return generate(gridOf(b), [=](std::size_t i) { return operate(Operation, x, second[i]); });
    return first ? generate(gridOf(a), [=](std::size_t i) { return operate(Operation, first[i], y); })
                 : Cells{nullptr, operate(Operation, x, y)};
}

template <std::size_t... Ops>
constexpr auto combinersFor(std::index_sequence<Ops...>) {
    return std::array{&combineAs<Op(Ops)>...};
}

} // namespace

Raster filledWith(const Grid& grid, float value) {
    Raster raster{grid};
    std::fill(raster.cells().begin(), raster.cells().end(), value);
    return raster;
}

Raster copyOf(const Cells& cells, const Grid& grid) {
    if (!cells.raster)
        return filledWith(grid, cells.number);
    const RasterPtr from = onGrid(cells, grid).raster;
    Raster raster{grid};
    std::copy(from->cells().begin(), from->cells().end(), raster.cells().begin());
    return raster;
}

const Grid& finerOf(const Grid& a, const Grid& b) {
    return std::pair{b.cell, b.cellCount()} < std::pair{a.cell, a.cellCount()} ? b : a;
}

Grid gridFor(Op op, const Grid& a, const Grid& b) {
    const Grid& fine = finerOf(a, b);
    if (op != Op::Coalesce && op != Op::And && op != Op::Or)
        return fine;
    const Box own = fine.extent(), other = (&fine == &a ? b : a).extent();
    const auto cellsOver = [&](double length) {
        return int(std::clamp(std::round(length / fine.cell), 0.0, double{Grid::longestSide}));
    };
    const int left = cellsOver(own.west - other.west), top = cellsOver(other.north - own.north);
    const Point corner = fine.pointAt(-left, -top);
    return {fine.crs,
            corner.x,
            corner.y,
            fine.cell,
            left + fine.columns + cellsOver(other.east - own.east),
            top + fine.rows + cellsOver(own.south - other.south)};
}

Cells onGrid(const Cells& cells, const Grid& grid) {
    if (!cells.raster || cells.raster->grid() == grid)
        return cells;
    const Raster& from = *cells.raster;
    const auto raster = std::make_shared<Raster>(grid);
    for (int row = 0; row < grid.rows; ++row)
        for (int column = 0; column < grid.columns; ++column) {
            const auto cell = from.grid().cellAt(grid.centreOf({column, row}));
            raster->row(row)[column] = cell ? from.at(*cell) : noData;
        }
    return {raster};
}

Cells combine(Op op, const Cells& a, const Cells& b) {
    static constexpr auto combiners = combinersFor(std::make_index_sequence<opNames.size()>{});
    const auto combiner = combiners.at(std::size_t(op));
    if (isUnary(op))
        return combiner(a, {nullptr, 0});
    if (!a.raster || !b.raster)
        return combiner(a, b);
    const Grid grid = gridFor(op, a.raster->grid(), b.raster->grid());
    return combiner(onGrid(a, grid), onGrid(b, grid));
}

} // namespace isofield
