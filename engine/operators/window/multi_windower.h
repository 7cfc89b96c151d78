#pragma once

#include "engine/model/row_program.h"
#include "engine/model/window_spec.h"
#include "engine/operators/window/live_windower.h"

namespace isofield {

/// Several cuts of one live stream, as one windower. Its windows say which cut they are of, and come in order of end.
/// A reading is late only if it is so for all.
[[nodiscard]] std::unique_ptr<LiveWindower> makeLiveWindower(const std::vector<WindowSpec>& cuts, const Crs& source,
                                                             const Crs& plane, const SensorNames& names);

} // namespace isofield
