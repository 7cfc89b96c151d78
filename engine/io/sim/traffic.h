#pragma once

#include "engine/io/sim/roads.h"
#include "engine/io/sim/seeded_rng.h"

namespace isofield {

/// Sensors that each drive up and down one road at a speed of their own.
class Traffic {
public:
    Traffic(std::vector<Road> roads, const NetworkPlan& plan, int sensors, SeededRng rng);

    [[nodiscard]] const std::vector<Road>& roads() const { return m_roads; }
    /// A sensor's position in lon/lat.
    [[nodiscard]] Point positionOf(int sensor, Duration sinceStart) const;

private:
    struct Driver {
        std::uint32_t road;
        float startKm;
        float speedKmh;
    };

    std::vector<Road> m_roads;
    std::vector<std::vector<double>> m_milestonesKm; // the distance to each point of each road
    std::vector<Driver> m_drivers;
};

} // namespace isofield
