#pragma once

#include "engine/exec/evaluator.h"
#include "engine/pipeline/alerting/alert_manager.h"
#include "engine/server/catalogue.h"
#include "engine/server/result_topic.h"

namespace isofield {

/// A window, and what it is cut from.
struct Piece {
    StreamWindowSpec cut;
    Window window;
    std::shared_ptr<const Feed> feed;
};

/// One plan at work, for all who have asked for it. It remembers its own past, so others come, go and fail without
/// changing it.
class RunningQuery {
public:
    struct Terms {
        FedPlan fed;
        /// For each cut, the cells that it reads of a scan.
        std::vector<CellBox> boxes;
        /// A client's own, whose alerts go to the channel and nowhere else.
        std::optional<Rule> rule{};
        /// For one window.
        std::optional<Duration> mostTime{};
        /// Called with each moment's frames, once they are published.
        std::function<void(const Frames&)> observe = [](const Frames&) {};
        NoticeSink notice = [](const Notice&) {};
    };

    /// Throws an Error for a plan or a rule that cannot work.
    RunningQuery(Terms terms, ServerMetrics& metrics, std::shared_ptr<const Clock> clock);

    // These are for any thread.
    [[nodiscard]] const Terms& terms() const { return m_terms; }
    [[nodiscard]] ResultTopic& topic() { return m_topic; }
    [[nodiscard]] bool isLive() const;
    [[nodiscard]] bool isOver() const { return m_stop.stop_requested(); }
    /// Abandons the window in hand, and takes no more.
    void stop() { m_stop.request_stop(); }
    void fail(const std::string& error);
    /// Fails if the window in hand has had its time.
    void checkTime();

    // These are for the one that plays it, and throw nothing.
    /// Takes those of one moment that are of its cuts.
    void take(const std::vector<Piece>& pieces, ThreadPool& pool);
    /// Forgets all earlier moments.
    void restart();

private:
    void setUp();
    void guarded(const std::function<void()>& work);

    Terms m_terms;
    ServerMetrics& m_metrics;
    std::shared_ptr<const Clock> m_clock;
    ResultTopic m_topic;
    std::stop_source m_stop;
    std::atomic<Clock::Instant> m_busySince{Clock::Instant::max()};
    std::optional<Evaluator> m_evaluator;
    std::optional<AlertManager> m_alertManager;
    std::size_t m_number = 0;
};

} // namespace isofield
