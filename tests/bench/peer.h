#pragma once

#include <vector>

namespace isofield::bench {

/// A reading for the peer, in cells from the north-west corner of the grid. `lag` is c·dt.
struct PeerPoint {
    float x;
    float y;
    float lag;
    float value;
};

/// IDW with a power of 2 on nanoflann, as a careful user would write it: the grid is divided into a band for each
/// thread, and each builds a tree of the points in reach of its band and queries it. `neighbors` of 0 takes every point
/// within the radius. It has no repeats rule, and applies the radius only to the k that it found.
[[nodiscard]] std::vector<float> peerField(const std::vector<PeerPoint>& points, int side, int neighbors, float radius,
                                           unsigned threads);

} // namespace isofield::bench
