#pragma once

#include "engine/exec/bound_plans.h"
#include "engine/exec/evaluator.h"
#include "engine/exec/stream_cursor.h"
#include "engine/exec/truth_error.h"

#include <atomic>
#include <deque>
#include <future>

namespace isofield {

class TrackBackfill;

/// Called on the executor's thread, which goes on once they return, or for a client on one that takes its place. They
/// may give the executor commands.
struct SubscriptionListener {
    /// The frames of all plans for one batch of windows.
    std::function<void(const Frames&)> frames;
    /// The streams are used up, `Executor::finish` is done or, with an exception, something has failed (`frames`
    /// included). Only a failure of the plans themselves leaves the executor playing.
    std::function<void(std::exception_ptr)> stopped = [](const std::exception_ptr&) {};
    /// A batch has passed for which no plan has a frame.
    std::function<void(Time)> gap = [](Time) {};
    NoticeSink notice = [](const Notice&) {};
    /// If set, gets the rows so far of images that take a while, and a replay brings them as the scanner did.
    std::function<void(const Frames&)> arriving{};
    /// If set, gets the latest frames again once their regions have been tracked from the start.
    std::function<void(const Frames&)> retracked{};
    /// A replay that loops starts again, at frame 0.
    std::function<void()> restarted = [] {};
    /// Hears how long a batch took, before its frames.
    std::function<void(Clock::Instant::duration)> timed = [](Clock::Instant::duration) {};
};

/// Plans at work on an Executor's windows. A subscription keeps its own past, so others come, go and fail without
/// changing its frames. One that starts part-way first warms up on the earlier windows that its frames depend on.
class Subscription {
public:
    using Listener = SubscriptionListener;

    struct Options {
        /// A client's plans take each batch after the job's own, warm up on a thread of their own, and join a watched
        /// folder at its newest scan.
        bool isClient = false;
        /// After starting part-way through streams that end, regions are tracked from the start in the background, and
        /// then take the ids and ages that playing would have given them.
        bool tracksFromStart = false;
        /// For each of the plans' window specs, the cells that they read of a scan. Empty shares no scan.
        std::vector<CellBox> scanBoxes{};
        std::size_t firstNumber = 0;
    };

    /// Throws std::invalid_argument for plans that do not go together.
    static void check(const BoundPlans& bound);

    /// Throws what `check` throws.
    Subscription(BoundPlans bound, Listener listener, Options options);
    Subscription(BoundPlans bound, Listener listener);
    ~Subscription();

    // These calls are for any thread.

    /// Abandons the batch in hand, and takes no more.
    void cancel();
    [[nodiscard]] bool isClient() const { return m_options.isClient; }
    [[nodiscard]] bool isCancelled() const { return m_isCancelled; }
    /// When work on the batch in hand began; the latest instant if there is none.
    [[nodiscard]] Clock::Instant busySince() const { return m_busySince; }

private:
    friend class Executor;
    friend class TrackBackfill;

    enum class Role {
        /// An earlier batch, which only has to be remembered.
        Earlier,
        /// The first batch after a start or a seek. It keeps the number of the frame that it replaces.
        First,
        Next,
    };
    struct Pending {
        WindowBatch batch;
        Role role;
    };
    /// What the executor lends for one piece of work.
    struct Context {
        Workers workers;
        const Clock& clock;
        /// Only for the executor's thread.
        StreamCursor& cursor;
        /// The cursor's position when the work began.
        Time position;
        Evaluator::RowListener rows;
        /// Makes the executor ask `hasWork` again, also if it waits for a live feed. Any thread may call it.
        std::function<void()> wake;
    };

    void abandonWork();
    /// The token for the next piece of work.
    [[nodiscard]] std::stop_token workToken();

    // These calls are for the executor's thread.

    /// Returns whether the new plans read the same windows, in which case they take over what the old ones remember.
    bool replace(BoundPlans bound, bool republishes = true);
    /// Forgets all earlier batches.
    void restart(bool hasPast);
    void offer(const SharedBatch& shared, Role role);
    [[nodiscard]] bool hasWork() const;
    [[nodiscard]] bool awaitsTracks() const { return m_backfill && m_listener.retracked; }
    [[nodiscard]] bool isWarming() const { return m_isWarming; }
    /// Does one piece of work. After Cancelled, the piece is still to do.
    void work(const Context& context);
    /// Does the piece on a thread of its own, at low priority. Batches that come meanwhile wait for `takeArrivals`.
    void workApart(const Context& context);
    [[nodiscard]] bool isApart() const { return m_isApart; }
    /// Throws IoError if more has come than a subscription may fall behind by.
    void takeArrivals();
    /// Drops the work that has failed.
    void skipWork();
    /// Waits for its threads, and frees what it remembers.
    void release();

    void prepare(const Context& context);
    [[nodiscard]] std::vector<std::unique_ptr<Evaluator>> makeEvaluators(bool takeOver) const;
    void warmUp(std::vector<std::unique_ptr<Evaluator>>& evaluators, Time before, const Workers& workers,
                const Clock& clock);
    void takePending(const Context& context);
    void keepLatest(const WindowBatch& batch);
    [[nodiscard]] Frames evaluate(const Context& context);
    void followTracks(const Context& context);
    void adoptTracks(const Context& context);

    BoundPlans m_bound;
    std::vector<FeedWindows> m_windows;
    Listener m_listener;
    Options m_options;
    bool m_isLive = false;

    std::atomic<bool> m_isCancelled = false;
    std::atomic<Clock::Instant> m_busySince{Clock::Instant::max()};
    std::mutex m_mutex; // of the stop source
    std::stop_source m_abandon;

    std::vector<std::unique_ptr<Evaluator>> m_evaluators; // one for each plan, or none yet
    std::vector<std::unique_ptr<Evaluator>> m_retired;    // of the previous plans
    std::vector<Plan> m_retiredPlans;
    std::deque<Pending> m_pending;
    /// With the latest window of each spec, for new plans to catch up on. The last is the current batch.
    std::vector<WindowBatch> m_latest;
    std::vector<Time> m_warmedUntil; // for each spec
    std::size_t m_serial = 0;
    std::size_t m_number = 0;
    std::size_t m_nextNumber = 0;
    std::optional<Time> m_publishedEnd; // of the latest whole batch
    bool m_hasPast = false;
    bool m_hasPublished = false;
    bool m_owesCatchUp = false;
    bool m_owesFrames = false;
    bool m_isSought = false;
    /// Regions that were first seen by this time may be older.
    std::optional<Time> m_trackedSince;
    bool m_lacksTracks = false;
    std::unique_ptr<TrackBackfill> m_backfill;
    TruthError m_truthError;
    std::atomic<bool> m_isWarming = false;
    std::future<void> m_warmUp;

    // While a piece of work is done apart, the executor's thread uses only these members.
    std::atomic<bool> m_isApart = false;
    std::deque<Pending> m_arrivals;
    std::size_t m_arrivedReadings = 0;
    bool m_hasFallenBehind = false;
    std::future<void> m_workApart;
};

using SubscriptionPtr = std::shared_ptr<Subscription>;

} // namespace isofield
