#pragma once

#include "engine/io/sim/scenario.h"

#include <filesystem>

namespace isofield {

struct Road {
    /// In lon/lat.
    Polyline line;
    /// Sensors a kilometre, relative to other roads.
    double traffic = 1;
};

/// The same roads for every seed. Throws IoError if the plan allows none.
[[nodiscard]] std::vector<Road> generateRoads(const NetworkPlan& plan);

/// The parts within `area` of the lines in a vector file. Throws IoError if there are none.
[[nodiscard]] std::vector<Road> readRoads(const std::filesystem::path& path, const Box& area);

} // namespace isofield
