#include "engine/io/sim/simulator.h"

namespace isofield {

Simulator::Simulator(Scenario scenario, const std::filesystem::path& networkFile)
    : m_scenario{std::move(scenario)}, m_traffic{networkFile.empty() ? generateRoads(m_scenario.network)
                                                                     : readRoads(networkFile, m_scenario.network.area),
                                                 m_scenario.network, m_scenario.sensors, SeededRng{m_scenario.seed}},
      m_plume{m_scenario} {}

int Simulator::tickAt(Time time) const {
    return int(std::clamp<std::int64_t>((time - m_scenario.start) / m_scenario.tick, 0, m_scenario.ticks));
}

SeededRng Simulator::diceAt(int tick) const {
    return SeededRng{m_scenario.seed}.keyed(std::uint64_t(tick));
}

ReadingBatch Simulator::readingsAt(int tick) const {
    const Lattice truth = truthAt(tick);
    const SeededRng tickDice = diceAt(tick);
    ReadingBatch batch;
    batch.reserve(std::size_t(m_scenario.sensors * m_scenario.reportProbability * 1.02));
    for (int sensor = 0; sensor < m_scenario.sensors; ++sensor) {
        SeededRng rng = tickDice.keyed(std::uint64_t(sensor));
        if (rng.uniform() >= m_scenario.reportProbability)
            continue;
        const Point exact = m_traffic.positionOf(sensor, m_scenario.tick * tick);
        const Point place{std::round(exact.x * 1e6) / 1e6, std::round(exact.y * 1e6) / 1e6};
        const double error = std::exp(m_scenario.noise * rng.normal());
        batch.add({SensorId(sensor), timeOf(tick), place, float(truth.at(place) * error)});
    }
    return batch;
}

bool Simulator::reports(SensorId sensor, int tick) const {
    return sensor < SensorId(m_scenario.sensors) &&
           diceAt(tick).keyed(std::uint64_t(sensor)).uniform() < m_scenario.reportProbability;
}

std::uint64_t Simulator::countAt(int tick) const {
    const SeededRng tickDice = diceAt(tick);
    std::uint64_t count = 0;
    for (int sensor = 0; sensor < m_scenario.sensors; ++sensor)
        count += tickDice.keyed(std::uint64_t(sensor)).uniform() < m_scenario.reportProbability;
    return count;
}

std::uint64_t Simulator::countUpTo(int tick) const {
    const std::lock_guard lock{m_mutex};
    while (int(m_countUpTo.size()) <= tick)
        m_countUpTo.push_back(m_countUpTo.back() + countAt(int(m_countUpTo.size())));
    return m_countUpTo[std::size_t(tick)];
}

} // namespace isofield
