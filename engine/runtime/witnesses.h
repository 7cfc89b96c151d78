#pragma once

#include "engine/runtime/graph.h"

namespace isofield {

/// One for each quantity that these nodes interpolate, but for the frame's basis. One that has no window as of the
/// frame has no readings.
[[nodiscard]] std::vector<Witness> witnessesOf(Graph& graph, const std::vector<NodeId>& fields, const Frame& frame);

} // namespace isofield
