#pragma once

#include "engine/io/sim/scenario.h"

#include <filesystem>

namespace isofield {

struct Road {
    /// The road's course in lon/lat.
    Polyline line;
    /// The sensors per kilometre, relative to other roads.
    double traffic = 1;
};

/// Generates roads, which are the same for every seed. Throws IoError if the plan allows none.
[[nodiscard]] std::vector<Road> generateRoads(const NetworkPlan& plan);

/// Reads the lines of a vector file, clipped to `area`. Throws IoError if none is left.
[[nodiscard]] std::vector<Road> readRoads(const std::filesystem::path& path, const Box& area);

} // namespace isofield
