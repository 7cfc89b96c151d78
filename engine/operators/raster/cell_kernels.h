#pragma once

#include "engine/model/operation.h"

#include <cstddef>

namespace isofield {

/// `operate` on each pair of cells, with the processor's widest vectors. `out` overlaps neither input.
void operateOnCells(Op op, const float* a, const float* b, float* out, std::size_t count);

/// A value strictly between the bounds whose truth is not 0 stays. One that fails becomes skipped, and one that
/// cannot be judged no data.
void judgeCells(const float* values, const float* truths, float floor, float ceiling, float* out, std::size_t count);

} // namespace isofield
