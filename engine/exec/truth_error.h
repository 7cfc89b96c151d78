#pragma once

#include "engine/model/frame.h"
#include "engine/sources/feed.h"

namespace isofield {

/// Compares the fields of a simulation with its truth. One thread at a time.
class TruthError {
public:
    /// Each cell's value less the truth, as a share of the truth. Nullopt unless the frame's cells are the values of a
    /// simulated feed.
    [[nodiscard]] std::optional<Raster> of(const Frame& frame, const Feeds& feeds);

private:
    Grid m_grid;
    Polyline m_cellsLonLat; // on that grid
};

} // namespace isofield
