#pragma once

#include "engine/operators/field/patch.h"
#include "engine/operators/field/samples.h"

#include <cmath>

namespace isofield {

/// Divides the grid, and a margin round it, into buckets of 2 x 4 cells. The outermost ones hold all that lies beyond.
/// Four rows of buckets make a band, whose readings fit a core's cache while they are sorted.
struct Buckets {
    static constexpr int width = 2;
    static constexpr int height = blockSide;
    static constexpr int rowsPerBand = 4;

    Buckets(const Grid& grid, const SamplePlane& plane)
        : margin{16 * int(std::ceil(std::min(plane.radius, 64.0F) / 16))},
          columns{(grid.columns + 2 * margin + width - 1) / width},
          bands{(grid.rows + 2 * margin + height * rowsPerBand - 1) / (height * rowsPerBand)},
          rows{bands * rowsPerBand}, left{plane.left - float(margin)}, top{plane.top - float(margin)} {}

    // `columnAt` and `rowAt` are monotonic, so the ends of a range give all the buckets between.
    [[nodiscard]] int columnAt(float x) const { return int(within((x - left) * (1.0F / width), float(columns - 1))); }
    [[nodiscard]] int rowAt(float y) const { return int(within((y - top) * (1.0F / height), float(rows - 1))); }
    /// The slots in a row of buckets, including one extra for the row's end.
    [[nodiscard]] int stride() const { return columns + 1; }

    int margin; // in cells
    int columns;
    int bands;
    int rows;
    float left;
    float top;

private:
    static float within(float place, float last) {
        const float notBelow = place > 0 ? place : 0;
        return notBelow < last ? notBelow : last;
    }
};

} // namespace isofield
