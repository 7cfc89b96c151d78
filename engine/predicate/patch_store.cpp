#include "engine/predicate/patch_store.h"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/predicate/patch_store.cpp"
#include <hwy/foreach_target.h> // before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isofield::HWY_NAMESPACE {

void storePatch(const PatchCells& cells, CellBox patch, Frame& frame) {
    const hwy::HWY_NAMESPACE::CappedTag<float, 8> floats;
    const auto floor = Set(floats, frame.condition.floor()), ceiling = Set(floats, frame.condition.ceiling());
    const CellMask::Word onGrid = frame.condition.isSet() ? ~CellMask::Word{0} >> (patchSide - patch.width()) : 0;
    const float* from = cells.cells.data();
    for (int row = patch.top; row < patch.bottom; ++row, from += patchSide) {
        float* to = frame.field.row(row) + patch.left;
        if (patch.width() == patchSide) // a fixed length is copied inline
            std::memcpy(to, from, patchSide * sizeof(float));
        else
            std::copy_n(from, patch.width(), to);

        CellMask::Word passing = 0;
        for (std::size_t column = 0; column < patchSide; column += Lanes(floats)) {
            const auto value = Load(floats, from + column);
            std::array<std::uint8_t, 8> bits{};
            StoreMaskBits(floats, And(Gt(value, floor), Lt(value, ceiling)), bits.data());
            passing |= CellMask::Word{bits[0]} << column;
        }
        frame.passing.row(row)[std::size_t(patch.left / patchSide)] = passing & onGrid;
    }
}

} // namespace isofield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isofield {

HWY_EXPORT(storePatch);

void storePatch(const PatchCells& cells, CellBox patch, Frame& frame) {
    HWY_DYNAMIC_DISPATCH(storePatch)(cells, patch, frame);
}

} // namespace isofield
#endif
