#pragma once

#include "engine/geo/transforms.h"
#include "engine/operators/raster/cells.h"

namespace isofield {

/// Points gathered into the cells that hold them.
class Bins {
public:
    Bins(Grid grid, Binning binning);

    /// A point outside the grid counts for nothing.
    void add(Point point, float value);
    /// A cell without points has no data, also in a count.
    [[nodiscard]] Cells result() const;

private:
    Grid m_grid;
    Binning m_binning;
    std::vector<std::pair<std::size_t, float>> m_points;
};

} // namespace isofield
