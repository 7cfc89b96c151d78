#pragma once

#include "engine/base/thread_pool.h"
#include "engine/geo/transforms.h"
#include "engine/operators/raster/cells.h"

namespace isofield {

/// Ranks the values of one frame, and maps a value to a position from 0 to 1 under a contrast stretch.
class Stretcher {
public:
    /// Ranks are exact for a frame of up to `mostCells`, and beyond that come from a sample of that size.
    Stretcher(const Raster& raster, Contrast contrast, std::size_t mostCells = std::size_t{1} << 22);

    /// The position of a value. In a frame with only one distinct value, the position is 0.5.
    [[nodiscard]] float operator()(float value) const;
    /// The least value that is at or beyond a position.
    [[nodiscard]] float valueAt(float position) const;

private:
    Contrast m_contrast;
    /// The distinct values in rising order, with the frame's extremes at the ends.
    std::vector<float> m_values;
    std::vector<float> m_positions;
};

[[nodiscard]] Cells stretched(const Cells& cells, Contrast contrast, const Workers& workers);

} // namespace isofield
