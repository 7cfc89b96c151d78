#pragma once

#include "engine/model/plan/plan.h"

#include <functional>

namespace isofield {

/// The part of a plan that the chosen queries need. Their outputs keep their query numbers. Nullopt if none is chosen.
[[nodiscard]] std::optional<Plan> subplanOf(const Plan& plan, const std::function<bool(std::size_t query)>& isChosen);

/// A copy of a plan in which `change` has been applied to each operator.
[[nodiscard]] Plan withOperators(const Plan& plan, const std::function<void(Operator&)>& change);

/// A copy of a plan in which `change` has been applied to each output.
[[nodiscard]] Plan withOutputs(const Plan& plan, const std::function<void(Output&)>& change);

} // namespace isofield
