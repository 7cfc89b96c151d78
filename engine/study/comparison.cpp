#include "engine/study/comparison.h"

#include "engine/core/statistics.h"
#include "engine/runtime/playhead.h"

#include <deque>

namespace isofield {

void AlgorithmRecord::add(const Frame& traced) {
    const Trace& trace = traced.trace.value();
    ms.push_back(trace.ms);
    interpolatedCells += trace.interpolatedCells;
    passingCells += traced.passingCells;
    missedCells += trace.missedCells;
    regions += traced.regions.size();
    missedRegions += trace.missedRegions;
}

double AlgorithmRecord::medianMs() const {
    return ms.empty() ? 0 : medianOf(ms);
}

std::vector<AlgorithmRecord> compareAlgorithms(const Feed& feed, std::vector<Plan> plans, std::size_t mostWindows,
                                               const Workers& workers, Time from) {
    Playhead::check(plans);
    std::deque<Evaluator> evaluators;
    for (Plan& plan : plans) {
        plan.needs = {.trace = true};
        evaluators.emplace_back(plan);
    }
    std::vector<AlgorithmRecord> records(plans.size());
    WindowStream stream{feed, plans[0].find<CutWindows>()->shape, plans[0].find<InterpolateIdw>()->grid.crs, from};
    try {
        for (std::size_t number = 0; number < mostWindows; ++number) {
            const auto window = stream.next();
            if (!window)
                break;
            const auto quiet = stream.holdReader();
            std::vector<Frame> frames(plans.size());
            // The first to read a window finds it out of the cache, so they take turns at being first.
            for (std::size_t turn = number; turn < number + plans.size(); ++turn)
                frames[turn % plans.size()] = evaluators[turn % plans.size()].evaluate(*window, workers);
            for (std::size_t i = 0; i < plans.size(); ++i)
                records[i].add(frames[i]);
        }
    } catch (const Cancelled&) { // what is done so far stands
    }
    return records;
}

} // namespace isofield
