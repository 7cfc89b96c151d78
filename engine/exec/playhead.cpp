#include "engine/exec/playhead.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace isofield {
namespace {

std::pair<std::vector<StreamWindowSpec>, Crs> streamsOf(const Plan& plan) {
    return {windowSpecsOf(plan), plan.grid().crs};
}

/// How far before a moment a plan must start to give the frames that it would have played up to.
struct LeadIn {
    Duration forWindows{};
    Duration forScans{};
    /// Some moments before it may have to be remembered.
    bool isNeeded = false;
};

LeadIn leadInOf(const Plan& plan) {
    const std::vector<StreamWindowSpec> cuts = windowSpecsOf(plan);
    Duration slide{};
    bool hasOneClock = true;
    for (const StreamWindowSpec& cut : cuts) {
        if (!cut.isImage() || cut.slide() < longestDuration)
            slide = std::max(slide, cut.slide() > Duration{} ? cut.slide() : longestDuration);
        hasOneClock = hasOneClock && (cuts.size() == 1 || (cut.isImage() && cut.scanner == cuts[0].scanner));
    }
    std::vector<double> micros; // for each node
    for (const PlanNode& node : plan.nodes()) {
        double own = 0;
        for (const NodeId input : node.inputs)
            own = std::max(own, micros[std::size_t(input)]);
        if (const auto* over = std::get_if<Accumulate>(&node.operation))
            own += double(over->operation.span.count()) + double(slide.count()) * double(over->operation.frames);
        micros.push_back(own);
    }
    const auto capped = [](double length) {
        return Duration{std::int64_t(std::min(length, 200 * double(longestDuration.count())))};
    };
    const double most = *std::max_element(micros.begin(), micros.end());
    return {capped(most + (hasOneClock ? 0 : 2 * double(slide.count()))), capped(most), most > 0 || !hasOneClock};
}

} // namespace

void Playhead::check(const std::vector<Plan>& plans) {
    if (plans.empty() || !std::all_of(plans.begin(), plans.end(),
                                      [&](const Plan& plan) { return streamsOf(plan) == streamsOf(plans[0]); }))
        throw std::invalid_argument{"a player's plans must share their windows and their plane"};
}

Duration Playhead::leadIn(const Plan& plan) {
    return leadInOf(plan).forWindows;
}

bool Playhead::isLive() const {
    return std::any_of(m_feedCache.feeds().begin(), m_feedCache.feeds().end(),
                       [](const auto& feed) { return feed.second->info().live; });
}

void Playhead::setPlans(std::vector<Plan> plans) {
    if (streamsOf(plans[0]) != streamsOf(m_plans[0]))
        restart();
    if (!m_evaluators.empty()) {
        m_retired = std::exchange(m_evaluators, {});
        m_retiredPlans = m_plans;
    }
    m_plans = std::move(plans);
    m_owesFrame = m_owesFrame || m_started;
}

/// Each takes over from that of the same plan or, if it is alone, from the one before.
void Playhead::makeEvaluators() {
    if (!m_evaluators.empty())
        return;
    std::vector<std::unique_ptr<Evaluator>> made;
    std::vector<bool> taken(m_retired.size());
    for (const Plan& plan : m_plans) {
        std::size_t old = 0;
        while (old < m_retired.size() &&
               (taken[old] || (m_plans.size() > 1 && m_retiredPlans[old].nodes() != plan.nodes())))
            ++old;
        made.push_back(std::make_unique<Evaluator>(plan, old < m_retired.size() ? m_retired[old].get() : nullptr));
        if (old < m_retired.size())
            taken[old] = true;
    }
    m_retired.clear();
    m_evaluators = std::move(made);
    m_owesCatchUp = !m_latest.empty();
}

void Playhead::setFeeds(Feeds feeds) {
    if (feeds == m_feedCache.feeds())
        return;
    restart();
    m_feedCache = FeedCache{std::move(feeds)};
}

void Playhead::seek(Time time) {
    m_position = time;
    m_isSought = m_started;
    restart();
    m_owesFrame = true;
}

void Playhead::restart() {
    m_stream.reset();
    m_evaluators.clear(); // what they remember is no longer the previous window
    m_retired.clear();
    m_leadIn = m_current = m_next = std::nullopt;
    m_latest.clear();
    m_lookedAhead = false;
}

void Playhead::lookAhead(const std::stop_token& stop) {
    makeEvaluators();
    if (!m_stream) {
        LeadIn most;
        for (const Plan& plan : m_plans) {
            const LeadIn own = leadInOf(plan);
            most = {std::max(most.forWindows, own.forWindows), std::max(most.forScans, own.forScans),
                    most.isNeeded || own.isNeeded};
        }
        m_leadsIn = most.isNeeded && !isLive();
        m_stream.emplace(m_feedCache, windowSpecsOf(m_plans[0]), m_plans[0].grid().crs,
                         std::max(m_position - most.forWindows, dawnOfTime), Workers{m_pool, stop},
                         m_position - most.forScans);
    }
    for (;; m_leadIn = std::move(m_next)) {
        if (m_leadIn) {
            for (const auto& evaluator : m_evaluators)
                evaluator->remember(*m_leadIn, {m_pool, stop});
            keepLatest(*m_leadIn);
        }
        m_next = m_stream->next(stop);
        if (!m_leadsIn || !m_next || m_next->end() >= m_position)
            break;
    }
    if (!m_next) // beyond the end, the last moment is shown
        m_next = m_leadIn;
    m_leadIn.reset();
    m_leadsIn = false;
    m_lookedAhead = true;
}

Duration Playhead::stride() const {
    if (!m_current || m_next->isPreview())
        return {};
    const Duration slide = windowSpecsOf(m_plans[0])[m_next->windows[0].cut].slide(),
                   apart = m_next->end() - m_current->end();
    if (m_next->windows[0].scan && slide == longestDuration)
        return {};
    return slide > Duration{} && (apart > slide || apart <= Duration{}) ? slide : apart;
}

Duration Playhead::sweep() const {
    Duration longest{};
    for (const Window& window : m_next->windows)
        longest = std::max(longest, window.scan && !isLive() ? window.scan->duration : Duration{});
    return std::min(longest, stride());
}

std::vector<Notice> Playhead::takeNotices() {
    std::vector<Notice> all;
    for (const auto& evaluator : m_evaluators)
        for (Notice& notice : evaluator->takeNotices())
            all.push_back(std::move(notice));
    return all;
}

void Playhead::keepLatest(const WindowBatch& windowBatch) {
    for (WindowBatch& older : m_latest)
        for (const Window& newer : windowBatch.windows)
            std::erase_if(older.windows, [&](const Window& window) { return window.cut == newer.cut; });
    std::erase_if(m_latest, [](const WindowBatch& older) { return older.windows.empty(); });
    m_latest.push_back(windowBatch);
}

void Playhead::takeNext() {
    m_current = std::exchange(m_next, {});
    if (m_current)
        keepLatest(*m_current);
    m_lookedAhead = false;
}

void Playhead::advance() {
    takeNext();
    m_position = m_current->end();
    m_isSought = false;
    m_number = m_published;
    m_owesFrame = true;
}

Frames Playhead::evaluate(const std::stop_token& stop, const Evaluator::RowListener& rows) {
    if (m_evaluators.empty()) {
        makeEvaluators();
        if (m_current && !isLive() &&
            std::any_of(m_evaluators.begin(), m_evaluators.end(), [](auto& each) { return each->lacksHistory(); }))
            restart();
    }
    if (!m_current) { // the position stays as it was asked for, so that changing the slide to and fro does not drift
        lookAhead(stop);
        takeNext();
        if (isLive())
            m_number = m_published;
    }
    if (!m_current)
        return {};

    for (std::size_t i = 0; m_owesCatchUp && i + 1 < m_latest.size(); ++i)
        for (const auto& evaluator : m_evaluators)
            evaluator->remember(m_latest[i], {m_pool, stop});
    m_owesCatchUp = false;

    const auto quiet = m_plans[0].needs.timing ? m_stream->holdReaders() : std::vector<std::unique_lock<std::mutex>>{};
    std::vector<std::vector<Frame>> made(m_plans.size());
    // The first to read a window finds it out of the cache, so they take turns at being first.
    for (std::size_t turn = m_number; turn < m_number + m_plans.size(); ++turn)
        made[turn % made.size()] =
            m_evaluators[turn % made.size()]->evaluate(*m_current, {m_pool, stop}, m_number, rows);
    Frames frames;
    for (std::size_t plan = 0; plan < made.size(); ++plan)
        for (Frame& frame : made[plan]) {
            frame.plan = plan;
            frame.sought = m_isSought;
            if (m_plans[plan].needs.error && frame.provenance && frame.provenance->direct &&
                frame.provenance->isOfValue)
                frame.error = errorOf(frame);
            frames.push_back(std::make_shared<const Frame>(std::move(frame)));
        }
    m_published = m_number + !m_current->isPreview();
    m_started = true;
    return frames;
}

std::optional<Raster> Playhead::errorOf(const Frame& frame) {
    const auto truthAt = m_feedCache.feeds()
                             .at(frame.provenance->stream)
                             ->truthAt(frame.provenance->method.centre.within(frame.start, frame.end));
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
