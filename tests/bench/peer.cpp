#include "tests/bench/peer.h"

#include <nanoflann.hpp>

#include <thread>

namespace isofield::bench {
namespace {

struct Cloud {
    std::vector<PeerPoint> points;

    [[nodiscard]] std::size_t kdtree_get_point_count() const { return points.size(); }
    [[nodiscard]] float kdtree_get_pt(std::size_t i, std::size_t axis) const {
        return axis == 0 ? points[i].x : axis == 1 ? points[i].y : points[i].lag;
    }
    template <class Bounds>
    bool kdtree_get_bbox(Bounds&) const {
        return false;
    }
};

template <int Dimensions>
using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<float, Cloud>, Cloud, Dimensions>;

struct WeightedMean {
    void add(float distance2, float value) {
        const float weight = 1 / std::max(distance2, 1e-12F);
        sum += weight * value;
        weights += weight;
    }
    float sum = 0;
    float weights = 0;
};

/// `estimate` adds the neighbours of a cell's centre to a mean.
template <class Estimate>
void fillRows(float* field, int side, int top, int bottom, Estimate estimate) {
    for (int row = top; row < bottom; ++row)
        for (int column = 0; column < side; ++column) {
            WeightedMean mean;
            estimate(std::array{float(column) + 0.5F, float(row) + 0.5F, 0.0F}, mean);
            field[std::ptrdiff_t(row) * side + column] = mean.sum / mean.weights;
        }
}

void fillBand(const std::vector<PeerPoint>& points, float* field, int side, int top, int bottom, int neighbors,
              float radius) {
    Cloud cloud;
    std::copy_if(points.begin(), points.end(), std::back_inserter(cloud.points),
                 [&](const PeerPoint& p) { return p.y >= float(top) - radius && p.y <= float(bottom) + radius; });
    if (neighbors == 0) {
        const Tree<2> tree{2, cloud, {32}};
        std::vector<std::pair<std::uint32_t, float>> found;
        fillRows(field, side, top, bottom, [&](const std::array<float, 3>& centre, WeightedMean& mean) {
            tree.radiusSearch(centre.data(), radius * radius, found, {32, 0, false});
            for (const auto& [i, apart2] : found)
                mean.add(apart2 + cloud.points[i].lag * cloud.points[i].lag, cloud.points[i].value);
        });
        return;
    }
    const Tree<3> tree{3, cloud, {16}};
    const auto k = std::size_t(neighbors);
    std::vector<std::uint32_t> found(k);
    std::vector<float> distances2(k);
    fillRows(field, side, top, bottom, [&](const std::array<float, 3>& centre, WeightedMean& mean) {
        const std::size_t count = tree.knnSearch(centre.data(), k, found.data(), distances2.data());
        for (std::size_t i = 0; i < count; ++i)
            if (const PeerPoint& p = cloud.points[found[i]]; distances2[i] - p.lag * p.lag <= radius * radius)
                mean.add(distances2[i], p.value);
    });
}

} // namespace

std::vector<float> peerField(const std::vector<PeerPoint>& points, int side, int neighbors, float radius,
                             unsigned threads) {
    std::vector<float> field(std::size_t(side) * std::size_t(side));
    std::vector<std::jthread> bands;
    bands.reserve(threads);
    for (int band = 0; band < int(threads); ++band)
        bands.emplace_back(fillBand, std::cref(points), field.data(), side, side * band / int(threads),
                           side * (band + 1) / int(threads), neighbors, radius);
    bands.clear();
    return field;
}

} // namespace isofield::bench
