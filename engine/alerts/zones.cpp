#include "engine/alerts/zones.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/geo/vector_file.h"
#include "engine/model/station_registry.h"
#include "engine/operators/raster/clip.h"

#include <map>
#include <numbers>

namespace isofield {
namespace {

/// A box of cells that is sure to hold all of a box in lon/lat. Only a small box is sure to keep its shape.
CellBox cellsRound(const Box& bounds, const Grid& grid, const Projection& toGrid) {
    Polyline points;
    for (const double up : {-0.1, 0.5, 1.1})
        for (const double across : {-0.1, 0.5, 1.1})
            points.push_back(bounds.at(across, up));
    toGrid.apply(points);
    Box places;
    for (const Point point : points) {
        if (!std::isfinite(point.x) || bounds.longerSide() > 10)
            return grid.cells();
        places.include(grid.placeOf(point));
    }
    const auto whole = [](double place) { return int(std::floor(std::clamp(place, -1e9, 1e9))); };
    return grid.cells().within(
        {whole(places.west) - 1, whole(places.south) - 1, whole(places.east) + 2, whole(places.north) + 2});
}

} // namespace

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

ZoneMap::ZoneMap(std::vector<Zone> zones) : m_zones{std::move(zones)} {
    for (std::size_t zone = 0; zone < m_zones.size(); ++zone) {
        m_areas.emplace_back(m_zones[zone].shapes, Crs{}, m_zones[zone].name);
        for (const std::vector<Polyline>& rings : m_zones[zone].shapes) {
            Part& part = m_parts.emplace_back(Part{{}, zone, rings.at(0).size() <= 2});
            for (const Polyline& ring : rings)
                for (const Point corner : ring)
                    part.bounds.include(corner);
            m_tallest = std::max(m_tallest, part.bounds.height());
        }
    }
    std::sort(m_parts.begin(), m_parts.end(),
              [](const Part& a, const Part& b) { return a.bounds.south < b.bounds.south; });
}

void ZoneMap::setGrid(const Grid& grid) {
    m_cells.assign(m_zones.size(), {});
    if (m_zones.empty())
        return;
    const Projection toGrid{Crs{}, grid.crs};
    const OneToOneProjection toLonLat{grid.crs, Crs{}, 10 * grid.cell};
    for (const Part& part : m_parts) {
        const CellBox box = part.isPoint ? CellBox{} : cellsRound(part.bounds, grid, toGrid);
        if (box.empty())
            continue;
        const Clip clip{grid, m_areas[part.zone], box, toLonLat};
        for (int row = clip.box().top; row < clip.box().bottom; ++row)
            for (const Clip::Run run : clip.runsIn(row))
                for (int column = run.left; column < run.right; ++column)
                    m_cells[part.zone].push_back(indexOf({column, row}, grid));
    }
    for (std::size_t zone = 0; zone < m_zones.size(); ++zone) {
        Polyline corners;
        for (const std::vector<Polyline>& rings : m_zones[zone].shapes)
            if (m_cells[zone].empty() || rings[0].size() <= 2)
                corners.insert(corners.end(), rings[0].begin(), rings[0].end());
        toGrid.apply(corners);
        for (const Point corner : corners)
            if (const std::optional<Cell> cell = grid.cellAt(corner))
                m_cells[zone].push_back(indexOf(*cell, grid));
        tidy(m_cells[zone]);
    }
}

std::vector<std::size_t> ZoneMap::zonesAt(Point lonLat, double reachMetres) const {
    constexpr double metresPerDegree = 111'200;
    const double up = std::max(reachMetres, StationRegistry::wanderMetres) / metresPerDegree,
                 across = up / std::max(std::cos(lonLat.y * std::numbers::pi / 180), 0.01);
    const Box near{lonLat.x - across, lonLat.y - up, lonLat.x + across, lonLat.y + up};
    std::vector<std::size_t> zones;
    for (auto part = std::partition_point(m_parts.begin(), m_parts.end(),
                                          [&](const Part& each) { return each.bounds.south < near.south - m_tallest; });
         part != m_parts.end() && part->bounds.south <= near.north; ++part)
        if (part->bounds.meets(near) && (part->isPoint || reachMetres > 0 || m_areas[part->zone].contains(lonLat)))
            zones.push_back(part->zone);
    std::sort(zones.begin(), zones.end());
    zones.erase(std::unique(zones.begin(), zones.end()), zones.end());
    return zones;
}

} // namespace isofield
