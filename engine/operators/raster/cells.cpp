#include "engine/operators/raster/cells.h"

#include <utility>

namespace isofield {

Raster filledWith(const Grid& grid, float value) {
    Raster raster{grid};
    std::fill(raster.cells().begin(), raster.cells().end(), value);
    return raster;
}

const Grid& finerOf(const Grid& a, const Grid& b) {
    // Files give the same size of cell with different last digits.
    const double ratio = b.cell * b.cellHeight() / (a.cell * a.cellHeight());
    return (std::abs(ratio - 1) > 1e-6 ? ratio < 1 : b.cellCount() < a.cellCount()) ? b : a;
}

bool overlap(const Grid& a, const Grid& b) {
    const Point middle = a.placeOf(b.extent().centre());
    return std::abs(middle.x - a.columns / 2.0) < (a.columns + b.extent().width() / a.cell) / 2 - 1e-6 &&
           std::abs(middle.y - a.rows / 2.0) < (a.rows + b.extent().height() / a.cellHeight()) / 2 - 1e-6;
}

Grid gridFor(Op op, const Grid& a, const Grid& b) {
    const Grid& fine = finerOf(a, b);
    if (op != Op::Coalesce && op != Op::And && op != Op::Or)
        return fine;
    const Box own = fine.extent(), other = (&fine == &a ? b : a).extent();
    const auto across = [&](double length) { return int(std::clamp(std::round(length / fine.cell), 0.0, 1e8)); };
    const auto down = [&](double length) { return across(length / fine.aspect); };
    return fine.part({-across(own.west - other.west), -down(other.north - own.north),
                      fine.columns + across(other.east - own.east), fine.rows + down(own.south - other.south)});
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

CellMask cellsPassing(const Raster& raster, const Condition& condition) {
    const Grid& grid = raster.grid();
    const float floor = condition.floor(), ceiling = condition.ceiling();
    CellMask mask{grid};
    for (int row = 0; row < grid.rows; ++row) {
        for (int left = 0; left < grid.columns; left += CellMask::wordBits) {
            const float* cells = raster.row(row) + left;
            CellMask::Word word = 0;
            for (int bit = 0; bit < std::min(CellMask::wordBits, grid.columns - left); ++bit)
                word |= CellMask::Word(cells[bit] > floor && cells[bit] < ceiling) << bit;
            if (word)
                mask.row(row)[std::size_t(left / CellMask::wordBits)] = word;
        }
        if (row % 64 == 0)
            raster.passed(row);
    }
    return mask;
}

} // namespace isofield
