#pragma once

#include "engine/geo/raster.h"
#include "engine/model/levels.h"

#include <array>

namespace isofield {

/// For each level, the edges between a cell above it and one with data that is not.
struct LevelLines {
    /// As `Drawing::edges`, level after level.
    std::vector<std::array<float, 4>> edges;
    /// Where those of each level end.
    std::vector<std::size_t> ends;
};

/// The levels must rise.
[[nodiscard]] LevelLines levelLinesOf(const Raster& field, const std::vector<Level>& levels);

} // namespace isofield
