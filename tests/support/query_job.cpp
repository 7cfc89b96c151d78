#include "tests/support/query_job.h"

#include <bit>

namespace isofield {

Stepper::Stepper(const Feeds& feeds, const Plan& plan, ThreadPool& pool, NoticeSink notice)
    : m_feeds{feeds}, m_executor{pool} {
    m_subscription = std::make_shared<Subscription>(
        BoundPlans{{plan}, feeds},
        SubscriptionListener{.frames = [this](const Frames& frames) { m_frames = frames; },
                             .stopped = [this](const std::exception_ptr&) { m_hasStopped = true; },
                             .notice = std::move(notice)});
    m_executor.subscribe(m_subscription);
}

Frames Stepper::run() {
    m_hasStopped = false;
    m_executor.runUntilIdle();
    return std::exchange(m_frames, {});
}

std::optional<Frames> Stepper::next() {
    m_executor.step();
    const Frames frames = run();
    return m_hasStopped ? std::nullopt : std::optional{frames};
}

Frames Stepper::seek(Time time) {
    m_executor.seek(time);
    return run();
}

Frames Stepper::replace(const Plan& plan) {
    m_executor.replace(*m_subscription, BoundPlans{{plan}, m_feeds});
    return run();
}

QueryJob::QueryJob(const QuerySpec& spec, const Options& options, FrameNeeds needs, unsigned threads) : pool{threads} {
    LoadListener listener;
    listener.notice = [this](const Notice& notice) {
        if (notice.level == Notice::Level::Warning)
            warnings.push_back(notice.text);
    };
    planner.open(spec, options, pool, listener);
    fitted = planner.plan(options, needs, pool);
    Stepper stepper{feeds(), fitted.plan, pool, listener.notice};
    while (const std::optional<Frames> more = stepper.next())
        frames.insert(frames.end(), more->begin(), more->end());
    for (const auto& [name, feed] : feeds())
        rows += feed->rows(frames.empty() ? dawnOfTime : frames.back()->end);
}

bool haveTheSameCells(const Frame& a, const Frame& b) {
    const Grid& grid = a.field.grid();
    bool same = a.end == b.end && grid == b.field.grid() && a.passingCells == b.passingCells && a.classes == b.classes;
    for (int row = 0; same && row < grid.rows; ++row)
        for (int column = 0; column < grid.columns; ++column)
            same = same && a.passing.at({column, row}) == b.passing.at({column, row}) &&
                   std::bit_cast<std::uint32_t>(a.field.at({column, row})) ==
                       std::bit_cast<std::uint32_t>(b.field.at({column, row}));
    return same;
}

bool haveTheSameCells(const Frames& a, const Frames& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const FramePtr& x, const FramePtr& y) { return haveTheSameCells(*x, *y); });
}

} // namespace isofield
