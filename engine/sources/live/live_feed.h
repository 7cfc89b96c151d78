#pragma once

#include "engine/base/clock.h"
#include "engine/model/window_spec.h"
#include "engine/operators/window/window.h"
#include "engine/sources/feed.h"
#include "engine/sources/live/status.h"

namespace isofield {

/// Live sources, and any files beside them, as one feed. It receives from the moment that it is opened.
///
/// Its readings reach plans through `windows`. It cannot be read again, so `read` finds nothing, and plans are fitted
/// on a `sample`. Threads may share one.
class LiveFeed : public Feed {
public:
    /// The windows from now on, with a preview about once a second. An earlier source of windows ends.
    /// Until the first call, readings wait. The feed must outlive the result.
    [[nodiscard]] virtual std::unique_ptr<WindowSource> windows(const std::vector<WindowSpec>& cuts,
                                                                const Crs& plane) const = 0;

    /// Whether readings have come for this long, or there are a million, or there will be no more.
    [[nodiscard]] virtual bool hasListenedFor(Duration duration) const = 0;
    /// Waits for that. Throws Cancelled.
    virtual void listenFor(Duration duration, const std::stop_token& stop) const = 0;
    /// The latest readings and the stations' positions. The feed must outlive it. If the feed has ended without a
    /// usable reading, this throws the Error that says why.
    [[nodiscard]] virtual std::shared_ptr<const Feed> sample() const = 0;

    struct Kept {
        /// It ends. The live feed must outlive it.
        std::shared_ptr<const Feed> feed;
        /// Readings up to this time may be lacking.
        Time wholeAfter = dawnOfTime;
    };
    /// The readings so far, late ones too: those of its recording if that has lost none, or else those in memory.
    /// Throws IoError, or Cancelled.
    [[nodiscard]] virtual Kept kept(const Workers& workers) const = 0;
    /// From now on it keeps this many readings in memory beyond those that it needs.
    virtual void keep(std::size_t readings) = 0;

    [[nodiscard]] virtual LiveStatus status() const = 0;

    /// For rows from now on; further columns may only be added. Exclusions also act on the open windows.
    virtual void setReading(const ReadOptions& options) = 0;
    /// For the recording.
    virtual void setSettings(const std::map<std::string, std::string>& settings) = 0;
    /// Stops receiving. What has arrived is used, the open windows close, and the windows end.
    virtual void finish() = 0;
    /// The same, but it waits, and makes no more windows. The counts and the recording are then final.
    virtual void close() = 0;
    /// Throws an Error if a source has failed, or no row could be used. `interrupted` excuses having had no rows.
    virtual void checkOutcome(bool interrupted) const = 0;
};

/// Listeners are bound when it returns. From then on, `listener.notice` is called on any thread. Throws an Error.
[[nodiscard]] std::shared_ptr<LiveFeed> openLiveFeed(const std::vector<std::string>& sources, const ReadOptions& read,
                                                     const LiveOptions& live, const Workers& workers,
                                                     LoadListener listener = {},
                                                     std::shared_ptr<const Clock> clock = std::make_shared<Clock>());

} // namespace isofield
