#pragma once

#include "engine/geo/transforms.h"
#include "engine/operators/raster/cells.h"

namespace isofield {

/// Points gathered into the cells that hold them.
class Bins {
public:
    Bins(Grid grid, Binning binning);

    /// Adds a point to its cell. A point outside the grid is ignored.
    void add(Point point, float value);
    /// The binned raster. A cell without points has no data, even in a count.
    [[nodiscard]] Cells result() const;

private:
    Grid m_grid;
    Binning m_binning;
    std::vector<std::pair<std::size_t, float>> m_points;
};

} // namespace isofield
