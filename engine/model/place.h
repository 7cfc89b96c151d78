#pragma once

#include "engine/model/formula.h"

namespace isofield {

/// A choice of cells to keep: those whose centres are in an area, those that hold some lon/lat points, or those whose
/// centres meet a constraint.
using Place = std::variant<Area, Polyline, Formula>;

} // namespace isofield
