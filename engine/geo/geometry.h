#pragma once

#include <algorithm>
#include <limits>
#include <vector>

namespace isofield {

/// A position, with the easting or longitude first, whatever order the CRS declares.
struct Point {
    double x = 0;
    double y = 0;
    friend bool operator==(Point, Point) = default;
};

using Polyline = std::vector<Point>;

/// An axis-aligned rectangle, empty by default.
struct Box {
    double west = std::numeric_limits<double>::infinity();
    double south = std::numeric_limits<double>::infinity();
    double east = -std::numeric_limits<double>::infinity();
    double north = -std::numeric_limits<double>::infinity();

    [[nodiscard]] bool empty() const { return west > east || south > north; }
    [[nodiscard]] double width() const { return east - west; }
    [[nodiscard]] double height() const { return north - south; }
    [[nodiscard]] double longerSide() const { return std::max(width(), height()); }
    [[nodiscard]] Point centre() const { return {(west + east) / 2, (south + north) / 2}; }
    /// The point at the given shares of the width and height, from the south-west.
    [[nodiscard]] Point at(double across, double up) const { return {west + across * width(), south + up * height()}; }
    [[nodiscard]] Box grownBy(double margin) const {
        return {west - margin, south - margin, east + margin, north + margin};
    }
    [[nodiscard]] bool contains(Point p) const { return p.x >= west && p.x <= east && p.y >= south && p.y <= north; }
    [[nodiscard]] bool meets(const Box& other) const {
        return west <= other.east && other.west <= east && south <= other.north && other.south <= north;
    }
    void include(Point p) {
        *this = {std::min(west, p.x), std::min(south, p.y), std::max(east, p.x), std::max(north, p.y)};
    }
    friend bool operator==(const Box&, const Box&) = default;
};

/// Wraps a longitude into the range from -180 to 180.
[[nodiscard]] inline double wrappedLongitude(double degrees) {
    return degrees > 180 ? degrees - 360 : degrees < -180 ? degrees + 360 : degrees;
}

} // namespace isofield
