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

    /// The window lies on the plane of the plan's grid. The frame's number, unit and origin are the caller's to set.
    [[nodiscard]] Frame evaluate(const Window& window, const Workers& workers);

private:
    ApplyPredicate m_predicate;
    Needs m_needs;
    std::unique_ptr<Interpolator> m_field;
    std::unique_ptr<PredicateAlgorithm> m_algorithm;
    Ground m_ground;
};

} // namespace isofield
