#pragma once

#include "engine/operators/predicate/search.h"

namespace isofield {

/// A way to find the cells of a field that pass a condition. One object serves one grid and one condition.
/// docs/algorithms.md describes them all.
class PredicateAlgorithm {
public:
    virtual ~PredicateAlgorithm() = default;

    /// Searches one window. Windows come in order, though one may be repeated, so an algorithm may remember the
    /// previous one.
    virtual void run(Search& search) = 0;
};

[[nodiscard]] std::unique_ptr<PredicateAlgorithm> makeAlgorithm(Algorithm algorithm, int tileSide);

[[nodiscard]] std::unique_ptr<PredicateAlgorithm> makeAuto();
[[nodiscard]] std::unique_ptr<PredicateAlgorithm> makeNaive();
[[nodiscard]] std::unique_ptr<PredicateAlgorithm> makeBfs();
[[nodiscard]] std::unique_ptr<PredicateAlgorithm> makeScanline();
[[nodiscard]] std::unique_ptr<PredicateAlgorithm> makeTiles(int tileSide);
[[nodiscard]] std::unique_ptr<PredicateAlgorithm> makeInformed(int tileSide);

} // namespace isofield
