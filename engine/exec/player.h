#pragma once

#include "engine/base/clock.h"
#include "engine/model/frame.h"
#include "engine/model/plan/plan.h"
#include "engine/sources/feed.h"

#include <thread>

namespace isofield {

class Playhead;

/// Runs plans over feeds on a thread of its own, and publishes their frames for each window. The plans share their
/// windows and their plane, and take turns, so that none disturbs the times of another.
/// It starts paused and publishes nothing until told. Any thread may give it commands, and none of them waits.
class Player {
public:
    /// Called on the player's thread, which goes on once they return. They may give commands.
    struct Listener {
        std::function<void(const Frames&)> frames;
        /// The feed is used up or `finish` is done, or with an exception, something failed (`frames` included). The
        /// player has paused.
        std::function<void(std::exception_ptr)> stopped;
        /// A moment has passed at which no plan has a frame.
        std::function<void(Time)> gap = [](Time) {};
        NoticeSink notice = [](const Notice&) {};
        /// If it is set, it gets the rows so far of images that take a while, and a replay brings them as the scanner
        /// did.
        std::function<void(const Frames&)> arriving{};
    };

    /// This and `setPlans` throw std::invalid_argument for plans that do not go together.
    Player(Feeds feeds, std::vector<Plan> plans, ThreadPool& pool, Listener listener,
           std::shared_ptr<Clock> clock = std::make_shared<Clock>());
    /// For the default stream.
    Player(std::shared_ptr<const Feed> feed, std::vector<Plan> plans, ThreadPool& pool, Listener listener,
           std::shared_ptr<Clock> clock = std::make_shared<Clock>())
        : Player{Feeds{{defaultStream, std::move(feed)}}, std::move(plans), pool, std::move(listener),
                 std::move(clock)} {}
    /// Abandons the window in hand, and waits for the thread.
    ~Player();

    void play();
    /// A window that is under way is still published.
    void pause();
    /// Pauses, and calls `stopped` once that window is out.
    void finish();
    /// Pauses, and publishes the next window.
    void step();
    /// Publishes the first window that ends at or after `time`, and goes on from there. A live feed stays at its
    /// present.
    void seek(Time time);
    /// Publishes the current moment again under the new plans, also while paused. They must read the same feeds.
    void setPlans(std::vector<Plan> plans);
    /// The same over other feeds. `taken` is called on the player's thread, between the old frames and the new.
    void setPlans(std::vector<Plan> plans, Feeds feeds, std::function<void()> taken);
    /// Times real time; nullopt is flat out. A gap in the feed takes no longer than one slide.
    void setSpeed(std::optional<double> speed);

private:
    struct Orders {
        std::optional<std::vector<Plan>> plans;
        std::optional<Feeds> feeds;
        std::function<void()> taken;
        std::optional<Time> seek;
        int steps = 0;
        bool playing = false;
        bool finishing = false;
        bool closing = false;
        std::optional<double> speed;

        void halt() {
            playing = finishing = false;
            steps = 0;
        }
    };

    template <class Change>
    void order(Change change);
    void serve(Playhead& head);
    void serveOnce(Playhead& head, std::unique_lock<std::mutex>& lock);

    void showRows(double share, const std::function<std::vector<Frame>()>& rowsSoFar);

    Listener m_listener;
    std::shared_ptr<Clock> m_clock;
    std::mutex m_mutex;
    std::condition_variable m_wake;
    Orders m_orders;
    std::stop_source m_abandon; // stops work that new orders make pointless
    Clock::Instant m_lastDue;
    Clock::Instant::duration m_sweep{}; // of the scan in hand
    Clock::Instant m_lastRows;
    std::thread m_thread;
};

} // namespace isofield
