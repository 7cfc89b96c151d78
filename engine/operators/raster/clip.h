#pragma once

#include "engine/base/thread_pool.h"
#include "engine/geo/grid.h"
#include "engine/model/place.h"

namespace isofield {

/// The cells of one grid that a place keeps, and the box round them.
class Clip {
public:
    struct Run {
        int left = 0;
        int right = 0;
    };

    /// Throws UsageError if the place keeps no cell, or more than an image may have.
    Clip(const Grid& grid, const Place& place);

    [[nodiscard]] const Grid& grid() const { return m_grid; }
    [[nodiscard]] const CellBox& box() const { return m_box; }
    /// The runs of kept cells from west to east, for any row of the grid.
    [[nodiscard]] std::span<const Run> runsIn(int row) const;
    [[nodiscard]] std::size_t count() const { return m_count; }

private:
    Grid m_grid;
    CellBox m_box;
    std::vector<std::vector<Run>> m_runs; // for each row of the box
    std::size_t m_count = 0;
};

} // namespace isofield
