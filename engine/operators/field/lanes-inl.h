// The vocabulary of the ST-IDW kernels. Like every -inl.h file, it is compiled once for each SIMD target.
#if defined(ISOFIELD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOFIELD_LANES_INL
#undef ISOFIELD_LANES_INL
#else
#define ISOFIELD_LANES_INL
#endif

#include "engine/operators/field/idw_kernels.h"

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace isofield::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using FloatTag = hn::CappedTag<float, blockCells>;
using Floats = hn::Vec<FloatTag>;
using Flags = hn::Mask<FloatTag>;
inline constexpr FloatTag floats;
inline constexpr hn::RebindToUnsigned<FloatTag> words;
inline constexpr hn::RebindToSigned<FloatTag> integers;
inline constexpr float infinity = std::numeric_limits<float>::infinity();

HWY_INLINE Floats all(float number) {
    return Set(floats, number);
}

HWY_INLINE Floats squared(Floats a) {
    return Mul(a, a);
}

#if HWY_TARGET == HWY_AVX2
/// For each mask, its lanes in order.
alignas(32) inline constexpr auto keptLanes = [] {
    std::array<std::array<std::int32_t, 8>, 256> table{};
    for (std::size_t mask = 0; mask < table.size(); ++mask)
        for (std::size_t lane = 0, count = 0; lane < 8; ++lane)
            if (mask >> lane & 1)
                table[mask][count++] = std::int32_t(lane);
    return table;
}();
#endif

/// Moves the kept lanes to the front. On AVX2, Highway 1.0.3's own `Compress` copies its table of 1 KB at each call.
template <class Tag>
HWY_INLINE hn::Vec<Tag> packed(Tag tag, hn::Vec<Tag> lanes, Flags kept) {
#if HWY_TARGET == HWY_AVX2
    std::array<std::uint8_t, 8> bits{};
    StoreMaskBits(floats, kept, bits.data());
    return TableLookupLanes(lanes, SetTableIndices(tag, keptLanes[bits[0]].data()));
#else
    return Compress(lanes, RebindMask(tag, kept));
#endif
}

/// The rectangle through the centres of a square's corner cells.
struct Span {
    Span(const SamplePlane& plane, Cell corner, int side)
        : left{plane.centreX(corner.column)}, top{plane.centreY(corner.row)}, right{left + float(side - 1)},
          bottom{top + float(side - 1)} {}

    float left;
    float top;
    float right;
    float bottom;
};

/// The squared distance to the span. It rounds as `spatial2` does, and so never exceeds that for any cell of the span.
HWY_INLINE Floats spatial2To(const Span& span, Floats x, Floats y) {
    const Floats dx = Max(Max(Sub(all(span.left), x), Sub(x, all(span.right))), Zero(floats));
    const Floats dy = Max(Max(Sub(all(span.top), y), Sub(y, all(span.bottom))), Zero(floats));
    return Add(squared(dx), squared(dy));
}

/// A distance with room for what rounding may have taken from it.
HWY_INLINE float generous(float distance) {
    return distance * 1.00001F + 0.01F;
}

/// The cells of one block, row by row.
using BlockCells = std::array<float, blockCells>;

/// Where the lanes' cells lie, when lane 0 is cell `first` of a block.
HWY_INLINE Floats laneColumns(const Span& block, std::size_t first) {
    alignas(64) static constexpr BlockCells offsets{0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3, 0, 1, 2, 3};
    return Add(all(block.left), Load(floats, &offsets[first]));
}

HWY_INLINE Floats laneRows(const Span& block, std::size_t first) {
    alignas(64) static constexpr BlockCells offsets{0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    return Add(all(block.top), Load(floats, &offsets[first]));
}

HWY_INLINE Floats spatial2(Floats columns, Floats rows, float x, float y) {
    return Add(squared(Sub(columns, all(x))), squared(Sub(rows, all(y))));
}

/// (nearest / d)ᵖ from squared distances. Dividing by the nearest keeps any power from overflowing, and where the
/// nearest is 0 it gives 1 to the readings there and 0 to the rest. Only lanes with a finite `distance2` mean anything.
HWY_INLINE Floats weightOf(Floats distance2, Floats nearest2, float power) {
    const Floats ratio = IfThenElse(Eq(distance2, nearest2), all(1), Div(nearest2, distance2));
    if (HWY_LIKELY(power == 2))
        return ratio;
    if (power == 1)
        return Sqrt(ratio);
    const Floats exponent = Mul(all(power / 2), Log(floats, Max(ratio, all(1e-37F))));
    return IfThenElseZero(Gt(ratio, Zero(floats)), Exp(floats, Max(exponent, all(-87))));
}

/// The weighted mean, clamped to the range of its inputs; no data where there were none.
HWY_INLINE Floats estimateOf(Floats weightedSum, Floats weights, Floats lowest, Floats highest) {
    // Adding zero turns -0 into 0, which compare equal and so could otherwise show the readings' order.
    const Floats mean = Add(Min(Max(Div(weightedSum, weights), lowest), highest), Zero(floats));
    return IfThenElse(Gt(weights, Zero(floats)), mean, all(noData));
}

} // namespace isofield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
