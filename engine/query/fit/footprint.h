#pragma once

#include "engine/sources/feed.h"

#include <array>

namespace isofield {

/// Where a feed's sensors are, on one plane and in its units.
struct Footprint {
    /// Round all positions but the strays.
    Box bounds;
    /// The median distance from a distinct position to its nearest other; 0 where there is only one, or so many that
    /// it is sure to be under 1/128 of the longer side.
    double spacing = 0;

    /// Takes in a later footprint of the same feed, if that has sensors beyond the bounds or much closer together.
    /// Returns whether it has.
    bool takeIn(const Footprint& later);
};

/// The distinct positions of a feed, in bounded memory and whatever the order of its rows.
///
/// Strays are the farthest positions, at most one or 5% of them, that lie over 8 times as far from the middle as all
/// the rest do. Among fewer than 8 positions there are none.
class PositionSample {
public:
    /// `feed` must outlive the sample.
    PositionSample(const Feed& feed, const Workers& workers);

    /// For a feed in a geographic CRS: the middle of the positions on the globe, also across 180° and the poles.
    [[nodiscard]] Point middleLonLat() const;
    /// One stray in the feed's CRS, and how many of them the sample holds.
    [[nodiscard]] std::optional<std::pair<Point, std::size_t>> strays() const { return m_strays; }

    /// Throws UsageError if no position has an image on the plane.
    [[nodiscard]] Footprint footprintOn(const Crs& plane, const Workers& workers) const;

private:
    using Place = std::array<double, 3>;

    [[nodiscard]] Place placeOf(Point position) const;
    [[nodiscard]] double distanceFromMiddle(Point position) const;
    void setStraysAside();

    const Feed& m_feed;
    Polyline m_positions;
    bool m_complete = true;
    Place m_middle{};
    double m_fence = std::numeric_limits<double>::infinity();
    std::optional<std::pair<Point, std::size_t>> m_strays;
};

} // namespace isofield
