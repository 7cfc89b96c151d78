#pragma once

#include "engine/base/thread_pool.h"
#include "engine/geo/transforms.h"
#include "engine/operators/raster/cells.h"

namespace isofield {

/// The values of one frame, ranked, and where each lies from 0 to 1 under a stretch.
class Stretcher {
public:
    /// Ranks are exact for a frame of up to `mostCells`, and beyond that come from a sample of so many.
    Stretcher(const Raster& raster, Contrast contrast, std::size_t mostCells = std::size_t{1} << 22);

    /// A frame with one value gives 0.5.
    [[nodiscard]] float operator()(float value) const;
    /// The least value that is at or beyond a position.
    [[nodiscard]] float valueAt(float position) const;

private:
    Contrast m_contrast;
    /// Distinct and rising, with the frame's extremes at the ends.
    std::vector<float> m_values;
    std::vector<float> m_positions;
};

[[nodiscard]] Cells stretched(const Cells& cells, Contrast contrast, const Workers& workers);

} // namespace isofield
