#pragma once

#include "engine/model/plan/plan.h"

namespace isofield {

/// A line for each operator, with its inputs, its type and any remark on it, and then one for each output.
[[nodiscard]] std::string explain(const Plan& plan, const std::vector<std::string>& remarks = {});

/// A node's number in `explain`, such as "#3".
[[nodiscard]] std::string labelOf(NodeId id);

/// A condition as text, such as "value > 1 AND value <= 5".
[[nodiscard]] std::string describe(const Condition& condition);

} // namespace isofield
