#pragma once

#include "engine/geo/grid.h"

#include <vector>

namespace isofield {

/// The straight-line distance between two lon/lat points on the WGS 84 ellipsoid, which for near points is the distance
/// on the ground.
[[nodiscard]] double chordMetres(Point from, Point to);
/// The bearing from one lon/lat point to a nearby one, clockwise from north.
[[nodiscard]] double bearingDegrees(Point from, Point to);

/// Whether the plane shows the ground near `point` as in a mirror, as one with axes to the south and the west does.
[[nodiscard]] bool isMirrored(const Crs& plane, Point point);

/// Ties a grid to the Earth: where its points lie, and how large its cells really are. One thread at a time.
class Ground {
public:
    explicit Ground(const Grid& grid);

    [[nodiscard]] const Grid& grid() const { return m_grid; }

    /// Converts a point to lon/lat. A point beyond the projection's rim is moved onto the rim, towards the grid's
    /// centre.
    [[nodiscard]] Point lonLat(Point onPlane) const;
    [[nodiscard]] Polyline lonLat(const Polyline& onPlane) const;

    struct Stretch {
        /// The area on the WGS 84 ellipsoid.
        double squareMetres = 0;
        /// The centroid of the area, in cells from the grid's western edge.
        double middleColumn = 0;
    };
    /// Measures the cells from `left` up to but without `right`.
    [[nodiscard]] Stretch measure(int row, int left, int right) const;
    /// The largest share by which a short distance on the plane differs from the true distance, anywhere on the grid.
    [[nodiscard]] double worstDistortion() const { return m_worstDistortion; }

private:
    Grid m_grid;
    Projection m_toLonLat;
    int m_step; // cells between the nodes at which areas are measured
    std::size_t m_nodesAcross;
    std::vector<double> m_areas; // one cell's area at each node
    double m_worstDistortion = 0;
};

} // namespace isofield
