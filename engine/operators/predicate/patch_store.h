#pragma once

#include "engine/model/frame.h"
#include "engine/operators/field/patch.h"

namespace isofield {

/// A word for each row of a patch.
using PatchBits = std::array<CellMask::Word, patchSide>;

/// Copies the `kept` cells of `patch` into the frame's field and makes the rest skipped. Marks the kept cells in
/// `interpolated` and the passing cells in the frame; both masks must start clear. Threads may store different patches
/// at once.
void storePatch(const PatchCells& cells, const PatchBits& kept, CellBox patch, Frame& frame, CellMask& interpolated);

} // namespace isofield
