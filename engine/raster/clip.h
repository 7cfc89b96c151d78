#pragma once

#include "engine/core/place.h"
#include "engine/raster/cells.h"

namespace isofield {

/// The cells of one grid that a place keeps, and the box round them.
class Clip {
public:
    /// Throws UsageError if it keeps none.
    Clip(const Grid& grid, const Place& place);

    [[nodiscard]] const Grid& grid() const { return m_grid; }
    [[nodiscard]] const CellMask& kept() const { return m_kept; }
    /// The grid of the box.
    [[nodiscard]] const Grid& cropped() const { return m_cropped; }

    /// Cells that are not kept become no data.
    [[nodiscard]] Cells apply(const Cells& cells) const;

private:
    Grid m_grid;
    CellMask m_kept;
    CellBox m_box;
    Grid m_cropped;
};

} // namespace isofield
