#include "engine/io/sim/roads.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/geo/basemap.h"
#include "engine/geo/vector_file.h"
#include "engine/io/sim/local_plane.h"
#include "engine/io/sim/seeded_rng.h"

namespace isofield {
namespace {

/// Keeps the stretches of `line` whose points all lie within `area`.
void appendWithin(const Polyline& line, const Box& area, double traffic, std::vector<Road>& roads) {
    for (auto from = line.begin(); from != line.end();) {
        from = std::find_if(from, line.end(), [&](Point point) { return area.contains(point); });
        const auto to = std::find_if(from, line.end(), [&](Point point) { return !area.contains(point); });
        if (std::adjacent_find(from, to, std::not_equal_to{}) != to)
            roads.push_back({{from, to}, traffic});
        from = to;
    }
}

/// Bends the straight line by a few waves, which fade out at both ends.
Polyline winding(Point from, Point to, const LocalPlane& plane, double bend, SeededRng rng) {
    std::array<double, 9> waves{};
    for (std::size_t i = 0; i < waves.size(); ++i)
        waves[i] = rng.normal() * bend / std::pow(double(i + 1), 1.4);
    const Point a = plane.km(from), b = plane.km(to);
    const int steps = std::max(8, int(plane.kmBetween(from, to)));
    Polyline line;
    for (int step = 0; step <= steps; ++step) {
        const double along = double(step) / steps;
        double aside = 0;
        for (std::size_t i = 0; i < waves.size(); ++i)
            aside += waves[i] * std::sin(double(i + 1) * std::numbers::pi * along);
        line.push_back(plane.lonLat(
            {a.x + along * (b.x - a.x) - aside * (b.y - a.y), a.y + along * (b.y - a.y) + aside * (b.x - a.x)}));
    }
    return line;
}

std::vector<Road> roadsOf(const TownRoads& layout, const Box& area) {
    const Basemap map = basemapWithin(area.grownBy(0.1));
    std::vector<Town> towns = map.towns;
    towns.insert(towns.end(), layout.towns.begin(), layout.towns.end());
    std::erase_if(towns, [&](const Town& town) { return !area.contains(town.position) || !map.isLand(town.position); });

    const LocalPlane plane{area.centre()};
    const auto km2 = [&](const Town& a, const Town& b) { return std::pow(plane.kmBetween(a.position, b.position), 2); };
    std::vector<Road> roads;
    for (std::size_t i = 0; i < towns.size(); ++i)
        for (std::size_t j = 0; j < i; ++j) {
            // Gabriel's graph: two towns are neighbours if no third lies in the circle that they span.
            const Town &a = towns[i], &b = towns[j];
            if (km2(a, b) == 0 || std::any_of(towns.begin(), towns.end(),
                                              [&](const Town& c) { return km2(a, c) + km2(c, b) < km2(a, b); }))
                continue;
            for (std::uint64_t attempt = 0; attempt < 40; ++attempt) {
                const Polyline line = winding(a.position, b.position, plane, 0.05 + 0.002 * double(attempt),
                                              SeededRng{attempt}.keyed(i).keyed(j));
                if (std::all_of(line.begin(), line.end(), [&](Point point) { return map.isLand(point); })) {
                    appendWithin(line, area, std::pow(std::max(a.population, 1.0) * std::max(b.population, 1.0), 0.15),
                                 roads);
                    break;
                }
            }
        }
    return roads;
}

std::vector<Road> roadsOf(const StreetGrid& layout, const Box& area) {
    const LocalPlane plane{area.centre()};
    const double block = layout.blockMetres / 1000, reach = plane.kmBetween(area.centre(), area.at(1, 1));
    constexpr int mostStreets = 1000;
    if (2 * reach / block > mostStreets)
        throw IoError{"network", "the area is more than " + formatCount(mostStreets) + " blocks across",
                      "raise 'block_m'"};
    const int half = int(reach / block) + 1;
    std::vector<Road> roads;
    SeededRng rng{0};
    for (const double bearing : {layout.bearingDegrees, layout.bearingDegrees + 90}) {
        const double east = std::sin(bearing * radiansPerDegree), north = std::cos(bearing * radiansPerDegree);
        for (int street = -half; street <= half; ++street) {
            const double aside = (street + rng.uniform(-0.2, 0.2)) * block;
            Polyline line;
            for (int corner = -2 * half; corner <= 2 * half; ++corner) {
                const double along = corner * block / 2;
                line.push_back(plane.lonLat({along * east + aside * north, along * north - aside * east}));
            }
            appendWithin(line, area, street % 6 == 0 ? 3 : 1, roads);
        }
    }
    return roads;
}

} // namespace

std::vector<Road> generateRoads(const NetworkPlan& plan) {
    std::vector<Road> roads = std::visit([&](const auto& layout) { return roadsOf(layout, plan.area); }, plan.layout);
    if (roads.empty())
        throw IoError{"network", "no road fits into the scenario's area", "widen 'area', or list more towns on land"};
    return roads;
}

std::vector<Road> readRoads(const std::filesystem::path& path, const Box& area) {
    std::vector<Road> roads;
    readShapes(path, {}, std::nullopt, [&](const Shape& shape) {
        for (const Polyline& line : shape.lines)
            appendWithin(line, area, 1, roads);
    });
    if (roads.empty())
        throw IoError{path.string(),
                      "no line lies within the scenario's area, " +
                          join({formatNumber(area.west), formatNumber(area.south), formatNumber(area.east),
                                formatNumber(area.north)},
                               ","),
                      "give a line layer of that area, or write a scenario for this one"};
    return roads;
}

} // namespace isofield
