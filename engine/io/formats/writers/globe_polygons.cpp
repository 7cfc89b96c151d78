#include "engine/io/formats/writers/globe_polygons.h"

#include "engine/base/errors.h"
#include "engine/geo/gdal_support.h"

#include <ogr_geometry.h>

#include <cmath>

namespace isofield {
namespace {

using Geometry = std::unique_ptr<OGRGeometry>;

Geometry checked(OGRGeometry* geometry) {
    if (!geometry)
        throw IoError{"", "cannot cut a region at 180°: " + gdalReason(), "map a smaller area with --extent"};
    return Geometry{geometry};
}

Geometry shapeOf(const Polyline& ring, double shift) {
    OGRLinearRing points;
    for (const Point point : ring)
        points.addPoint(point.x + shift, point.y);
    points.closeRings();
    OGRPolygon polygon;
    polygon.addRing(&points);
    return checked(polygon.IsValid() ? polygon.clone() : checked(polygon.MakeValid())->Buffer(0));
}

Geometry world() {
    return shapeOf({{-180, -90}, {180, -90}, {180, 90}, {-180, 90}}, 0);
}

double twiceTheArea(const Polyline& ring) {
    double sum = 0;
    for (std::size_t i = 1; i < ring.size(); ++i)
        sum += (ring[i - 1].x - ring[i].x) * (ring[i - 1].y + ring[i].y - 2 * ring[0].y);
    return sum;
}

/// The part of the map to the left of a ring.
Geometry leftOf(Polyline ring, bool isHole, bool vast) {
    for (std::size_t i = 1; i < ring.size(); ++i)
        ring[i].x += 360 * std::round((ring[i - 1].x - ring[i].x) / 360);
    const double turn = 360 * std::round((ring.back().x - ring.front().x) / 360);
    if (turn != 0) { // a ring round a pole: five laps span the map with room to spare
        Polyline band;
        for (int lap = -2; lap <= 2; ++lap)
            for (std::size_t i = 1; i < ring.size(); ++i)
                band.push_back({ring[i].x + lap * turn, ring[i].y});
        const double pole = turn > 0 ? 90 : -90;
        band.insert(band.end(), {{band.back().x, pole}, {band.front().x, pole}});
        return checked(shapeOf(band, 0)->Intersection(world().get()));
    }
    Geometry inside = shapeOf(ring, 0);
    for (const double shift : {-360, 360})
        inside = checked(inside->Union(shapeOf(ring, shift).get()));
    return checked((vast ? twiceTheArea(ring) > 0 : !isHole) ? world()->Intersection(inside.get())
                                                             : world()->Difference(inside.get()));
}

void collect(const OGRGeometry& geometry, std::vector<Polygon>& polygons) {
    const OGRwkbGeometryType type = wkbFlatten(geometry.getGeometryType());
    if (OGR_GT_IsSubClassOf(type, wkbGeometryCollection))
        for (const OGRGeometry* part : *geometry.toGeometryCollection())
            collect(*part, polygons);
    if (type != wkbPolygon || geometry.IsEmpty())
        return;
    Polygon& polygon = polygons.emplace_back();
    for (const OGRLinearRing* points : *geometry.toPolygon()) {
        Polyline& ring = polygon.emplace_back();
        for (const OGRPoint& point : *points)
            ring.push_back({point.getX(), point.getY()});
        if ((twiceTheArea(ring) > 0) != (polygon.size() == 1))
            std::reverse(ring.begin(), ring.end());
    }
}

} // namespace

std::vector<Polygon> cutAtAntimeridian(Polygon polygon, bool frayed, std::size_t vastRings) {
    const auto jumps = [](const Polyline& ring) {
        return std::adjacent_find(ring.begin(), ring.end(),
                                  [](Point a, Point b) { return std::abs(a.x - b.x) > 180; }) != ring.end();
    };
    if (!frayed && vastRings == 0 && std::none_of(polygon.begin(), polygon.end(), jumps))
        return {std::move(polygon)};
    initGdal();
    Geometry region = world();
    for (std::size_t i = 0; i < polygon.size(); ++i)
        region = checked(checked(region->Intersection(leftOf(polygon[i], i > 0, i < vastRings).get()))->Buffer(0));
    std::vector<Polygon> parts;
    collect(*region, parts);
    return parts;
}

} // namespace isofield
