#include "engine/exec/player.h"

#include "engine/exec/playhead.h"

#include <utility>

namespace isofield {

Player::Player(Feeds feeds, std::vector<Plan> plans, ThreadPool& pool, Listener listener, std::shared_ptr<Clock> clock)
    : m_listener{std::move(listener)}, m_clock{std::move(clock)} {
    Playhead::check(plans);
    m_thread = std::thread{[this, feeds = std::move(feeds), plans = std::move(plans), &pool] {
        Playhead head{feeds, plans, pool};
        serve(head);
    }};
}

Player::~Player() {
    order([&] {
        m_orders.closing = true;
        m_abandon.request_stop();
    });
    m_thread.join();
}

template <class Change>
void Player::order(Change change) {
    const std::lock_guard lock{m_mutex};
    change();
    m_wake.notify_all();
}

void Player::play() {
    order([&] {
        if (!std::exchange(m_orders.playing, true))
            m_lastDue = m_clock->now();
    });
}

void Player::pause() {
    order([&] { m_orders.playing = false; });
}

void Player::finish() {
    order([&] { m_orders.finishing = true; });
}

void Player::step() {
    order([&] {
        m_orders.playing = false;
        ++m_orders.steps;
    });
}

void Player::seek(Time time) {
    order([&] {
        m_orders.seek = time;
        m_orders.steps = 0;
    });
}

void Player::setPlans(std::vector<Plan> plans) {
    Playhead::check(plans);
    order([&] {
        m_orders.plans = std::move(plans);
        m_abandon.request_stop();
    });
}

void Player::setPlans(std::vector<Plan> plans, Feeds feeds, std::function<void()> taken) {
    Playhead::check(plans);
    order([&] {
        m_orders.plans = std::move(plans);
        m_orders.feeds = std::move(feeds);
        m_orders.taken = std::move(taken);
        m_abandon.request_stop();
    });
}

void Player::setSpeed(std::optional<double> speed) {
    order([&] { m_orders.speed = speed; });
}

void Player::serve(Playhead& head) {
    std::unique_lock lock{m_mutex};
    while (!m_orders.closing) {
        try {
            serveOnce(head, lock);
        } catch (const Cancelled&) { // new orders are waiting
        } catch (...) {
            head.forgiveFrame();
            order([&] { m_orders.halt(); });
            m_listener.stopped(std::current_exception());
        }
        if (!lock)
            lock.lock();
    }
}

void Player::showRows(double share, const std::function<std::vector<Frame>()>& rowsSoFar) {
    constexpr std::chrono::milliseconds refresh{30};
    if (!m_listener.arriving)
        return;
    std::unique_lock lock{m_mutex};
    const Clock::Instant due = m_lastDue + std::chrono::round<Clock::Instant::duration>(m_sweep * share);
    const std::optional<double> speed = m_orders.speed;
    lock.unlock();

    if (const Clock::Instant next = std::max(m_clock->now(), due); next - m_lastRows >= refresh) {
        m_lastRows = next;
        Frames frames;
        for (Frame& frame : rowsSoFar())
            frames.push_back(std::make_shared<const Frame>(std::move(frame)));
        if (!frames.empty())
            m_listener.arriving(frames);
    }
    for (lock.lock(); m_clock->now() < due; m_clock->waitUntil(due, m_wake, lock))
        if (!m_orders.playing || m_orders.finishing || m_orders.seek || m_orders.speed != speed ||
            m_abandon.stop_requested()) {
            m_sweep = {};
            return;
        }
}

/// Does one thing. It unlocks before any work, and so before anything that may throw.
void Player::serveOnce(Playhead& head, std::unique_lock<std::mutex>& lock) {
    if (m_orders.plans || m_orders.seek) {
        auto plans = std::exchange(m_orders.plans, {});
        auto feeds = std::exchange(m_orders.feeds, {});
        const auto taken = std::exchange(m_orders.taken, {});
        const auto time = std::exchange(m_orders.seek, {});
        m_abandon = {};
        m_sweep = {};
        if (time)
            m_lastDue = m_clock->now();
        lock.unlock();
        if (feeds)
            head.setFeeds(std::move(*feeds));
        if (plans)
            head.setPlans(std::move(*plans));
        if (taken)
            taken();
        if (time)
            head.seek(*time);
        return;
    }
    const std::stop_token stop = m_abandon.get_token();
    const bool wantsMore = m_orders.playing || m_orders.steps > 0;
    if (head.owesFrame()) {
        lock.unlock();
        m_lastRows = m_clock->now();
        const Frames frames =
            head.evaluate(stop, [this](double share, const auto& rowsSoFar) { showRows(share, rowsSoFar); });
        m_sweep = {};
        head.forgiveFrame();
        for (const Notice& notice : head.takeNotices())
            m_listener.notice(notice);
        if (!frames.empty())
            m_listener.frames(frames);
        else if (const auto now = head.now())
            m_listener.gap(*now);
    } else if (m_orders.finishing || (wantsMore && head.hasLookedAhead() && head.atEnd())) {
        m_orders.halt();
        lock.unlock();
        m_listener.stopped(nullptr);
    } else if (!wantsMore) {
        m_wake.wait(lock);
    } else if (!head.hasLookedAhead()) {
        lock.unlock();
        head.lookAhead(stop);
    } else if (m_orders.steps > 0) {
        --m_orders.steps;
        head.advance();
    } else {
        const Clock::Instant now = m_clock->now();
        const auto onTheWall = [&](Duration duration) {
            const double seconds = m_orders.speed ? std::min(toSeconds(duration) / *m_orders.speed, 1e9) : 0;
            return std::chrono::round<Clock::Instant::duration>(std::chrono::duration<double>{seconds});
        };
        const auto wait = onTheWall(head.stride());
        const Clock::Instant due = m_lastDue + wait;
        if (now < due) {
            m_clock->waitUntil(due, m_wake, lock);
            return;
        }
        // A little lateness is made up for; a player that has fallen behind does not race to catch up.
        m_lastDue = now - due < wait ? due : now;
        m_sweep = onTheWall(head.sweep());
        head.advance();
    }
}

} // namespace isofield
