#pragma once

#include "engine/operators/predicate/search.h"

namespace isofield {

/// The step that `tiles` and `informed` share. Given the classes that the previous window left, it marks the tiles with
/// seeds for expansion, then interpolates the interior and boundary tiles and all within the radius of a marked one.
void expandTiles(Tiling tiling, Search& search);

} // namespace isofield
