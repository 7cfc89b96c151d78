#pragma once

#include "engine/model/plan/plan.h"
#include "engine/operators/window/window.h"

namespace isofield {

enum class SensorLayout {
    /// Sensors are spread uniformly, as on a city's streets.
    Dense,
    /// Sensors lie along roads with uneven traffic, leaving about a quarter of the cells without data.
    Sparse,
    /// Sensors are fixed, two to a mast, each reporting about ten times a window on whole minutes.
    Stations,
    /// Readings lie on cell centres and corners at a few instants, so that distances tie everywhere.
    Lattice,
    /// All sensors are outside the grid, some within reach of it.
    Ring,
};

/// Made-up readings of four drifting plumes over a grid of 1 km cells, in windows of an hour. With its defaults it is
/// the benchmark's job: k = 4, a radius of 16 cells, and a window that spans 4 cells of distance.
struct Workload {
    SensorLayout layout = SensorLayout::Dense;
    int readings = 262'144;
    int side = 512;
    double noise = 0;
    std::uint64_t seed = 1;

    [[nodiscard]] Grid grid() const;
    [[nodiscard]] static IdwMethod method();
    /// The readings of one window. Consecutive numbers give consecutive hours.
    [[nodiscard]] Window window(int number = 0) const;
};

[[nodiscard]] Window windowOf(ReadingBatch readings, Time start, Time end);
[[nodiscard]] std::vector<Reading> readingsOf(const Window& window);
[[nodiscard]] Plan planOf(const Grid& grid, const IdwMethod& method, const ApplyPredicate& predicate = {},
                          FrameNeeds needs = {});
/// Readings as CSV, with the header id,time,x,y,value and Unix times.
[[nodiscard]] std::string asCsv(const std::vector<Reading>& readings, bool withHeader = true);

} // namespace isofield
