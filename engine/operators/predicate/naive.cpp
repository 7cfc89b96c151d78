#include "engine/operators/predicate/algorithm.h"

namespace isofield {
namespace {

/// Interpolates every cell, then tests it.
class Naive final : public PredicateAlgorithm {
public:
    void run(Search& search) override { search.interpolate(std::vector(Patches{search.grid()}.count(), ~BlockSet{0})); }
};

} // namespace

std::unique_ptr<PredicateAlgorithm> makeNaive() {
    return std::make_unique<Naive>();
}

} // namespace isofield
