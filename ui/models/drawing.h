#pragma once

#include "engine/core/frame.h"

#include <array>

namespace isofield {

/// A frame with its vertices ready for the GPU, in cells from the grid's north-west corner.
struct Drawing {
    explicit Drawing(FramePtr source);

    FramePtr frame;
    /// Pairs of column, row, cells along the ring, and 1 where observation ends.
    std::vector<std::array<float, 4>> edges;
    /// Column, row and value.
    std::vector<std::array<float, 3>> sensors;
};

using DrawingPtr = std::shared_ptr<const Drawing>;

} // namespace isofield
