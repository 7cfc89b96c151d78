#pragma once

#include "engine/base/time.h"
#include "engine/geo/grid.h"

#include <cstddef>
#include <vector>

namespace isofield {

/// A point where cells meet, counted from the grid's north-west corner.
struct Corner {
    int column = 0;
    int row = 0;
    /// The edge from here to the next corner touches no data or the grid's border: observation ends there.
    bool open = false;
};

/// A closed, simple ring with the region on its left when north is up. The first corner is not repeated.
using Ring = std::vector<Corner>;

/// The cells that a ring encloses: above zero for an outer ring, and below for a hole.
[[nodiscard]] inline double cellsWithin(const Ring& ring) {
    double cells = 0;
    for (std::size_t i = 0; i < ring.size(); ++i)
        cells += double(ring[i].column) * (ring[i].row - ring[(i + 1) % ring.size()].row);
    return cells;
}

/// A 4-connected set of passing cells.
struct Region {
    int id = 0;
    std::size_t cells = 0;
    double areaKm2 = 0;
    Point centroidLonLat;
    /// The region's most extreme value on the threshold's side; in a band, the highest.
    float peak = 0;
    /// The position of the worst reading in the region or, without one, of the cell in the middle of those that have
    /// the peak.
    Point peakLonLat;
    /// Some edge is open, so the hazard may be larger than the region.
    bool atLeast = false;
    /// The outer ring, then the holes; a region across the seam of a worldwide raster has further outer rings among
    /// those. Empty unless the plan needs outlines.
    std::vector<Ring> outline;
    Cell peakCell;

    // The remaining members come from tracking the region from frame to frame.
    Duration age{};
    /// Tracking began part-way through the feed, with the region already there, so the region may be older.
    bool ageAtLeast = false;
    /// The growth since the previous frame, if the region was seen there.
    std::optional<double> growthKm2PerHour;
    /// The speed of the centroid. Unknown for a new region, and across a split or a merge.
    std::optional<double> metresPerSecond;
    /// The centroid's heading, clockwise from north. Unknown if the speed is unknown or zero.
    std::optional<double> headingDegrees;
};

/// What has become of a region since the previous frame.
struct RegionEvent {
    enum class Kind { Appear, Split, Merge, Vanish };
    Kind kind = Kind::Appear;
    int id = 0;
    /// The ids of the parts that split off, or of the regions that merged into this one.
    std::vector<int> others{};
};
inline constexpr const char* regionEventNames[] = {"appear", "split", "merge", "vanish"};

} // namespace isofield
