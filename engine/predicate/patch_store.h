#pragma once

#include "engine/core/frame.h"
#include "engine/field/patch.h"

namespace isofield {

/// Copies the cells of `patch` into the frame's field, and marks those that pass its condition.
/// Threads may store different patches at once.
void storePatch(const PatchCells& cells, CellBox patch, Frame& frame);

} // namespace isofield
