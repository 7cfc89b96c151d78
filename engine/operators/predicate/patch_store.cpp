#include "engine/operators/predicate/patch_store.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/operators/predicate/patch_store.cpp"
#include <hwy/foreach_target.h> // before highway.h

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace isofield::HWY_NAMESPACE {

void storePatch(const PatchCells& cells, const PatchBits& kept, CellBox patch, Frame& frame, CellMask& interpolated) {
    const hwy::HWY_NAMESPACE::CappedTag<float, 8> floats;
    const auto floor = Set(floats, frame.condition.floor()), ceiling = Set(floats, frame.condition.ceiling());
    const CellMask::Word onGrid = ~CellMask::Word{0} >> (patchSide - patch.width());
    const auto word = std::size_t(patch.left / patchSide);
    const float* from = cells.cells.data();
    for (int row = patch.top; row < patch.bottom; ++row, from += patchSide) {
        const CellMask::Word wanted = kept[std::size_t(row - patch.top)] & onGrid;
        if (!wanted) {
            std::fill_n(frame.field.row(row) + patch.left, patch.width(), skipped);
            continue;
        }
        alignas(64) std::array<float, patchSide> narrow; // for a patch clipped by the grid's edge
        float* const inField = frame.field.row(row) + patch.left;
        float* const to = patch.width() == patchSide ? inField : narrow.data();
        CellMask::Word passing = 0;
        for (std::size_t column = 0; column < patchSide; column += Lanes(floats)) {
            std::array<std::uint8_t, 8> bits{std::uint8_t(wanted >> column)};
            const auto value =
                IfThenElse(LoadMaskBits(floats, bits.data()), Load(floats, from + column), Set(floats, skipped));
            StoreU(value, floats, to + column);
            StoreMaskBits(floats, And(Gt(value, floor), Lt(value, ceiling)), bits.data());
            passing |= CellMask::Word{bits[0]} << column;
        }
        if (to != inField)
            std::copy_n(to, patch.width(), inField);
        interpolated.row(row)[word] = wanted;
        if (frame.condition.isSet())
            frame.passing.row(row)[word] = passing;
    }
}

} // namespace isofield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isofield {

HWY_EXPORT(storePatch);

void storePatch(const PatchCells& cells, const PatchBits& kept, CellBox patch, Frame& frame, CellMask& interpolated) {
    HWY_DYNAMIC_DISPATCH(storePatch)(cells, kept, patch, frame, interpolated);
}

} // namespace isofield
#endif
