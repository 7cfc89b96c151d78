#pragma once

#include "engine/core/frame.h"
#include "engine/field/interpolator.h"

namespace isofield {

/// A way to find the cells of a field that pass a condition.
class PredicateAlgorithm {
public:
    virtual ~PredicateAlgorithm() = default;

    /// Sets the frame's `field`, `passing` and their counts for its `condition`, from a prepared interpolator.
    /// Windows come in order, so an algorithm may remember the previous one.
    virtual void run(const Interpolator& field, Needs needs, const Workers& workers, Frame& frame) = 0;
};

[[nodiscard]] std::unique_ptr<PredicateAlgorithm> makeAlgorithm(Algorithm algorithm);

/// Interpolates every cell, then tests it.
[[nodiscard]] std::unique_ptr<PredicateAlgorithm> makeNaive();

} // namespace isofield
