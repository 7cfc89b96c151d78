#include "engine/operators/predicate/algorithm.h"

namespace isofield {
namespace {

/// Gives exactly the cells and values of `naive`, and skips the blocks that the interpolator proves cannot pass.
class Auto final : public PredicateAlgorithm {
public:
    void run(Search& search) override {
        const Condition& condition = search.frame().condition;
        // A reader that needs every cell would only have to fill in what was skipped.
        if (!condition.isSet() || (search.needs.everyCell && !search.needs.trace))
            makeNaive()->run(search);
        else
            search.interpolate(search.field.blocksThatMayPass(condition));
    }
};

} // namespace

std::unique_ptr<PredicateAlgorithm> makeAuto() {
    return std::make_unique<Auto>();
}

} // namespace isofield
