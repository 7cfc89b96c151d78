#include "engine/geo/simple_cover.h"

#include "engine/geo/gdal_support.h"

#include <ogr_geometry.h>

namespace isofield {

std::vector<Polyline> simpleCoverOf(const std::vector<Polyline>& rings, std::size_t mostPoints) {
    using Geometry = std::unique_ptr<OGRGeometry>;
    initGdal();
    OGRMultiPolygon given;
    Box bounds;
    for (const Polyline& ring : rings) {
        OGRLinearRing points;
        for (const Point point : ring) {
            points.addPoint(point.x, point.y);
            bounds.include(point);
        }
        points.closeRings();
        OGRPolygon polygon;
        polygon.addRing(&points);
        given.addGeometry(&polygon);
    }
    // The buffer is wider than all that the two simplifications can cut off.
    std::vector<Polyline> simple;
    for (double tolerance = 0.1; !rings.empty(); tolerance *= 2) {
        const Geometry fewer{given.SimplifyPreserveTopology(tolerance)};
        const Geometry wider{fewer ? fewer->Buffer(1.7 * tolerance, 2) : nullptr};
        const Geometry cover{
            wider ? OGRGeometryFactory::forceToMultiPolygon(wider->SimplifyPreserveTopology(tolerance / 2)) : nullptr};
        if (!cover || wkbFlatten(cover->getGeometryType()) != wkbMultiPolygon)
            return {};
        simple.clear();
        std::size_t count = 0;
        for (const OGRPolygon* polygon : *cover->toMultiPolygon()) {
            Polyline& ring = simple.emplace_back();
            for (const OGRPoint& point : *polygon->getExteriorRing())
                ring.push_back({point.getX(), point.getY()});
            count += ring.size();
        }
        if (count <= mostPoints || tolerance > bounds.longerSide())
            break;
        if (count > 8 * mostPoints) // a much larger tolerance is needed, and each round is slow
            tolerance *= 2;
    }
    return simple;
}

} // namespace isofield
