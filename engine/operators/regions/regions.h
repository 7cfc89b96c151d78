#pragma once

#include "engine/base/thread_pool.h"
#include "engine/geo/ground.h"
#include "engine/model/frame.h"
#include "engine/operators/regions/labelling.h"

namespace isofield {

/// Labels and measures the passing cells of a frame whose grid is that of `ground`. Ids count from 1.
[[nodiscard]] std::vector<Region> findRegions(const Frame& frame, const Ground& ground, bool withOutlines);
/// Finds the regions of a frame whose passing cells are labelled already.
[[nodiscard]] std::vector<Region> findRegions(const Frame& frame, const Labelling& labelling, const Ground& ground,
                                              bool withOutlines);

/// A sensor whose reading passes, and the place of its region among a frame's.
struct SensorInRegion {
    SensorId id = SensorId::None;
    std::uint32_t region = 0;
};

/// Moves each region's peak position to the worst of the `passing` readings in it, and counts in the frame those that
/// lie in none. Returns the sensors of the others.
std::vector<SensorInRegion> placeReadings(Frame& frame, const Labelling& labelling, const Ground& ground,
                                          const std::vector<Reading>& passing, const Workers& workers);

/// The place among those regions of the one that holds a passing cell.
[[nodiscard]] std::size_t regionHolding(const CellMask& passing, const Grid& grid, Cell cell);

/// How many regions of the true answer, `found` and `missed` together, have no cell that was found.
[[nodiscard]] std::size_t countMissedRegions(const CellMask& found, const CellMask& missed, const Grid& grid);

} // namespace isofield
