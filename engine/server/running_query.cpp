#include "engine/server/running_query.h"

#include "engine/pipeline/alerting/alerting.h"

namespace isofield {

RunningQuery::RunningQuery(Terms terms, ServerMetrics& metrics, std::shared_ptr<const Clock> clock)
    : m_terms{std::move(terms)}, m_metrics{metrics}, m_clock{std::move(clock)}, m_topic{metrics} {
    setUp();
}

void RunningQuery::setUp() {
    const Plan& plan = m_terms.fed.plan;
    m_number = 0;
    m_evaluator.emplace(plan);
    if (!m_terms.rule)
        return;
    m_alertManager.emplace(AlertOptions{}, LinkOptions{}, isExercise(m_terms.fed.feeds),
                           AlertManager::Listener{[this](const Alert& alert) { m_topic.announce(alert); },
                                                  [this](const Notice& notice) { m_topic.warn(notice.text); }},
                           m_clock);
    m_alertManager->watch({*m_terms.rule}, layersOf(plan), plan.minAreaKm2);
}

bool RunningQuery::isLive() const {
    const Feeds& feeds = m_terms.fed.feeds;
    return std::any_of(feeds.begin(), feeds.end(), [](const auto& feed) { return feed.second->info().live; });
}

void RunningQuery::fail(const std::string& error) {
    if (!m_stop.request_stop())
        return;
    m_topic.fail(error);
    m_terms.notice({Notice::Level::Warning, "it has failed: " + error});
}

void RunningQuery::checkTime() {
    if (m_terms.mostTime && m_busySince.load() < m_clock->now() - *m_terms.mostTime)
        fail("a window took longer than the limit of " + formatDuration(*m_terms.mostTime) +
             " (--max-time); use fewer cells, a smaller radius or fewer neighbors");
}

void RunningQuery::guarded(const std::function<void()>& work) {
    try {
        if (!isOver())
            work();
    } catch (const Cancelled&) { // no one wants it any more
    } catch (const std::bad_alloc&) {
        fail("the server is out of memory; ask for fewer cells");
    } catch (const std::exception& error) {
        fail(error.what());
    }
    m_busySince = Clock::Instant::max();
    if (isOver())
        m_evaluator.reset();
}

void RunningQuery::take(const std::vector<Piece>& pieces, ThreadPool& pool) {
    guarded([&] {
        const std::vector<StreamWindowSpec>& cuts = m_terms.fed.cuts;
        WindowBatch windowBatch{{}, std::vector<std::shared_ptr<const Feed>>(cuts.size()), m_number};
        for (std::size_t cut = 0; cut < cuts.size(); ++cut)
            for (const Piece& piece : pieces)
                if (piece.cut == cuts[cut]) {
                    windowBatch.windows.emplace_back(piece.window).cut = cut;
                    windowBatch.feeds[cut] = piece.feed;
                }
        if (windowBatch.windows.empty())
            return;

        const Clock::Instant start = m_busySince = m_clock->now();
        Frames frames;
        for (Frame& frame : m_evaluator->evaluate(windowBatch, {pool, m_stop.get_token()}, m_number))
            frames.push_back(std::make_shared<const Frame>(std::move(frame)));
        m_number += !windowBatch.isPreview();
        const double seconds = std::chrono::duration<double>{m_clock->now() - start}.count();
        m_metrics.countWindow(seconds);

        for (const Notice& notice : m_evaluator->takeNotices()) {
            m_topic.warn(notice.text);
            m_terms.notice(notice);
        }
        m_topic.publish(frames, seconds);
        if (m_alertManager)
            m_alertManager->observe(frames);
        m_terms.observe(frames);
    });
}

void RunningQuery::restart() {
    guarded([&] {
        setUp();
        m_topic.restart(m_alertManager.has_value());
    });
}

} // namespace isofield
