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

const InterpolateIdw& interpolationOf(const Plan& plan) {
    if (const auto* idw = plan.find<InterpolateIdw>())
        return *idw;
    throw std::invalid_argument{"the plan gives no raster"};
}

ApplyPredicate predicateOf(const Plan& plan) {
    return plan.find<ApplyPredicate>() ? *plan.find<ApplyPredicate>() : ApplyPredicate{};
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
    : m_interpolation{interpolationOf(plan)}, m_predicate{predicateOf(plan)}, m_needs{plan.needs},
      m_field{makeStIdw(m_interpolation.grid, m_interpolation.method)},
      m_algorithm{makeAlgorithm(m_predicate.algorithm, m_predicate.tileSide)}, m_ground{m_interpolation.grid} {}

Evaluator::~Evaluator() = default;

bool Evaluator::adopt(const Plan& plan) {
    if (interpolationOf(plan) != m_interpolation || predicateOf(plan) != m_predicate)
        return false;
    m_needs = plan.needs;
    return true;
}

Frame Evaluator::evaluate(const Window& window, const Workers& workers, std::optional<std::size_t> number) {
    Frame frame;
    frame.number = number.value_or(m_nextNumber);
    m_nextNumber = frame.number + 1;
    frame.start = window.start;
    frame.end = window.end;
    frame.preview = window.preview;
    frame.samples = window.size();
    frame.condition = m_predicate.condition;

    Stopwatch stopwatch;
    m_field->prepare(window, workers);
    frame.ms.index = stopwatch.lapMs();
    Search search{*m_field, workers, m_needs, frame};
    search.trace.algorithm = m_predicate.algorithm;
    m_algorithm->run(search);
    search.trace.ms = frame.ms.index + (frame.ms.field = stopwatch.lapMs());
    search.finish();
    frame.ms.field += stopwatch.lapMs();
    frame.regions = findRegions(frame, m_ground, m_needs.outlines);
    frame.ms.regions = stopwatch.lapMs();

    frame.offGrid = m_field->offGrid();
    if (frame.trace)
        frame.trace->missedRegions = countMissedRegions(frame.passing, frame.trace->missed, m_ground.grid());
    if (m_needs.sensors) {
        frame.readings = m_field->readings();
        frame.sensorsReporting = countSensors(frame.readings);
    }
    return frame;
}

} // namespace isofield
