#pragma once

#include "engine/operators/regions/labelling.h"

#include <cmath>

namespace isofield {

/// Finds the most extreme value of some cells and, where several cells have it, the one in their middle.
class PeakFinder {
public:
    explicit PeakFinder(bool seeksLows) : m_sign{seeksLows ? -1.0F : 1.0F} {}

    /// The run's cells must have values.
    void add(const Raster& field, const CellRun& run);
    /// Of the cells that have the peak, the nearest to their mean. Some run must have been added.
    [[nodiscard]] Cell cell() const;

private:
    float m_sign;
    float m_extreme = -HUGE_VALF;
    std::vector<CellRun> m_plateau;
};

} // namespace isofield
