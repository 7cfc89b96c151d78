#pragma once

#include "engine/exec/window_batch_stream.h"

namespace isofield {

/// One way of windowing one open feed.
struct FeedWindows {
    StreamWindowSpec spec;
    std::shared_ptr<const Feed> feed;

    [[nodiscard]] bool isLive() const { return feed->info().live; }
    [[nodiscard]] bool isOfLiveReadings() const { return isLive() && !spec.isImage(); }

    friend bool operator==(const FeedWindows&, const FeedWindows&) = default;
};

/// What a plan reads of these feeds, in the order of its nodes.
[[nodiscard]] std::vector<FeedWindows> windowsReadBy(const Plan& plan, const Feeds& feeds);

/// Adds the entries of `more` that `all` lacks.
void addMissing(std::vector<FeedWindows>& all, const std::vector<FeedWindows>& more);

/// A window that any number of plans can read.
struct SharedWindow {
    FeedWindows origin;
    Window window;
    /// The origin's feed, after the filter of its spec.
    std::shared_ptr<const Feed> filtered;
};

/// Shared windows that end together.
using SharedBatch = std::vector<SharedWindow>;

/// A place in a set of streams, which gives their windows in order of end. One thread at a time.
/// A call that takes a stop token may throw Cancelled, and can then be made again.
class StreamCursor {
public:
    explicit StreamCursor(ThreadPool& pool) : m_pool{pool} {}

    /// Goes on from the same place with other windows. Returns the windows of live readings that were waiting, since a
    /// live feed will not give them again.
    [[nodiscard]] std::vector<SharedBatch> setWindows(std::vector<FeedWindows> windows, const Crs& plane);
    /// Moves past a batch that `setWindows` has returned.
    void markTaken(const SharedBatch& batch);
    /// Bands that have given no scan yet start at the scan that stands, which for a live band is its newest.
    void joinScans();
    /// Goes to the first window that ends at or after `time`, or to the last. Live readings stay at their present.
    void seek(Time time);

    [[nodiscard]] bool isLive() const;
    /// The end of the latest whole batch or, until the second batch after a seek, the time that was sought. So a slide
    /// that is changed to and fro does not make the position drift.
    [[nodiscard]] Time position() const { return m_position; }
    /// The streams have windows that come before the latest batch.
    [[nodiscard]] bool hasPast() const { return m_hasPast; }
    /// The latest whole window of each kind, in order of end, and then any later previews.
    [[nodiscard]] std::vector<SharedBatch> latest() const;
    /// Keeps the reading of files idle while the locks live.
    [[nodiscard]] std::vector<std::unique_lock<std::mutex>> holdReaders();

    [[nodiscard]] bool hasLookedAhead() const { return m_next.has_value(); }
    /// Waits for the next batch. Throws what reading threw.
    void lookAhead(const std::stop_token& stop);

    // These calls follow a look ahead.

    /// No batch is left that ends by `last`.
    [[nodiscard]] bool isAtEnd(Time last) const { return m_next->empty() || m_next->front().window.end > last; }
    /// The data time from the latest batch to the next. A gap in the feed takes no longer than one slide.
    [[nodiscard]] Duration stride() const;
    /// How much of the stride the scanner took over the next batch's scans.
    [[nodiscard]] Duration sweep() const;
    [[nodiscard]] SharedBatch take();

private:
    void open(const std::stop_token& stop);
    [[nodiscard]] SharedBatch sharedOf(const WindowBatch& batch, const std::vector<FeedWindows>& origins) const;

    ThreadPool& m_pool;
    std::vector<FeedWindows> m_windows;
    Crs m_plane;
    std::optional<FeedCache> m_feedCache;
    std::unique_ptr<WindowBatchStream> m_stream;
    std::optional<SharedBatch> m_next; // empty at the end
    SharedBatch m_latest;
    /// Windows up to these ends were taken before the streams were opened again, and so come twice.
    std::vector<std::pair<FeedWindows, Time>> m_repeats;
    /// While seeking, the last batch that ended before the position.
    SharedBatch m_skipped;
    std::optional<Time> m_latestEnd;
    Time m_position = dawnOfTime;
    bool m_isSeeking = false;
    bool m_hasTakenWhole = false;
    bool m_hasPast = false;
};

} // namespace isofield
