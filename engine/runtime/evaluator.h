#pragma once

#include "engine/core/frame.h"
#include "engine/core/ground.h"
#include "engine/core/thread_pool.h"
#include "engine/plan/plan.h"
#include "engine/window/window.h"

namespace isofield {

class Interpolator;
class PredicateAlgorithm;

/// Runs the part of a plan that follows its windows: one window in, one frame out. One thread at a time.
class Evaluator {
public:
    /// Throws std::invalid_argument for a plan that gives no raster.
    explicit Evaluator(const Plan& plan);
    ~Evaluator();

    /// Takes on a plan that differs only in its needs, keeping what the algorithm remembers. False for any other.
    bool adopt(const Plan& plan);

    /// The window lies on the plane of the plan's grid. By default it is numbered after the previous one; giving the
    /// same number says that it is the same window again. The frame's unit and origin are the caller's to set.
    [[nodiscard]] Frame evaluate(const Window& window, const Workers& workers, std::optional<std::size_t> number = {});

private:
    InterpolateIdw m_interpolation;
    ApplyPredicate m_predicate;
    Needs m_needs;
    std::unique_ptr<Interpolator> m_field;
    std::unique_ptr<PredicateAlgorithm> m_algorithm;
    Ground m_ground;
    std::size_t m_nextNumber = 0;
};

} // namespace isofield
