#include "engine/sources/swapped_positions.h"

#include "engine/base/text.h"
#include "engine/geo/basemap.h"

namespace isofield {
namespace {

constexpr std::size_t mostPositions = 1024, fewestPositions = 8;

Point swapped(Point position) {
    return {position.y, position.x};
}

/// The box round the middle 70% on each axis, three times as wide and high.
Box surroundingsOf(Polyline points) {
    const auto range = [&](double Point::*axis) {
        std::sort(points.begin(), points.end(), [&](Point a, Point b) { return a.*axis < b.*axis; });
        const double low = points[points.size() * 15 / 100].*axis, high = points[points.size() * 85 / 100].*axis;
        return std::pair{2 * low - high - 0.5, 2 * high - low + 0.5};
    };
    const auto [west, east] = range(&Point::x);
    const auto [south, north] = range(&Point::y);
    return {west, south, east, north};
}

bool isSwapped(Point position, const Box& surroundings) {
    return !surroundings.contains(position) && surroundings.contains(swapped(position)) && std::abs(position.x) <= 90;
}

std::string spelled(Point position) {
    return "longitude " + formatNumber(position.x) + " and latitude " + formatNumber(position.y);
}

} // namespace

void SwappedPositions::add(const ReadingBatch& batch) {
    for (std::size_t i = 0; i < batch.size(); ++i)
        if (const std::uint64_t hash = hashOf(SensorId::None, {batch.x[i], batch.y[i]}); hash <= m_limit)
            add(hash, {batch.x[i], batch.y[i]});
}

void SwappedPositions::add(const SwappedPositions& other) {
    for (const auto& [hash, position] : other.m_sample)
        add(hash, position);
}

void SwappedPositions::add(std::uint64_t hash, Point position) {
    m_sample.try_emplace(hash, position);
    if (m_sample.size() > mostPositions) {
        m_sample.erase(std::prev(m_sample.end()));
        m_limit = m_sample.rbegin()->first;
    }
}

Polyline SwappedPositions::sample() const {
    Polyline points;
    for (const auto& [hash, position] : m_sample)
        points.push_back(position);
    return points;
}

std::optional<Box> SwappedPositions::surroundings() const {
    const Polyline points = sample();
    const Box rest = points.size() >= fewestPositions ? surroundingsOf(points) : Box{};
    // On a map that is wide enough to hold its own mirror image, this tells nothing.
    return rest.empty() || rest.contains(swapped(rest.centre())) || rest.width() >= 120 ? std::nullopt
                                                                                        : std::optional{rest};
}

std::optional<std::string> SwappedPositions::correct(ReadingBatch& batch, const Box& surroundings) {
    std::optional<std::string> warning;
    for (std::size_t i = 0; i < batch.size(); ++i)
        if (const Point position{batch.x[i], batch.y[i]}; isSwapped(position, surroundings)) {
            if (!warning)
                warning = "some rows, such as those at " + spelled(position) +
                          ", lie far from the rest and are put among them, with the two swapped; if they are right, "
                          "give --source-crs EPSG:4326";
            std::swap(batch.x[i], batch.y[i]);
        }
    return warning;
}

bool SwappedPositions::hasAny(const Box& surroundings) const {
    return std::any_of(m_sample.begin(), m_sample.end(),
                       [&](const auto& each) { return isSwapped(each.second, surroundings); });
}

std::optional<std::string> SwappedPositions::warning() const {
    Polyline points = sample();
    if (points.size() < 3 || std::any_of(points.begin(), points.end(), [](Point p) { return std::abs(p.x) > 90; }))
        return std::nullopt;
    points.resize(std::min<std::size_t>(points.size(), 20));
    constexpr double antarctica = -63;
    if (countOnLand(points) > 0 && std::any_of(points.begin(), points.end(), [](Point p) { return p.y > antarctica; }))
        return std::nullopt;
    const Point example = points[0];
    std::transform(points.begin(), points.end(), points.begin(), swapped);
    if (2 * countOnLand(points) <= points.size())
        return std::nullopt;
    return "the sensors, such as the one at " + spelled(example) +
           ", are at sea or in Antarctica, but would be on other land with the two swapped; if they are swapped, "
           "exchange --x and --y";
}

} // namespace isofield
