#pragma once

#include "engine/exec/window_batch_stream.h"
#include "engine/server/running_query.h"

namespace isofield {

/// Plays streams, on a thread of its own, to jobs that come and go. They share its windows and its scans.
///
/// Streams that end are played at a pace, and again from their start. With a live one among them, nothing is.
class Deck {
public:
    struct Surroundings {
        ThreadPool& pool;
        ServerMetrics& metrics;
        std::shared_ptr<Clock> clock;
        /// That of the sensor fields.
        Crs plane;
        /// Times real time; nullopt is a moment a second.
        std::optional<double> speed;
        /// A live source has failed for good.
        std::function<void(std::exception_ptr)> failed;
    };

    /// It cuts `always` for no job too. It plays nothing until it is started.
    Deck(Surroundings surroundings, FedPlan always);
    /// Waits for the job in hand, which should have been stopped.
    ~Deck();

    void start();
    /// Jobs take each moment in the order in which they came. This one first gets the latest that has been played.
    void add(std::shared_ptr<RunningQuery> job);
    /// True if it was the last.
    bool remove(const RunningQuery& job);
    /// The ways in which it would cut readings with these too.
    [[nodiscard]] std::size_t cutsWith(const std::vector<StreamWindowSpec>& more) const;

private:
    using Pieces = std::vector<Piece>;
    using Jobs = std::vector<std::shared_ptr<RunningQuery>>;

    void serve();
    void serveOnce();
    void noteChange();
    [[nodiscard]] FedPlan wantedBy(const Jobs& jobs) const;
    void recut(FedPlan wanted, const Jobs& jobs);
    void drain(WindowBatchStream& stream, const Jobs& jobs);
    void joinScans(const StreamWindowSpec& cut, const FedPlan& wanted);
    [[nodiscard]] Pieces piecesOf(const WindowBatch& windowBatch) const;
    void catchUp(const Jobs& newcomers);
    void play(const Pieces& pieces, const Jobs& jobs);
    void hand(Pieces pieces, const Jobs& jobs);
    [[nodiscard]] bool isLive() const;
    [[nodiscard]] bool awaitTurn();
    void reachEnd(const Jobs& jobs);

    Surroundings m_around;
    FedPlan m_always;

    mutable std::mutex m_mutex;
    std::condition_variable m_wake;
    Jobs m_jobs;
    Jobs m_newcomers;
    /// Triggered when the jobs change, until the thread has seen that.
    std::stop_source m_change;
    std::stop_source m_closing;

    // For its thread.
    FedPlan m_cutting;
    std::optional<FeedCache> m_feedCache;
    std::unique_ptr<WindowBatchStream> m_stream;
    /// The next moment, or an empty one for the end.
    std::optional<Pieces> m_next;
    /// For each cut, its latest window and any later preview.
    Pieces m_latest;
    /// What had been played when the streams were cut anew, and so comes twice.
    std::vector<std::pair<StreamWindowSpec, Time>> m_played;
    Time m_position = dawnOfTime;
    std::size_t m_moments = 0;
    Clock::Instant m_lastDue;
    Clock::Instant::duration m_pause{};
    std::exception_ptr m_failure;
    std::thread m_thread;
};

/// Whether jobs with these cuts are played by one deck: they have the same windows of readings and the same scanners.
[[nodiscard]] bool shareADeck(const std::vector<StreamWindowSpec>& a, const std::vector<StreamWindowSpec>& b);

} // namespace isofield
