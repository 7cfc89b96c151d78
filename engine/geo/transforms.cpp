#include "engine/geo/transforms.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"

#include <cmath>

namespace isofield {
namespace {

Grid sized(Grid grid, double columns, double rows, const char* operation) {
    if (!(std::max(columns, rows) <= 1e9))
        throw UsageError{operation, "the result would have more than a billion cells a side", "use larger cells"};
    grid.columns = int(std::max(columns, 1.0));
    grid.rows = int(std::max(rows, 1.0));
    return grid;
}

Grid after(Magnification by, Grid grid) {
    grid.cell /= by.factor;
    return sized(grid, double(grid.columns) * by.factor, double(grid.rows) * by.factor, "MAGNIFY");
}

Grid after(Reduction by, Grid grid) {
    grid.cell *= by.factor;
    return sized(grid, std::ceil(double(grid.columns) / by.factor), std::ceil(double(grid.rows) / by.factor), "REDUCE");
}

// Bounds that are a whole number of cells must not gain one from rounding.
constexpr double slack = 1e-6;

Grid after(const Reprojection& onto, const Grid& grid) {
    const Box box = footprintOf(grid, onto.crs);
    if (box.empty())
        throw UsageError{"REPROJECT", "no part of the raster has a place in " + inQuotes(onto.crs.text()),
                         "choose a CRS for its part of the world"};
    const double left = std::floor(box.west / onto.cell + slack), top = std::ceil(box.north / onto.cell - slack);
    return sized({onto.crs, left * onto.cell, top * onto.cell, onto.cell},
                 std::ceil(box.east / onto.cell - slack) - left, top - std::floor(box.south / onto.cell + slack),
                 "REPROJECT");
}

Grid after(const AffineTransform& affinity, const Grid& grid) {
    Box box;
    for (const Point corner : {Point{0, 0}, {0, 1}, {1, 0}, {1, 1}})
        box.include(affinity(grid.extent().at(corner.x, corner.y), grid));
    return sized({grid.crs, box.west, box.north, grid.cell, 0, 0, grid.aspect},
                 std::ceil(box.width() / grid.cell - slack), std::ceil(box.height() / grid.cellHeight() - slack),
                 affinity.aboutCentre ? "ROTATE" : "AFFINE");
}

/// A lattice over the grid, and the points between its nodes where the Earth ends.
Polyline samplesOf(const Grid& grid, const Projection& projection) {
    constexpr int steps = 64, across = steps + 1;
    Polyline lattice;
    for (int row = 0; row < across; ++row)
        for (int column = 0; column < across; ++column)
            lattice.push_back(grid.extent().at(double(column) / steps, double(row) / steps));
    Polyline images = lattice;
    projection.apply(images);
    for (std::size_t i = 0; i < lattice.size(); ++i)
        for (const std::size_t next : {i % across == steps ? i : i + 1, i + across})
            if (const bool here = std::isfinite(images[i].x);
                next < lattice.size() && here != std::isfinite(images[next].x))
                images.push_back(projection.nearest(lattice[here ? next : i], lattice[here ? i : next]));
    std::erase_if(images, [](Point point) { return !std::isfinite(point.x); });
    return images;
}

} // namespace

Point AffineTransform::operator()(Point point, const Grid& grid) const {
    const Point origin = aboutCentre ? grid.extent().centre() : Point{};
    const double x = point.x - origin.x, y = point.y - origin.y;
    return {origin.x + terms[0] * x + terms[1] * y + terms[2], origin.y + terms[3] * x + terms[4] * y + terms[5]};
}

AffineTransform AffineTransform::inverse() const {
    const auto [a, b, c, d, e, f] = terms;
    const double by = determinant();
    return {{e / by, -b / by, (b * f - e * c) / by, -d / by, a / by, (d * c - a * f) / by}, aboutCentre, resampling};
}

Grid gridAfter(const SpatialTransform& transform, const Grid& grid) {
    return std::visit([&](const auto& kind) { return after(kind, grid); }, transform);
}

Box footprintOf(const Grid& grid, const Crs& crs) {
    if (grid.crs.matches(crs))
        return grid.extent();
    Polyline points = samplesOf(grid, {grid.crs, crs});
    // Mercator's planes run on without end.
    std::erase_if(points, [&](Point point) { return std::abs(point.y) * crs.metresPerUnit() > 3.1e7; });
    Box box;
    for (const Point point : points)
        box.include(point);
    if (crs.isProjected() || box.empty())
        return box;

    // The widest gap between longitudes is the side of the globe that the grid is not on.
    for (Point& point : points)
        point.x = wrappedLongitude(point.x);
    std::sort(points.begin(), points.end(), [](Point a, Point b) { return a.x < b.x; });
    box.west = points.front().x;
    box.east = points.back().x;
    for (std::size_t i = 1; i < points.size(); ++i)
        if (points[i - 1].x + 360 - points[i].x < box.width())
            box = {points[i].x, box.south, points[i - 1].x + 360, box.north};
    if (box.width() > 350)
        box = {-180, box.south, 180, box.north};
    const Projection back{crs, grid.crs};
    for (const double pole : {-90, 90})
        if (const auto place = grid.crs.isProjected() ? back({0, pole}) : std::nullopt; place && grid.cellAt(*place))
            box = {-180, std::min(box.south, pole), 180, std::max(box.north, pole)};
    return box;
}

} // namespace isofield
