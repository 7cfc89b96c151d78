#pragma once

#include "engine/base/clock.h"
#include "engine/exec/window_batch.h"
#include <deque>

namespace isofield {

/// Holds feeds, and caches the filtered feeds made from them, since each of those takes a pass to make.
class FeedCache {
public:
    explicit FeedCache(Feeds feeds) : m_feeds{std::move(feeds)} {}

    [[nodiscard]] const Feeds& feeds() const { return m_feeds; }
    /// A live feed is returned unfiltered, since its windowers apply the filters.
    [[nodiscard]] std::shared_ptr<const Feed> feedFor(const StreamWindowSpec& spec, const Workers& workers);

private:
    Feeds m_feeds;
    std::vector<std::pair<StreamWindowSpec, std::shared_ptr<const Feed>>> m_filtered;
};

/// Merges the windows of several window specs and streams by their ends.
///
/// Files wait for live streams. A live stream waits for another for two seconds after it was last heard from, so that
/// one that is silent or slow holds up none. A live image waits only for its scanner's other bands, until its next scan
/// is there or due.
class WindowBatchStream {
public:
    /// Streams that end start with the first window that ends at or after `from`, and images with the scan that
    /// stands at `scansFrom`.
    WindowBatchStream(FeedCache& feedCache, const std::vector<StreamWindowSpec>& specs, const Crs& plane, Time from,
                      const Workers& workers, Time scansFrom = dawnOfTime);

    /// Nullopt at the end. Throws what reading threw, or Cancelled, after which it may be called again.
    [[nodiscard]] std::optional<WindowBatch> next(const std::stop_token& stop);
    /// Ends all streams but those of live readings.
    void keepOnlyLiveReadings();
    /// Keeps the reading of files idle while the locks live.
    [[nodiscard]] std::vector<std::unique_lock<std::mutex>> holdReaders();

private:
    struct Waiting {
        Window window;
        Clock::Instant since;
    };

    struct Source {
        std::shared_ptr<const Feed> feed;
        /// The places of this feed's specs among all.
        std::vector<std::size_t> specIndices;
        StreamWindowSpec firstSpec;
        bool isLive = false;
        std::unique_ptr<WindowSource> windows{};
        std::deque<Waiting> waiting{};
        std::vector<Window> previews{};
        Clock::Instant lastHeard{};
        bool ended = false;
    };

    void take(Source& source, const std::stop_token& stop);
    [[nodiscard]] bool isAwaited(const Source& source, const Source& first) const;
    [[nodiscard]] bool lacksABand(const Source& source) const;
    [[nodiscard]] WindowBatch gather(std::optional<Time> end);

    std::vector<Source> m_sources;
    std::vector<std::shared_ptr<const Feed>> m_feeds;
    std::size_t m_serial = 0;
};

} // namespace isofield
