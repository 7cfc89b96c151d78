#include "engine/geo/ground.h"

#include <array>
#include <cmath>
#include <numbers>

namespace isofield {
namespace {

using Vector = std::array<double, 3>;

Vector fromEarthCentre(Point lonLat) {
    constexpr double equatorMetres = 6'378'137, eccentricity2 = 6.69437999014e-3, radian = std::numbers::pi / 180;
    const double sine = std::sin(lonLat.y * radian), cosine = std::cos(lonLat.y * radian);
    const double normal = equatorMetres / std::sqrt(1 - eccentricity2 * sine * sine);
    return {normal * cosine * std::cos(lonLat.x * radian), normal * cosine * std::sin(lonLat.x * radian),
            normal * (1 - eccentricity2) * sine};
}

Vector chord(Point from, Point to) {
    const Vector a = fromEarthCentre(from), b = fromEarthCentre(to);
    return {b[0] - a[0], b[1] - a[1], b[2] - a[2]};
}

/// A grid in lon/lat may run past 180°, and half a cell past a pole.
Point onGlobe(Point lonLat) {
    return {wrappedLongitude(lonLat.x), std::clamp(lonLat.y, -90.0, 90.0)};
}

double dot(const Vector& a, const Vector& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

} // namespace

double chordMetres(Point from, Point to) {
    const Vector line = chord(from, to);
    return std::sqrt(dot(line, line));
}

double bearingDegrees(Point from, Point to) {
    constexpr double radian = std::numbers::pi / 180;
    const double east = wrappedLongitude(to.x - from.x) * std::cos((from.y + to.y) / 2 * radian);
    return std::fmod(std::atan2(east, to.y - from.y) / radian + 360, 360);
}

bool isMirrored(const Crs& plane, Point point) {
    Polyline places{point, {point.x + 100, point.y}, {point.x, point.y + 100}};
    Projection{plane, Crs{}}.apply(places);
    const Vector x = chord(places[0], places[1]), y = chord(places[0], places[2]);
    return dot({x[1] * y[2] - x[2] * y[1], x[2] * y[0] - x[0] * y[2], x[0] * y[1] - x[1] * y[0]},
               fromEarthCentre(places[0])) < 0;
}

Ground::Ground(const Grid& grid)
    : m_grid{grid}, m_toLonLat{grid.crs, Crs{}}, m_step{(std::max(grid.columns, grid.rows) + 63) / 64},
      m_nodesAcross{std::size_t(grid.columns / m_step + 2)} {
    // Each node is a cell's centre, measured by a small cross.
    constexpr double crossMetres = 1000;
    const double metresPerUnit = grid.cellMetres() / grid.cell, arm = crossMetres / 2 / metresPerUnit;
    const int nodesDown = grid.rows / m_step + 2;
    Polyline ends;
    for (int down = 0; down < nodesDown; ++down)
        for (int across = 0; across < int(m_nodesAcross); ++across) {
            auto [x, y] = grid.centreOf({across * m_step, down * m_step});
            y = grid.crs.isProjected() ? y : std::clamp(y, arm - 90, 90 - arm);
            ends.insert(ends.end(), {{x - arm, y}, {x + arm, y}, {x, y - arm}, {x, y + arm}});
        }
    m_toLonLat.apply(ends);

    const double planeArea = grid.cellMetres() * grid.cellMetres() * grid.aspect;
    for (std::size_t node = 0; node * 4 < ends.size(); ++node) {
        const Vector east = chord(ends[node * 4], ends[node * 4 + 1]);
        const Vector north = chord(ends[node * 4 + 2], ends[node * 4 + 3]);
        const double unit = crossMetres * crossMetres;
        const double e = dot(east, east) / unit, f = dot(east, north) / unit, g = dot(north, north) / unit;
        const bool onEarth = std::isfinite(e + g);
        m_areas.push_back(planeArea * (onEarth ? std::sqrt(std::max(1e-12, e * g - f * f)) : 1));

        if (!onEarth || int(node % m_nodesAcross) * m_step >= grid.columns ||
            int(node / m_nodesAcross) * m_step >= grid.rows)
            continue;
        const double spread = std::hypot((e - g) / 2, f); // the axes of Tissot's ellipse lie this far from the mean
        for (const double scale2 : {(e + g) / 2 + spread, (e + g) / 2 - spread})
            m_worstDistortion = std::max(m_worstDistortion, std::abs(1 / std::sqrt(std::max(scale2, 1e-12)) - 1));
    }
}

Point Ground::lonLat(Point onPlane) const {
    return onGlobe(m_toLonLat.nearest(onPlane, m_grid.extent().centre()));
}

Polyline Ground::lonLat(const Polyline& onPlane) const {
    Polyline places = onPlane;
    m_toLonLat.apply(places);
    for (std::size_t i = 0; i < places.size(); ++i)
        places[i] = std::isfinite(places[i].x) ? onGlobe(places[i]) : lonLat(onPlane[i]);
    return places;
}

Ground::Stretch Ground::measure(int row, int left, int right) const {
    const double* above = &m_areas[std::size_t(row / m_step) * m_nodesAcross];
    const double down = double(row % m_step) / m_step;
    const auto atNode = [&](int node) { return above[node] + down * ((above + m_nodesAcross)[node] - above[node]); };
    double total = 0, moment = 0;
    for (int node = left / m_step; left < right; ++node) { // between two nodes the area is linear
        const int end = std::min(right, (node + 1) * m_step);
        const double across = ((left + end - 1) / 2.0 - node * m_step) / m_step;
        const double area = (end - left) * (atNode(node) + across * (atNode(node + 1) - atNode(node)));
        total += area;
        moment += area * (left + end) / 2;
        left = end;
    }
    return {total, moment / total};
}

} // namespace isofield
