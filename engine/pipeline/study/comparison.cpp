#include "engine/pipeline/study/comparison.h"

#include "engine/base/statistics.h"
#include "engine/exec/playhead.h"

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

std::vector<AlgorithmRecord> compareAlgorithms(std::shared_ptr<const Feed> feed, std::vector<Plan> plans,
                                               std::size_t mostWindows, ThreadPool& pool, const std::stop_token& stop,
                                               Time from) {
    Playhead::check(plans);
    for (Plan& plan : plans)
        plan.needs = {.trace = true, .timing = true};
    std::vector<AlgorithmRecord> records(plans.size());
    Playhead head{{{defaultStream, std::move(feed)}}, std::move(plans), pool};
    head.seek(from);
    try {
        for (std::size_t number = 0; number < mostWindows; ++number) {
            head.lookAhead(stop);
            if (head.atEnd())
                break;
            head.advance();
            const Frames frames = head.evaluate(stop);
            for (std::size_t i = 0; i < frames.size(); ++i)
                records[i].add(*frames[i]);
        }
    } catch (const Cancelled&) { // what is done so far stands
    }
    return records;
}

} // namespace isofield
