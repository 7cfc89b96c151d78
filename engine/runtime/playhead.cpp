#include "engine/runtime/playhead.h"

#include "engine/live/live_feed.h"
#include "engine/runtime/window_stream.h"
#include <cmath>
#include <stdexcept>
#include <unordered_set>
#include <utility>

namespace isofield {
namespace {

std::pair<WindowShape, Crs> streamOf(const Plan& plan) {
    return {plan.find<CutWindows>()->shape, plan.find<InterpolateIdw>()->grid.crs};
}

} // namespace

void Playhead::check(const std::vector<Plan>& plans) {
    const auto fits = [&](const Plan& plan) {
        return plan.find<InterpolateIdw>() && streamOf(plan) == streamOf(plans[0]);
    };
    if (plans.empty() || !std::all_of(plans.begin(), plans.end(), fits))
        throw std::invalid_argument{"a player's plans must give rasters, and share their windows and their plane"};
}

void Playhead::setPlans(std::vector<Plan> plans) {
    if (streamOf(plans[0]) != streamOf(m_plans[0]))
        restart();
    m_plans = std::move(plans);
    std::vector<std::unique_ptr<Evaluator>> old = std::exchange(m_evaluators, {});
    for (const Plan& plan : m_plans) {
        const auto same = std::find_if(old.begin(), old.end(),
                                       [&](const auto& evaluator) { return evaluator && evaluator->adopt(plan); });
        m_evaluators.push_back(same != old.end() ? std::move(*same) : nullptr);
    }
    m_owesFrame = m_owesFrame || m_started;
}

void Playhead::seek(Time time) {
    m_position = time;
    restart();
    m_owesFrame = true;
}

void Playhead::restart() {
    m_stream.reset();
    m_evaluators.clear(); // what an algorithm remembers is no longer the previous window
    m_current = m_next = std::nullopt;
    m_lookedAhead = false;
}

void Playhead::lookAhead(const std::stop_token& stop) {
    if (!m_stream) {
        const auto [shape, plane] = streamOf(m_plans[0]);
        const auto* live = dynamic_cast<const LiveFeed*>(m_feed.get());
        m_stream =
            live ? live->windows(shape, plane) : std::make_unique<WindowStream>(*m_feed, shape, plane, m_position);
    }
    m_next = m_stream->next(stop);
    m_lookedAhead = true;
}

Duration Playhead::stride() const {
    if (!m_current || m_next->preview)
        return {};
    const auto* timed = std::get_if<TimeWindow>(&m_plans[0].find<CutWindows>()->shape);
    return timed ? timed->slide : m_next->end - m_current->end;
}

void Playhead::takeNext() {
    m_current = std::exchange(m_next, {});
    m_lookedAhead = false;
}

void Playhead::advance() {
    takeNext();
    m_position = m_current->end;
    m_number = m_published;
    m_owesFrame = true;
}

Frames Playhead::evaluate(const std::stop_token& stop) {
    if (!m_current) { // the position stays as it was asked for, so that changing the slide to and fro does not drift
        lookAhead(stop);
        takeNext();
        if (m_feed->info().live)
            m_number = m_published;
    }
    if (!m_current)
        return {};
    const auto quiet = m_plans[0].needs.timing ? m_stream->holdReader() : std::unique_lock<std::mutex>{};
    m_evaluators.resize(m_plans.size());
    Frames frames(m_plans.size());
    // The first to read a window finds it out of the cache, so they take turns at being first.
    for (std::size_t turn = m_number; turn < m_number + m_plans.size(); ++turn) {
        const std::size_t i = turn % m_plans.size();
        if (!m_evaluators[i])
            m_evaluators[i] = std::make_unique<Evaluator>(m_plans[i]);
        Frame frame = m_evaluators[i]->evaluate(*m_current, {m_pool, stop}, m_number);
        frame.unit = m_feed->unit();
        frame.range = m_feed->range();
        if (m_plans[i].needs.sensors)
            findSilentStations(frame);
        frame.simulated = m_feed->info().scene.simulated;
        if (m_plans[i].needs.error)
            frame.error = errorOf(frame, m_plans[i].find<InterpolateIdw>()->method.centre);
        frames[i] = std::make_shared<const Frame>(std::move(frame));
    }
    m_published = m_number + !m_current->preview;
    m_started = true;
    return frames;
}

void Playhead::findSilentStations(Frame& frame) {
    const auto stations = m_feed->stations();
    if (!stations || stations->empty())
        return;
    std::unordered_set<SensorId> heard;
    for (const PaneSlice& slice : m_current->slices)
        heard.insert(&slice.pane->id[slice.begin], &slice.pane->id[slice.end - 1] + 1);
    if (const Crs& plane = frame.field.grid().crs; !m_toPlane || m_toPlane->first != plane)
        m_toPlane.emplace(plane, Projection{m_feed->info().crs, plane});
    for (const Station& station : *stations)
        if (const auto place = heard.contains(station.id) ? std::nullopt : m_toPlane->second(station.position))
            frame.silentStations.push_back({station.id, *place});
    frame.stationsKnown = stations->size();
}

std::optional<Raster> Playhead::errorOf(const Frame& frame, Centre centre) {
    const auto truthAt = m_feed->truthAt(centre.within(frame.start, frame.end));
    if (!truthAt)
        return std::nullopt;
    const Grid& grid = frame.field.grid();
    if (std::exchange(m_placedGrid, grid) != grid) {
        m_cellsLonLat.clear();
        for (int row = 0; row < grid.rows; ++row)
            for (int column = 0; column < grid.columns; ++column)
                m_cellsLonLat.push_back(grid.centreOf({column, row}));
        Projection{grid.crs, Crs{}}.apply(m_cellsLonLat);
    }
    Raster error{grid};
    std::transform(m_cellsLonLat.begin(), m_cellsLonLat.end(), frame.field.cells().begin(), error.cells().begin(),
                   [&](Point place, float value) {
                       if (std::isnan(value) || !std::isfinite(place.x))
                           return noData;
                       const double truth = truthAt(place);
                       return value == truth
                                  ? 0.0F
                                  : float(std::clamp((value - truth) / std::abs(truth), -largestValue, largestValue));
                   });
    return error;
}

} // namespace isofield
