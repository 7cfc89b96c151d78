#include "engine/predicate/algorithm.h"

namespace isofield {

std::unique_ptr<PredicateAlgorithm> makeAlgorithm(Algorithm algorithm) {
    switch (algorithm) {
    case Algorithm::Auto:
    case Algorithm::Naive: break;
    }
    return makeNaive();
}

} // namespace isofield
