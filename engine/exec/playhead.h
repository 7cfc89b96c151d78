#pragma once

#include "engine/exec/evaluator.h"
#include "engine/exec/window_batch_stream.h"

namespace isofield {

/// A player's place in its feeds, and the means to evaluate it. One thread owns it.
/// A call that takes a stop token may throw Cancelled, and its work is then still to do.
class Playhead {
public:
    /// Throws std::invalid_argument unless the plans have fields and share their windows and their plane.
    static void check(const std::vector<Plan>& plans);

    /// How long before a moment the windows begin to end that its frames depend on.
    [[nodiscard]] static Duration leadIn(const Plan& plan);

    Playhead(Feeds feeds, std::vector<Plan> plans, ThreadPool& pool)
        : m_feedCache{std::move(feeds)}, m_plans{std::move(plans)}, m_pool{pool} {}

    void setPlans(std::vector<Plan> plans);
    void setFeeds(Feeds feeds);
    void seek(Time time);

    /// The current moment has not been published under the current plans.
    [[nodiscard]] bool owesFrame() const { return m_owesFrame; }
    void forgiveFrame() { m_owesFrame = false; }
    /// Of the moment that was last evaluated, if there is one.
    [[nodiscard]] std::optional<Time> now() const { return m_current ? std::optional{m_current->end()} : std::nullopt; }
    /// Empty if there is no frame here.
    [[nodiscard]] Frames evaluate(const std::stop_token& stop, const Evaluator::RowListener& rows = {});
    /// Warnings of scans that were lost since the last call.
    [[nodiscard]] std::vector<Notice> takeNotices();

    [[nodiscard]] bool hasLookedAhead() const { return m_lookedAhead; }
    void lookAhead(const std::stop_token& stop);

    // These follow a look ahead.
    [[nodiscard]] bool atEnd() const { return !m_next; }
    /// The data time from the current moment to the next.
    [[nodiscard]] Duration stride() const;
    /// How much of that the next moment's scans took to come.
    [[nodiscard]] Duration sweep() const;
    void advance();

private:
    void restart();
    void takeNext();
    void keepLatest(const WindowBatch& windowBatch);
    void makeEvaluators();
    [[nodiscard]] bool isLive() const;
    [[nodiscard]] std::optional<Raster> errorOf(const Frame& frame);

    FeedCache m_feedCache;
    std::vector<Plan> m_plans;
    ThreadPool& m_pool;

    std::optional<WindowBatchStream> m_stream;
    std::vector<std::unique_ptr<Evaluator>> m_evaluators; // for each plan, or none
    std::vector<std::unique_ptr<Evaluator>> m_retired;    // those of the previous plans
    std::vector<Plan> m_retiredPlans;
    /// Before the position, for operators over time.
    std::optional<WindowBatch> m_leadIn;
    bool m_leadsIn = false;
    std::optional<WindowBatch> m_current;
    std::optional<WindowBatch> m_next;
    /// With the latest window of each cut, for new plans to catch up on.
    std::vector<WindowBatch> m_latest;
    bool m_owesCatchUp = false;
    Time m_position = dawnOfTime;
    std::size_t m_number = 0;
    std::size_t m_published = 0;
    bool m_lookedAhead = false;
    bool m_owesFrame = false;
    bool m_started = false;
    bool m_isSought = false;

    Grid m_placedGrid;
    Polyline m_cellsLonLat;
};

} // namespace isofield
