#pragma once

#include "engine/model/operation.h"

#include <cstddef>

namespace isofield {

/// Applies `operate` to each pair of cells, with the processor's widest vectors. `out` overlaps neither input.
void operateOnCells(Op op, const float* a, const float* b, float* out, std::size_t count);

/// Applies a predicate to cells. A value stays if it is strictly between the bounds and its truth is not 0. A value
/// that fails becomes skipped, and one that cannot be judged becomes no data.
void judgeCells(const float* values, const float* truths, float floor, float ceiling, float* out, std::size_t count);

} // namespace isofield
