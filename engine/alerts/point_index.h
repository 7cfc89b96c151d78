#pragma once

#include "engine/geo/geometry.h"

#include <cmath>
#include <cstdint>
#include <tuple>

namespace isofield {

/// A square of a lattice on a plane.
struct Square {
    std::int64_t row = 0;
    std::int64_t column = 0;

    /// All points that are not finite share one square.
    [[nodiscard]] static Square holding(Point point, double side) {
        const auto along = [&](double at) {
            return std::int64_t(std::floor(std::abs(at / side) < 1e15 ? at / side : 2e15));
        };
        return {along(point.y), along(point.x)};
    }
    friend auto operator<=>(Square, Square) = default;
};

/// Finds the points that lie in or round a box, by the squares that they are in.
class PointIndex {
public:
    /// `pointAt` gives the point of each item below `count`.
    template <class PointAt>
    PointIndex(std::size_t count, double side, PointAt pointAt) : m_side{side} {
        m_items.reserve(count);
        for (std::size_t i = 0; i < count; ++i)
            m_items.emplace_back(Square::holding(pointAt(i), side), i);
        std::sort(m_items.begin(), m_items.end());
    }

    /// Visits each item whose square meets the box.
    template <class Visit>
    void forEachIn(const Box& box, Visit visit) const {
        const Square first = Square::holding({box.west, box.south}, m_side),
                     last = Square::holding({box.east, box.north}, m_side);
        const auto seek = [&](Square square) {
            return std::lower_bound(m_items.begin(), m_items.end(), Item{square, 0});
        };
        for (auto item = seek(first); item != m_items.end() && item->first.row <= last.row;)
            if (item->first.column < first.column)
                item = seek({item->first.row, first.column});
            else if (item->first.column > last.column)
                item = seek({item->first.row + 1, first.column});
            else
                visit((item++)->second);
    }
    template <class Visit>
    void forEachNear(Point point, double reach, Visit visit) const {
        forEachIn(Box{point.x, point.y, point.x, point.y}.grownBy(reach), visit);
    }

private:
    using Item = std::pair<Square, std::size_t>;

    double m_side;
    std::vector<Item> m_items;
};

[[nodiscard]] inline double distanceBetween(Point a, Point b) {
    return std::hypot(a.x - b.x, a.y - b.y);
}

} // namespace isofield
