#pragma once

#include "engine/exec/graph.h"

namespace isofield {

/// One for each quantity that these nodes interpolate, with its widest radius, unless the frame's basis is that. One
/// that has no window as of the frame has no readings.
[[nodiscard]] std::vector<FieldInputs> fieldInputsOf(Graph& graph, const std::vector<NodeId>& fields,
                                                     const Frame& frame);

} // namespace isofield
