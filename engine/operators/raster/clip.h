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
    /// The cells within `box` that an area keeps, which may be none. Many areas can share `toArea`, which takes the
    /// grid's CRS to theirs.
    Clip(const Grid& grid, const Area& area, const CellBox& box, const OneToOneProjection& toArea);

    [[nodiscard]] const Grid& grid() const { return m_grid; }
    [[nodiscard]] const CellBox& box() const { return m_box; }
    /// The runs of kept cells from west to east, for any row of the grid.
    [[nodiscard]] std::span<const Run> runsIn(int row) const;
    [[nodiscard]] std::size_t count() const { return m_count; }

private:
    void keep(std::vector<CellBox> boxes, const CellBox& bounds);

    Grid m_grid;
    CellBox m_box;
    std::vector<std::vector<Run>> m_runs; // for each row of the box
    std::size_t m_count = 0;
};

} // namespace isofield
