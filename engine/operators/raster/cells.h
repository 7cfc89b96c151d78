#pragma once

#include "engine/geo/raster.h"
#include "engine/model/method.h"
#include "engine/model/operation.h"
#include <memory>

namespace isofield {

using RasterPtr = std::shared_ptr<const Raster>;

/// A raster, or one number that stands for every cell. By default it is no data everywhere.
struct Cells {
    RasterPtr raster{};
    float number = noData;

    [[nodiscard]] float at(std::size_t index) const { return raster ? raster->cells()[index] : number; }
};

[[nodiscard]] Raster filledWith(const Grid& grid, float value);

/// The finer of two grids on one plane or, if their cells are alike, the smaller.
[[nodiscard]] const Grid& finerOf(const Grid& a, const Grid& b);
/// The grid of an operation's result: the finer one, extended over the other if one operand can decide the result
/// alone.
[[nodiscard]] Grid gridFor(Op op, const Grid& a, const Grid& b);
/// Whether two grids of one CRS have any ground in common.
[[nodiscard]] bool overlap(const Grid& a, const Grid& b);

/// Resamples onto `grid`. Each cell takes the value of the source cell that holds its centre, or no data.
[[nodiscard]] Cells onGrid(const Cells& cells, const Grid& grid);

/// The cells that have a value and pass `condition`, if that is set.
[[nodiscard]] CellMask cellsPassing(const Raster& raster, const Condition& condition = {});

/// Makes each cell of a raster on `grid`, or the one number if there is no grid.
template <class Make>
[[nodiscard]] Cells generate(const Grid* grid, Make make) {
    if (!grid)
        return {nullptr, make(std::size_t{0})};
    const auto raster = std::make_shared<Raster>(*grid);
    const std::span<float> cells = raster->cells();
    for (std::size_t i = 0; i < cells.size(); ++i)
        cells[i] = make(i);
    return {raster};
}

[[nodiscard]] inline const Grid* gridOf(const Cells& cells) {
    return cells.raster ? &cells.raster->grid() : nullptr;
}

} // namespace isofield
