#pragma once

#include "engine/geo/grid.h"
#include "engine/geo/town.h"

#include <string>
#include <vector>

namespace isofield {

/// A part of Natural Earth's 1:10 million map, which is good to a kilometre or so.
struct Basemap {
    /// Closed rings; land is where an odd number of them overlap.
    std::vector<Polyline> land;
    std::vector<Polyline> coast;
    std::vector<Polyline> countries;
    std::vector<Polyline> provinces;
    /// Largest first.
    std::vector<Town> towns;

    [[nodiscard]] bool isLand(Point point) const;
};

/// In lon/lat. Where `area` runs past ±180°, so do the longitudes.
[[nodiscard]] Basemap basemapWithin(const Box& area);

/// How many of these lon/lat points lie on land.
[[nodiscard]] std::size_t countOnLand(const Polyline& points);

/// On the plane of `grid`, reaching `reachMetres` from its centre.
[[nodiscard]] Basemap basemapAround(const Grid& grid, double reachMetres);

} // namespace isofield
