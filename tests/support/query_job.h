#pragma once

#include "engine/exec/executor.h"
#include "engine/query/query_planner.h"

namespace isofield {

/// An executor that a test drives one batch at a time, on its own thread. Each call gives the frames that it led to.
class Stepper {
public:
    Stepper(
        const Feeds& feeds, const Plan& plan, ThreadPool& pool, NoticeSink notice = [](const Notice&) {});

    /// Nullopt at the end.
    [[nodiscard]] std::optional<Frames> next();
    [[nodiscard]] Frames seek(Time time);
    [[nodiscard]] Frames replace(const Plan& plan);

private:
    [[nodiscard]] Frames run();

    Feeds m_feeds;
    Frames m_frames;
    bool m_hasStopped = false;
    SubscriptionPtr m_subscription;
    Executor m_executor;
};

/// Queries played to their end, as `isofield run` plays them. Throws an Error.
struct QueryJob {
    QueryJob(const QuerySpec& spec, const Options& options, FrameNeeds needs = {.everyCell = true, .outlines = true},
             unsigned threads = 2);

    [[nodiscard]] const Feeds& feeds() const { return planner.sources().feeds(); }

    ThreadPool pool;
    QueryPlanner planner;
    FittedPlan fitted;
    Frames frames;
    RowCounts rows;
    /// The warnings from reading, and those about lost scans.
    std::vector<std::string> warnings;
};

/// Whether two frames have the same grid, the same cells bit for bit, and the same passing cells.
[[nodiscard]] bool haveTheSameCells(const Frame& a, const Frame& b);
[[nodiscard]] bool haveTheSameCells(const Frames& a, const Frames& b);

} // namespace isofield
