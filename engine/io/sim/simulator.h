#pragma once

#include "engine/io/sim/plume.h"
#include "engine/io/sim/traffic.h"

#include <mutex>

namespace isofield {

/// Generates a scenario's readings for any tick, with the same result in any order. Threads may share one.
class Simulator {
public:
    /// Sensors drive on the lines of `networkFile`, or else on generated roads.
    explicit Simulator(Scenario scenario, const std::filesystem::path& networkFile = {});

    [[nodiscard]] const Scenario& scenario() const { return m_scenario; }
    [[nodiscard]] const std::vector<Road>& roads() const { return m_traffic.roads(); }

    // The time of a tick. Ticks count from 1.
    [[nodiscard]] Time timeOf(int tick) const { return m_scenario.start + m_scenario.tick * tick; }
    /// The last tick at or before `time`; 0 if there is none.
    [[nodiscard]] int tickAt(Time time) const;
    /// The readings of one tick. Ids are the sensors' numbers. Positions are lon/lat to 6 decimals, so that text holds
    /// them exactly.
    [[nodiscard]] ReadingBatch readingsAt(int tick) const;
    [[nodiscard]] bool reports(SensorId sensor, int tick) const;
    [[nodiscard]] std::uint64_t countAt(int tick) const;
    [[nodiscard]] std::uint64_t countUpTo(int tick) const;
    /// What a sensor without noise would read.
    [[nodiscard]] Lattice truthAt(int tick) const { return m_plume.at(tick); }

private:
    [[nodiscard]] SeededRng diceAt(int tick) const;

    Scenario m_scenario;
    Traffic m_traffic;
    PlumeHistory m_plume;

    mutable std::mutex m_mutex;
    mutable std::vector<std::uint64_t> m_countUpTo{0};
};

} // namespace isofield
