#pragma once

#include "engine/plan/plan.h"

namespace isofield {

/// A line for each operator, with its inputs and its type, and then one for each output.
[[nodiscard]] std::string explain(const Plan& plan);

/// "value > 1 AND value <= 5".
[[nodiscard]] std::string describe(const Condition& condition);

} // namespace isofield
