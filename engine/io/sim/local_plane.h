#pragma once

#include "engine/geo/geometry.h"

#include <cmath>
#include <numbers>

namespace isofield {

inline constexpr double radiansPerDegree = std::numbers::pi / 180;

/// A plane of kilometres east and north of a place. It is linear in lon/lat, which is accurate enough for a made-up
/// world of some hundred kilometres.
class LocalPlane {
public:
    explicit LocalPlane(Point lonLat)
        : m_origin{lonLat}, m_kmPerDegreeEast{kmPerDegree * std::cos(lonLat.y * radiansPerDegree)} {}

    [[nodiscard]] Point km(Point lonLat) const {
        return {(lonLat.x - m_origin.x) * m_kmPerDegreeEast, (lonLat.y - m_origin.y) * kmPerDegree};
    }
    [[nodiscard]] Point lonLat(Point km) const {
        return {m_origin.x + km.x / m_kmPerDegreeEast, m_origin.y + km.y / kmPerDegree};
    }
    [[nodiscard]] double kmBetween(Point a, Point b) const {
        return std::hypot((a.x - b.x) * m_kmPerDegreeEast, (a.y - b.y) * kmPerDegree);
    }

private:
    static constexpr double kmPerDegree = 111.2;
    Point m_origin;
    double m_kmPerDegreeEast;
};

} // namespace isofield
