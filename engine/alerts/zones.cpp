#include "engine/alerts/zones.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/geo/vector_file.h"
#include "engine/operators/raster/clip.h"

#include <map>

namespace isofield {

std::vector<Zone> readZones(const std::string& path) {
    std::vector<Zone> zones;
    std::map<std::string, std::size_t> places;
    std::size_t features = 0;
    readShapes(path, {"name", "zone", "title", "label", "id"}, std::nullopt, [&](Shape& shape) {
        const auto given = std::find_if(shape.attributes.begin(), shape.attributes.end(),
                                        [](const std::string& text) { return !text.empty(); });
        const std::string name = given != shape.attributes.end() ? *given : "zone " + std::to_string(features + 1);
        ++features;
        // A zone that was skipped would never alert.
        if (shape.rings.empty() && shape.points.empty())
            throw IoError{path, inQuotes(name) + " is neither a polygon nor a point", "draw it as one, or take it out"};
        if (places.try_emplace(name, zones.size()).second)
            zones.push_back({name, {}});
        Zone& zone = zones[places[name]];
        for (const Point point : shape.points)
            zone.shapes.push_back({{point, point}});
        if (!shape.rings.empty())
            zone.shapes.push_back(std::move(shape.rings));
    });
    if (zones.empty())
        throw IoError{path, "it holds no zone", "draw each as a polygon with a name"};
    return zones;
}

std::vector<Zone> zonesOf(const Rule& rule) {
    std::vector<Zone> zones = rule.zones.empty() ? std::vector<Zone>{} : readZones(rule.zones);
    for (const Zone& drawn : rule.drawn) {
        auto same = std::find_if(zones.begin(), zones.end(), [&](const Zone& zone) { return zone.name == drawn.name; });
        if (same == zones.end())
            same = zones.insert(same, {drawn.name, {}});
        same->shapes.insert(same->shapes.end(), drawn.shapes.begin(), drawn.shapes.end());
    }
    return zones;
}

CellList cellsOf(const Zone& zone, const Grid& grid) {
    Polyline corners;
    for (const auto& rings : zone.shapes)
        corners.insert(corners.end(), rings.at(0).begin(), rings.at(0).end());
    CellList cells;
    for (const Place& place : {Place{Area{zone.shapes, Crs{}, zone.name}}, Place{corners}}) {
        try {
            const Clip clip{grid, place};
            for (int row = clip.box().top; row < clip.box().bottom; ++row)
                for (const Clip::Run run : clip.runsIn(row))
                    for (int column = run.left; column < run.right; ++column)
                        cells.push_back(indexOf({column, row}, grid));
            break;
        } catch (const UsageError&) { // it keeps none
        }
    }
    return cells;
}

} // namespace isofield
