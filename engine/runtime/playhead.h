#pragma once

#include "engine/feeds/feed.h"
#include "engine/runtime/evaluator.h"

namespace isofield {

/// A player's place in its feed, and the means to evaluate it. One thread owns it.
/// A call that takes a stop token may throw Cancelled, and its work is then still to do.
class Playhead {
public:
    /// Throws std::invalid_argument unless the plans give rasters and share their windows and their plane.
    static void check(const std::vector<Plan>& plans);

    Playhead(std::shared_ptr<const Feed> feed, std::vector<Plan> plans, ThreadPool& pool)
        : m_feed{std::move(feed)}, m_plans{std::move(plans)}, m_pool{pool} {}

    void setPlans(std::vector<Plan> plans);
    void seek(Time time);

    /// The current window has not been published under the current plans.
    [[nodiscard]] bool owesFrame() const { return m_owesFrame; }
    void forgiveFrame() { m_owesFrame = false; }
    /// Empty if there is no window here.
    [[nodiscard]] Frames evaluate(const std::stop_token& stop);

    [[nodiscard]] bool hasLookedAhead() const { return m_lookedAhead; }
    void lookAhead(const std::stop_token& stop);

    // These follow a look ahead.
    [[nodiscard]] bool atEnd() const { return !m_next; }
    /// The data time from the current window to the next.
    [[nodiscard]] Duration stride() const;
    void advance();

private:
    void restart();
    void takeNext();
    void findSilentStations(Frame& frame);
    [[nodiscard]] std::optional<Raster> errorOf(const Frame& frame, Centre centre);

    std::shared_ptr<const Feed> m_feed;
    std::vector<Plan> m_plans;
    ThreadPool& m_pool;
    std::unique_ptr<WindowSource> m_stream;
    std::vector<std::unique_ptr<Evaluator>> m_evaluators; // for each plan; null until needed
    std::optional<Window> m_current;
    std::optional<Window> m_next;
    Time m_position = dawnOfTime;
    std::size_t m_number = 0;
    std::size_t m_published = 0;
    bool m_lookedAhead = false;
    bool m_owesFrame = false;

    bool m_started = false;

    std::optional<std::pair<Crs, Projection>> m_toPlane;
    Grid m_placedGrid;
    Polyline m_cellsLonLat;
};

} // namespace isofield
