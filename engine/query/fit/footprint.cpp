#include "engine/query/fit/footprint.h"

#include "engine/base/statistics.h"
#include "engine/base/text.h"

#include <cmath>
#include <numbers>

namespace isofield {
namespace {

/// Half of this many positions cannot each keep 1/128 of a square's side clear round them.
constexpr std::size_t mostPositions = 65'536;
constexpr double strayFactor = 8;
constexpr double radian = std::numbers::pi / 180;

/// Visits the positions that are expected, and those of the readings.
void forEachPiece(const Feed& feed, const Workers& workers, const std::function<void(Polyline)>& visit) {
    visit(feed.info().expectedPositions);
    for (const auto cursor = feed.read(dawnOfTime); const auto batch = cursor->next();) {
        workers.throwIfStopped();
        Polyline positions(batch->size());
        for (std::size_t i = 0; i < batch->size(); ++i)
            positions[i] = {batch->x[i], batch->y[i]};
        visit(std::move(positions));
    }
}

double medianSpacing(Polyline points, const Box& bounds) {
    if (bounds.height() > bounds.width())
        for (Point& point : points)
            std::swap(point.x, point.y);
    std::sort(points.begin(), points.end(), [](Point a, Point b) { return std::pair{a.x, a.y} < std::pair{b.x, b.y}; });
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.size() < 2)
        return 0;
    std::vector<double> nearest;
    for (auto here = points.begin(); here != points.end(); ++here) {
        double best2 = HUGE_VAL;
        const auto sweep = [&](auto other, auto end) {
            for (; other != end && (other->x - here->x) * (other->x - here->x) < best2; ++other)
                best2 = std::min(best2, (other->x - here->x) * (other->x - here->x) +
                                            (other->y - here->y) * (other->y - here->y));
        };
        sweep(here + 1, points.end());
        sweep(std::reverse_iterator{here}, points.rend());
        nearest.push_back(std::sqrt(best2));
    }
    return medianOf(nearest);
}

} // namespace

bool Footprint::takeIn(const Footprint& later) {
    // The map reaches at least twice this far beyond the bounds.
    const Box covered = bounds.grownBy(std::max(spacing, bounds.longerSide() / 128));
    if (covered.contains(later.bounds.at(0, 0)) && covered.contains(later.bounds.at(1, 1)) &&
        (3 * later.spacing >= 2 * spacing || spacing <= bounds.longerSide() / 128 || later.bounds.longerSide() == 0))
        return false;
    bounds.include(later.bounds.at(0, 0));
    bounds.include(later.bounds.at(1, 1));
    spacing = later.bounds.longerSide() > 0 ? later.spacing : spacing;
    return true;
}

PositionSample::PositionSample(const Feed& feed, const Workers& workers) : m_feed{feed} {
    // Keeps the positions with the lowest hashes.
    std::map<std::uint64_t, Point> kept;
    std::uint64_t limit = ~std::uint64_t{0};
    forEachPiece(feed, workers, [&](const Polyline& positions) {
        for (const Point position : positions) {
            if (const std::uint64_t hash = hashOf(SensorId::None, position); hash <= limit)
                kept.try_emplace(hash, position);
            if (kept.size() > mostPositions) {
                kept.erase(std::prev(kept.end()));
                limit = kept.rbegin()->first;
                m_complete = false;
            }
        }
    });
    if (kept.empty())
        throw IoError{feed.info().scene.title, "there are no readings to fit the map on", "give --extent and --radius"};
    for (const auto& [hash, position] : kept)
        m_positions.push_back(position);
    setStraysAside();
}

PositionSample::Place PositionSample::placeOf(Point position) const {
    if (m_feed.info().crs.isProjected())
        return {position.x, position.y, 0};
    const double cosine = std::cos(position.y * radian);
    return {cosine * std::cos(position.x * radian), cosine * std::sin(position.x * radian),
            std::sin(position.y * radian)};
}

double PositionSample::distanceFromMiddle(Point position) const {
    const Place place = placeOf(position);
    return std::hypot(place[0] - m_middle[0], place[1] - m_middle[1], place[2] - m_middle[2]);
}

void PositionSample::setStraysAside() {
    const std::size_t count = m_positions.size();
    if (count < 8)
        return;
    for (std::size_t axis = 0; axis < m_middle.size(); ++axis) {
        std::vector<double> along(count);
        std::transform(m_positions.begin(), m_positions.end(), along.begin(),
                       [&](Point p) { return placeOf(p)[axis]; });
        m_middle[axis] = medianOf(along);
    }
    std::vector<double> distances(count);
    std::transform(m_positions.begin(), m_positions.end(), distances.begin(),
                   [&](Point p) { return distanceFromMiddle(p); });
    std::sort(distances.begin(), distances.end());
    std::size_t kept = count - std::max<std::size_t>(1, count / 20);
    while (kept < count && distances[kept] <= strayFactor * distances[kept - 1])
        ++kept;
    m_fence = strayFactor * distances[kept - 1];

    const auto firstStray = std::stable_partition(m_positions.begin(), m_positions.end(),
                                                  [&](Point p) { return distanceFromMiddle(p) <= m_fence; });
    if (firstStray != m_positions.end())
        m_strays = {*firstStray, count - kept};
    m_positions.erase(firstStray, m_positions.end());
}

Point PositionSample::middleLonLat() const {
    Place low{1, 1, 1}, high{-1, -1, -1}, sum{};
    for (const Point position : m_positions) {
        const Place place = placeOf(position);
        for (std::size_t axis = 0; axis < place.size(); ++axis) {
            low[axis] = std::min(low[axis], place[axis]);
            high[axis] = std::max(high[axis], place[axis]);
            sum[axis] += place[axis];
        }
    }
    // The box round a worldwide feed has its middle at the Earth's, so there the crowd decides.
    const Place box{(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2};
    const Place middle = std::hypot(box[0], box[1], box[2]) > 0.5 ? box : sum;
    return {std::atan2(middle[1], middle[0]) / radian,
            std::atan2(middle[2], std::hypot(middle[0], middle[1])) / radian};
}

Footprint PositionSample::footprintOn(const Crs& plane, const Workers& workers) const {
    const Projection toPlane{m_feed.info().crs, plane};
    Footprint footprint;
    const auto include = [&](Polyline& points) {
        toPlane.apply(points);
        std::erase_if(points, [](Point point) { return !std::isfinite(point.x); });
        for (const Point point : points)
            footprint.bounds.include(point);
    };
    if (m_complete) {
        Polyline points = m_positions;
        include(points);
        footprint.spacing = medianSpacing(points, footprint.bounds);
    } else {
        forEachPiece(m_feed, workers, [&](Polyline points) {
            std::erase_if(points, [&](Point position) { return distanceFromMiddle(position) > m_fence; });
            include(points);
        });
    }
    if (footprint.bounds.empty())
        throw UsageError{"--crs", "none of the readings has a place in " + inQuotes(plane.text()),
                         "choose a CRS for their part of the world, or check --source-crs"};
    return footprint;
}

} // namespace isofield
