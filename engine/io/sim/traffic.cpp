#include "engine/io/sim/traffic.h"

#include "engine/io/sim/local_plane.h"

namespace isofield {

Traffic::Traffic(std::vector<Road> roads, const NetworkPlan& plan, int sensors, SeededRng rng)
    : m_roads{std::move(roads)} {
    const LocalPlane plane{plan.area.centre()};
    std::vector<double> shares;
    for (const Road& road : m_roads) {
        std::vector<double>& km = m_milestonesKm.emplace_back(1, 0.0);
        for (std::size_t i = 1; i < road.line.size(); ++i)
            km.push_back(km.back() + plane.kmBetween(road.line[i - 1], road.line[i]));
        shares.push_back((shares.empty() ? 0 : shares.back()) + km.back() * road.traffic);
    }
    for (int sensor = 0; sensor < sensors; ++sensor) {
        const auto road =
            std::lower_bound(shares.begin(), shares.end(), rng.uniform(0, shares.back())) - shares.begin();
        m_drivers.push_back({std::uint32_t(road), float(rng.uniform(0, 2 * m_milestonesKm[std::size_t(road)].back())),
                             float(plan.speedKmh * rng.uniform(0.5, 1.5))});
    }
}

Point Traffic::positionOf(int sensor, Duration sinceStart) const {
    const Driver driver = m_drivers[std::size_t(sensor)];
    const std::vector<double>& km = m_milestonesKm[driver.road];
    const double trips = (driver.startKm + driver.speedKmh * toSeconds(sinceStart) / 3600) / (2 * km.back());
    const double along = km.back() * (1 - std::abs(1 - 2 * (trips - std::floor(trips))));
    const auto next = std::size_t(std::upper_bound(km.begin() + 1, km.end() - 1, along) - km.begin());
    const double length = km[next] - km[next - 1], share = length > 0 ? (along - km[next - 1]) / length : 0;
    const Point a = m_roads[driver.road].line[next - 1], b = m_roads[driver.road].line[next];
    return {a.x + share * (b.x - a.x), a.y + share * (b.y - a.y)};
}

} // namespace isofield
