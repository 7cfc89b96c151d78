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
        /// No cell of it falls on the source.
        Empty,
        /// Positions are blended from its corners.
        Smooth,
        /// Each cell has its own.
        Exact,
    };
    Kind kind = Kind::Empty;
    /// Some cell that it reads, or would, is outside the source.
    bool onBorder = false;
    Cell origin;
    /// At its first cell, and at that of the blocks to the east, the south and the south-east.
    std::array<float, 4> x{};
    std::array<float, 4> y{};
    /// Where its x and then its y start among the exact positions. One that is not on the source is far outside it.
    std::uint32_t exact = 0;
};

struct WarpJob {
    Resampling resampling = Resampling::Nearest;
    Rows source;
    /// The cells that may be read, which hold all of the source that the blocks reach.
    CellBox readable;
    /// Side by side, starting with the one that holds the first column of `part`.
    std::span<const WarpBlock> blocks;
    const float* exact = nullptr;
    /// Within one row of blocks.
    CellBox part;
    Rows out;
};

/// A cell has no data where the source's cell that holds it has none. Bilinear weighs those of the four nearest cells
/// that have a value, and cubic (Catmull-Rom) is bilinear where any of its sixteen has none.
void resample(const WarpJob& job);

} // namespace isofield
