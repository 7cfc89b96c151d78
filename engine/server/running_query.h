#pragma once

#include "engine/pipeline/job.h"
#include "engine/server/result_topic.h"

namespace isofield {

/// One query's plan at work, for all who have asked for it. Any thread may call it.
class RunningQuery {
public:
    /// `rule` is a client's own, whose alerts go to the topic and nowhere else. `fittedMap` is as in `PlannedJob`.
    /// Throws an Error if the rule cannot work.
    RunningQuery(BoundPlans bound, std::optional<Rule> rule, std::optional<Grid> fittedMap, ServerMetrics& metrics,
                 std::shared_ptr<Clock> clock);

    /// Hands a subscription's results to these queries, each the frames of its own plan. `notice` hears their warnings.
    [[nodiscard]] static SubscriptionListener listenerFor(const std::vector<std::shared_ptr<RunningQuery>>& queries,
                                                          const NoticeSink& notice);

    [[nodiscard]] const BoundPlans& bound() const { return m_bound; }
    [[nodiscard]] const Plan& plan() const { return m_bound.plans[0]; }
    [[nodiscard]] const std::optional<Rule>& rule() const { return m_rule; }
    [[nodiscard]] ResultTopic& topic() { return m_topic; }
    [[nodiscard]] bool isLive() const { return m_isLive; }
    /// The query has failed, or has ended with its live stream.
    [[nodiscard]] bool isOver() const { return m_topic.status().state >= ResultTopic::State::Ended; }

    /// What plays the query, which is set before other threads know of it. Null if the query is part of the job's own
    /// plan.
    SubscriptionPtr subscription;

private:
    void startRule();
    void publish(Frames frames);

    BoundPlans m_bound;
    std::optional<Rule> m_rule;
    std::optional<Grid> m_fittedMap;
    bool m_isLive = false;
    ServerMetrics& m_metrics;
    std::shared_ptr<Clock> m_clock;
    ResultTopic m_topic;
    // For the executor's thread.
    std::optional<AlertManager> m_alerts;
    double m_seconds = 0; // of the latest batch
};

} // namespace isofield
