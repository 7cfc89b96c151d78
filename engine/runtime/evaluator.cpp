#include "engine/runtime/evaluator.h"

#include "engine/predicate/algorithm.h"
#include "engine/regions/regions.h"

#include <stdexcept>
#include <utility>

namespace isofield {
namespace {

class Stopwatch {
public:
    /// Since the last lap.
    double lapMs() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>{now - std::exchange(m_last, now)}.count();
    }

private:
    std::chrono::steady_clock::time_point m_last = std::chrono::steady_clock::now();
};

std::unique_ptr<Interpolator> interpolatorOf(const Plan& plan) {
    const auto* idw = plan.find<InterpolateIdw>();
    if (!idw)
        throw std::invalid_argument{"the plan gives no raster"};
    return makeStIdw(idw->grid, idw->method);
}

std::size_t countSensors(const std::vector<Reading>& readings) {
    std::vector<SensorId> seen(std::bit_ceil(2 * readings.size() + 1), SensorId::None);
    std::size_t count = 0;
    for (const Reading& reading : readings) {
        std::size_t slot = scrambled(std::uint64_t(reading.id)) & (seen.size() - 1);
        while (seen[slot] != SensorId::None && seen[slot] != reading.id)
            slot = (slot + 1) & (seen.size() - 1);
        count += std::exchange(seen[slot], reading.id) == SensorId::None;
    }
    return count;
}

} // namespace

Evaluator::Evaluator(const Plan& plan)
    : m_predicate{plan.find<ApplyPredicate>() ? *plan.find<ApplyPredicate>() : ApplyPredicate{}}, m_needs{plan.needs},
      m_field{interpolatorOf(plan)}, m_algorithm{makeAlgorithm(m_predicate.algorithm)}, m_ground{m_field->grid()} {}

Evaluator::~Evaluator() = default;

Frame Evaluator::evaluate(const Window& window, const Workers& workers) {
    Frame frame;
    frame.start = window.start;
    frame.end = window.end;
    frame.samples = window.size();
    frame.condition = m_predicate.condition;

    Stopwatch stopwatch;
    m_field->prepare(window, workers);
    frame.ms.index = stopwatch.lapMs();
    m_algorithm->run(*m_field, m_needs, workers, frame);
    frame.ms.field = stopwatch.lapMs();
    frame.regions = findRegions(frame, m_ground, m_needs.outlines);
    frame.ms.regions = stopwatch.lapMs();

    frame.offGrid = m_field->offGrid();
    if (m_needs.sensors) {
        frame.readings = m_field->readings();
        frame.sensorsReporting = countSensors(frame.readings);
    }
    return frame;
}

} // namespace isofield
