#include "engine/pipeline/history_snapshot.h"

#include "engine/exec/playhead.h"
#include "engine/query/optimiser.h"
#include "engine/sources/imagery/image_feed.h"
#include "engine/sources/live/live_feed.h"

namespace isofield {

HistorySnapshot HistorySnapshot::of(const Feeds& present, const Workers& workers) {
    HistorySnapshot past{present};
    for (auto& [name, feed] : past.feeds)
        if (const auto* live = dynamic_cast<const LiveFeed*>(feed.get())) {
            const LiveFeed::Kept kept = live->kept(workers);
            past.wholeAfter = std::max(past.wholeAfter, kept.wholeAfter);
            // It has its names from the live feed.
            feed = {std::make_shared<std::pair<Feeds::mapped_type, Feeds::mapped_type>>(feed, kept.feed),
                    kept.feed.get()};
        } else if (const auto* image = dynamic_cast<const ImageFeed*>(feed.get()); image && image->info().live) {
            feed = image->frozen();
        }
    return past;
}

Time HistorySnapshot::firstFor(const Plan& plan) const {
    Time first = Time::max();
    Duration longest{};
    for (const StreamWindowSpec& cut : windowSpecsOf(plan)) {
        if (const FeedInfo& info = feeds.at(cut.stream)->info(); info.last != Time{})
            first = std::min(first, info.usualFirst);
        if (const auto* timed = std::get_if<TimeWindow>(&cut.cut.shape); timed && !cut.isImage())
            longest = std::max(longest, timed->size);
    }
    first = first == Time::max() ? Time{} : first;
    return wholeAfter == dawnOfTime ? first : std::max(first, wholeAfter + longest + Playhead::leadIn(plan));
}

Time HistorySnapshot::last() const {
    Time latest = dawnOfTime;
    for (const auto& [name, feed] : feeds)
        latest = std::max(latest, feed->info().last);
    return latest;
}

AreaSample AreaSample::of(const Frame& frame) {
    AreaSample sample{frame.end, 0, !frame.map && frame.samples == frame.offGrid};
    for (const Region& region : frame.regions)
        sample.areaKm2 += region.areaKm2;
    return sample;
}

Plan planFor(const Plan& plan, const Output& output) {
    Plan made;
    for (const PlanNode& node : plan.nodes())
        made.add(node.operation, node.inputs);
    made.map = plan.map;
    Output only = output;
    only.query = 0;
    made.select(only);
    return rewritten(made, {.sparesReaders = true});
}

void followFrames(const Feeds& feeds, const Plan& plan, Time from, Time to, const Workers& workers,
                  const std::function<void(const Frame&)>& take) {
    Evaluator evaluator{plan};
    FeedCache feedCache{feeds};
    const Time start = std::max(from - Playhead::leadIn(plan), dawnOfTime);
    WindowBatchStream moments{feedCache, windowSpecsOf(plan), plan.grid().crs, start, workers, start};
    std::size_t number = 0;
    for (auto windowBatch = moments.next(workers.stop()); windowBatch && windowBatch->end() <= to;
         windowBatch = moments.next(workers.stop()))
        if (windowBatch->end() < from)
            evaluator.remember(*windowBatch, workers);
        else
            for (const Frame& frame : evaluator.evaluate(*windowBatch, workers, number++))
                take(frame);
}

} // namespace isofield
