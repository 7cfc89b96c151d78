#pragma once

#include "engine/base/time.h"
#include "engine/geo/grid.h"
#include "engine/model/region.h"
#include <variant>

namespace isofield {

/// Where a sensor was, in lon/lat.
struct Fix {
    Time time;
    Point lonLat;
};

/// A temporal field's value at one instant, which may be no data.
struct Datum {
    Time time;
    float value;
};

struct PlacedRegion {
    Region region;
    Grid grid;
};

/// A selected value other than a raster: null, a number, a truth, a class, a point in lon/lat, a trajectory, a time
/// series or a region.
using Answer =
    std::variant<std::monostate, float, bool, std::string, Point, std::vector<Fix>, std::vector<Datum>, PlacedRegion>;

struct NamedAnswer {
    std::string name;
    std::string unit;
    Answer value;
};

} // namespace isofield
