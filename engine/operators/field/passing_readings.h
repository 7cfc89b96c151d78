#pragma once

#include "engine/operators/field/grid_sampler.h"
#include "engine/operators/field/reading_index.h"

// Functions that tell from the values of an index's readings where a field may pass a condition.
namespace isofield {

[[nodiscard]] Seeds findSeeds(const ReadingIndex& index, const Grid& grid, const Condition& condition,
                              const Workers& workers);

/// `GridSampler::blocksThatMayPass` for estimates that stay within the range of the nearest `neighbors` in reach. A
/// cell can pass only if one of those readings is above the floor and one, perhaps another, is below the ceiling.
[[nodiscard]] std::vector<BlockSet> boundByValues(const ReadingIndex& index, const Grid& grid,
                                                  std::optional<int> neighbors, const Condition& condition);

} // namespace isofield
