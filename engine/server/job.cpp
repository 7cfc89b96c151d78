#include "engine/server/job.h"

#include "engine/runtime/alerting.h"

namespace isofield {

Job::Job(Terms terms, Meters& meters, std::shared_ptr<const Clock> clock)
    : m_terms{std::move(terms)}, m_meters{meters}, m_clock{std::move(clock)}, m_channel{meters} {
    setUp();
}

void Job::setUp() {
    const Plan& plan = m_terms.fed.plan;
    m_number = 0;
    m_evaluator.emplace(plan);
    if (!m_terms.rule)
        return;
    m_desk.emplace(AlertOptions{}, LinkOptions{}, isExercise(m_terms.fed.feeds),
                   AlertDesk::Listener{[this](const Alert& alert) { m_channel.announce(alert); },
                                       [this](const Notice& notice) { m_channel.warn(notice.text); }},
                   m_clock);
    m_desk->watch({*m_terms.rule}, layersOf(plan), plan.minAreaKm2);
}

bool Job::isLive() const {
    const Feeds& feeds = m_terms.fed.feeds;
    return std::any_of(feeds.begin(), feeds.end(), [](const auto& feed) { return feed.second->info().live; });
}

void Job::fail(const std::string& error) {
    if (!m_stop.request_stop())
        return;
    m_channel.fail(error);
    m_terms.notice({Notice::Level::Warning, "it has failed: " + error});
}

void Job::checkTime() {
    if (m_terms.mostTime && m_busySince.load() < m_clock->now() - *m_terms.mostTime)
        fail("a window took longer than the limit of " + formatDuration(*m_terms.mostTime) +
             " (--max-time); use fewer cells, a smaller radius or fewer neighbors");
}

void Job::guarded(const std::function<void()>& work) {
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

void Job::take(const std::vector<Piece>& pieces, ThreadPool& pool) {
    guarded([&] {
        const std::vector<StreamCut>& cuts = m_terms.fed.cuts;
        Moment moment{{}, std::vector<std::shared_ptr<const Feed>>(cuts.size()), m_number};
        for (std::size_t cut = 0; cut < cuts.size(); ++cut)
            for (const Piece& piece : pieces)
                if (piece.cut == cuts[cut]) {
                    moment.windows.emplace_back(piece.window).cut = cut;
                    moment.feeds[cut] = piece.feed;
                }
        if (moment.windows.empty())
            return;

        const Clock::Instant start = m_busySince = m_clock->now();
        Frames frames;
        for (Frame& frame : m_evaluator->evaluate(moment, {pool, m_stop.get_token()}, m_number))
            frames.push_back(std::make_shared<const Frame>(std::move(frame)));
        m_number += !moment.isPreview();
        const double seconds = std::chrono::duration<double>{m_clock->now() - start}.count();
        m_meters.countWindow(seconds);

        for (const Notice& notice : m_evaluator->takeNotices()) {
            m_channel.warn(notice.text);
            m_terms.notice(notice);
        }
        m_channel.publish(frames, seconds);
        if (m_desk)
            m_desk->observe(frames);
        m_terms.observe(frames);
    });
}

void Job::restart() {
    guarded([&] {
        setUp();
        m_channel.restart(m_desk.has_value());
    });
}

} // namespace isofield
