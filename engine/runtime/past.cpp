#include "engine/runtime/past.h"

#include "engine/imagery/image_feed.h"
#include "engine/live/live_feed.h"
#include "engine/plan/optimiser.h"
#include "engine/runtime/playhead.h"

namespace isofield {

Past Past::of(const Feeds& present, const Workers& workers) {
    Past past{present};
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

Time Past::firstFor(const Plan& plan) const {
    Time first = Time::max();
    Duration longest{};
    for (const StreamCut& cut : cutsOf(plan)) {
        if (const FeedInfo& info = feeds.at(cut.stream)->info(); info.last != Time{})
            first = std::min(first, info.usualFirst);
        if (const auto* timed = std::get_if<TimeWindow>(&cut.cut.shape); timed && !cut.isImage())
            longest = std::max(longest, timed->size);
    }
    first = first == Time::max() ? Time{} : first;
    return wholeAfter == dawnOfTime ? first : std::max(first, wholeAfter + longest + Playhead::leadIn(plan));
}

Time Past::last() const {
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
    FeedShelf shelf{feeds};
    const Time start = std::max(from - Playhead::leadIn(plan), dawnOfTime);
    MomentStream moments{shelf, cutsOf(plan), plan.grid().crs, start, workers, start};
    std::size_t number = 0;
    for (auto moment = moments.next(workers.stop()); moment && moment->end() <= to;
         moment = moments.next(workers.stop()))
        if (moment->end() < from)
            evaluator.remember(*moment, workers);
        else
            for (const Frame& frame : evaluator.evaluate(*moment, workers, number++))
                take(frame);
}

} // namespace isofield
