#include "engine/predicate/algorithm.h"
#include "engine/predicate/patch_store.h"

namespace isofield {
namespace {

class Naive final : public PredicateAlgorithm {
public:
    void run(const Interpolator& field, Needs, const Workers& workers, Frame& frame) override {
        frame.field = Raster{field.grid()};
        frame.passing = CellMask{field.grid()};
        const Patches patches{field.grid()};
        workers.parallelFor(patches.count(), [&](std::size_t index, unsigned worker) {
            const CellBox patch = patches[index];
            PatchCells cells{};
            field.evaluate({patch.left, patch.top}, blocksOf({0, 0, patch.width(), patch.height()}), cells, worker);
            storePatch(cells, patch, frame);
        });
        frame.interpolatedCells = field.grid().cellCount();
        frame.passingCells = frame.passing.count();
    }
};

} // namespace

std::unique_ptr<PredicateAlgorithm> makeNaive() {
    return std::make_unique<Naive>();
}

} // namespace isofield
