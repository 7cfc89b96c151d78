#pragma once

#include "engine/model/frame.h"

#include <array>

namespace isofield {

/// A frame with its vertices ready for the GPU, in cells from the north-west corner of `grid()`.
struct Drawing {
    // Beyond any reading. shaders/sensor.vert knows them.
    static constexpr float silentMark = 1e35F;
    /// For a reading that the frame's colours would not do for.
    static constexpr float plainMark = -1e35F;

    explicit Drawing(FramePtr source);

    [[nodiscard]] const Grid& grid() const { return frame->map ? *frame->map : frame->field.grid(); }

    FramePtr frame;
    /// Pairs of column, row, cells along the ring, and 1 where observation ends.
    std::vector<std::array<float, 4>> edges;
    /// Column, row and value, which for a silent station is `silentMark`.
    std::vector<std::array<float, 3>> sensors;

    // These are empty without a trace.
    /// The column and row of the centre of each cell that the algorithm missed.
    std::vector<std::array<float, 2>> missed;
    /// For each cell, from the lowest bit: is a seed, was interpolated, three bits of tile class, its place in the
    /// order.
    std::vector<std::uint32_t> marks;
};

using DrawingPtr = std::shared_ptr<const Drawing>;

} // namespace isofield
