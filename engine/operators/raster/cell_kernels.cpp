#include "engine/operators/raster/cell_kernels.h"

#include "engine/geo/raster.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/operators/raster/cell_kernels.cpp"
#include <hwy/foreach_target.h> // before highway.h

#include <hwy/highway.h>

// These loops are compiled once for each instruction set, and the compiler turns them into vectors. So cells, readings
// and constants all follow the one definition in `operate`.
HWY_BEFORE_NAMESPACE();
namespace isofield::HWY_NAMESPACE {
namespace {

template <Op Operation>
void operateAs(const float* a, const float* b, float* HWY_RESTRICT out, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i)
        out[i] = operate(Operation, a[i], b[i]);
}

template <std::size_t... Ops>
constexpr auto kernelsFor(std::index_sequence<Ops...>) {
    return std::array{&operateAs<Op(Ops)>...};
}

} // namespace

void operateOnCells(Op op, const float* a, const float* b, float* out, std::size_t count) {
    static constexpr auto kernels = kernelsFor(std::make_index_sequence<opNames.size()>{});
    kernels[std::size_t(op)](a, b, out, count);
}

void judgeCells(const float* values, const float* truths, float floor, float ceiling, float* HWY_RESTRICT out,
                std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) {
        const float value = values[i], truth = truths[i];
        out[i] = std::isunordered(value, truth)                   ? noData
                 : truth != 0 && value > floor && value < ceiling ? value
                                                                  : skipped;
    }
}

} // namespace isofield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace isofield {

HWY_EXPORT(operateOnCells);
HWY_EXPORT(judgeCells);

void operateOnCells(Op op, const float* a, const float* b, float* out, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(operateOnCells)(op, a, b, out, count);
}

void judgeCells(const float* values, const float* truths, float floor, float ceiling, float* out, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(judgeCells)(values, truths, floor, ceiling, out, count);
}

} // namespace isofield
#endif
