#include "engine/server/running_query.h"

#include "engine/pipeline/alerting/rule_runner.h"

namespace isofield {
namespace {

std::string reasonFor(const std::exception_ptr& failure) {
    try {
        std::rethrow_exception(failure);
    } catch (const std::bad_alloc&) {
        return "the server is out of memory; ask for fewer cells";
    } catch (const std::exception& error) {
        return error.what();
    }
}

} // namespace

RunningQuery::RunningQuery(BoundPlans bound, std::optional<Rule> rule, std::optional<Grid> fittedMap,
                           ServerMetrics& metrics, std::shared_ptr<Clock> clock)
    : m_bound{std::move(bound)}, m_rule{std::move(rule)}, m_fittedMap{std::move(fittedMap)}, m_metrics{metrics},
      m_clock{std::move(clock)}, m_topic{metrics} {
    Feeds read;
    for (const FeedWindows& windows : windowsReadBy(plan(), m_bound.feeds)) {
        read[windows.spec.stream] = windows.feed;
        m_isLive = m_isLive || windows.isLive();
    }
    m_bound.feeds = std::move(read);
    startRule();
}

void RunningQuery::startRule() {
    if (!m_rule)
        return;
    m_alerts.emplace(alertSetupFor(m_bound.feeds),
                     AlertListener{[this](const Alert& alert) { m_topic.announce(alert); },
                                   [this](const Notice& notice) { m_topic.warn(notice.text); }},
                     m_clock);
    m_alerts->watch({{{*m_rule}, plan().minAreaKm2}, layersOf(plan()), m_fittedMap});
}

void RunningQuery::publish(Frames frames) {
    std::erase_if(frames,
                  [number = plan().outputs()[0].query](const FramePtr& frame) { return frame->query != number; });
    m_topic.publish(frames, m_seconds);
    if (!m_alerts)
        return;
    m_alerts->observe(frames);
    m_topic.refresh(m_alerts->listed());
}

SubscriptionListener RunningQuery::listenerFor(const std::vector<std::shared_ptr<RunningQuery>>& queries,
                                               const NoticeSink& notice) {
    // A query holds its subscription, so the listener must not hold the query.
    const auto forEach = [weak = std::vector<std::weak_ptr<RunningQuery>>{queries.begin(), queries.end()}](
                             const std::function<void(RunningQuery&)>& act) {
        for (const std::weak_ptr<RunningQuery>& each : weak)
            if (const auto query = each.lock(); query && !query->isOver())
                act(*query);
    };
    SubscriptionListener listener;
    listener.frames = [=](const Frames& frames) { forEach([&](RunningQuery& query) { query.publish(frames); }); };
    listener.stopped = [=](const std::exception_ptr& failure) {
        forEach([&](RunningQuery& query) {
            if (!failure && query.m_isLive)
                return query.m_topic.end();
            // A replay starts again at its end, and so stops only if it has no window at all.
            const std::string reason =
                failure ? reasonFor(failure) : "no reading passes the query's WHERE; check its words and its bounds";
            query.m_topic.fail(reason);
            notice({Notice::Level::Warning, "the query has failed: " + reason});
        });
    };
    listener.notice = [=](const Notice& warning) {
        forEach([&](RunningQuery& query) { query.m_topic.warn(warning.text); });
        notice(warning);
    };
    listener.restarted = [=] {
        forEach([](RunningQuery& query) {
            query.startRule();
            query.m_topic.restart(query.m_rule.has_value());
        });
    };
    listener.timed = [=](Clock::Instant::duration time) {
        forEach([&](RunningQuery& query) {
            query.m_metrics.countWindow(query.m_seconds = std::chrono::duration<double>{time}.count());
        });
    };
    return listener;
}

} // namespace isofield
