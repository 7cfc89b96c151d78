#pragma once

#include "engine/sources/feed.h"

namespace isofield {

/// The readings of `base` for which `where` is true; there may be none. It takes a pass to learn their times and range,
/// except in a simulation, which keeps its own.
///
/// With `onlyCounting` it gives all readings, and only counts the others as filtered.
[[nodiscard]] std::shared_ptr<const Feed> filtered(std::shared_ptr<const Feed> base, const Formula& where,
                                                   const Workers& workers, bool onlyCounting = false);

} // namespace isofield
