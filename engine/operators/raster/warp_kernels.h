#pragma once

#include "engine/geo/transforms.h"
#include "engine/operators/raster/stage.h"

namespace isofield {

/// Where a square of a warp's cells lies in its source. Positions are in cells from `origin`, with cell edges at whole
/// numbers, so that they are as exact in a large image as in a small one.
struct WarpBlock {
    static constexpr int side = 16;
    static constexpr int cells = side * side;

    enum class Kind : std::uint8_t {
        /// No cell of the block falls on the source.
        Empty,
        /// Positions are blended from its corners.
        Smooth,
        /// Each cell has its own position.
        Exact,
    };
    Kind kind = Kind::Empty;
    /// Some cell that the block reads, or would read, is outside the source.
    bool onBorder = false;
    Cell origin;
    /// The source positions of the block's first cell, and of the first cells of the blocks to the east, south and
    /// south-east.
    std::array<float, 4> x{};
    std::array<float, 4> y{};
    /// Where the block's x and then y values start in `WarpJob::exact`. A cell that is not on the source has a position
    /// far outside it.
    std::uint32_t exact = 0;
};

struct WarpJob {
    Resampling resampling = Resampling::Nearest;
    CellRows source;
    /// The cells that may be read, which hold all of the source that the blocks reach.
    CellBox readable;
    /// The blocks from west to east, starting with the one that holds the first column of `part`.
    std::span<const WarpBlock> blocks;
    const float* exact = nullptr;
    /// The cells to write, all within one row of blocks.
    CellBox part;
    CellRows out;
};

/// Resamples one part of a warp. A cell has no data where the source cell that holds it has none. Bilinear weighs those
/// of the four nearest cells that have a value, and cubic (Catmull-Rom) is bilinear where any of its sixteen has none.
void resample(const WarpJob& job);

} // namespace isofield
