#pragma once

#include "engine/fit/planner.h"
#include "engine/live/live_feed.h"
#include "engine/runtime/player.h"
#include "ui/models/session.h"
#include <mutex>

namespace isofield {

/// One open feed of a session. It is made and ended in the background, since both take time.
struct Session::Job {
    std::vector<std::string> sources;
    std::shared_ptr<const Feed> feed;
    /// The same, if it is live.
    std::shared_ptr<LiveFeed> live;
    std::shared_ptr<Planner> planner; // for the background thread
    Options options;                  // as it was opened
    Playback playback;

    std::mutex mutex;
    std::vector<DrawingPtr> newest; // not yet collected
    std::vector<WindowTimes> times;
    std::uint64_t readingsSoFar = 0;
    std::optional<std::pair<Time, Duration>> previewed; // its end and length, for the player's thread

    std::optional<Player> player;
};

/// An algorithm that can miss cells is always checked, so that the window can say what it missed.
[[nodiscard]] FittedPlan planForDisplay(Planner& planner, const Options& options, const Study& study,
                                        const Workers& workers);

} // namespace isofield
