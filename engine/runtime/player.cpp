#include "engine/runtime/player.h"

#include "engine/runtime/evaluator.h"
#include "engine/runtime/window_stream.h"

#include <utility>

namespace isofield {

/// What the player's thread owns. Any call may be cancelled; the work is then still to do.
class Player::Engine {
public:
    Engine(std::shared_ptr<const Feed> feed, Plan plan, ThreadPool& pool)
        : m_feed{std::move(feed)}, m_plan{std::move(plan)}, m_pool{pool} {}

    void setPlan(Plan plan) {
        if (streamOf(plan) != streamOf(m_plan))
            restart();
        m_plan = std::move(plan);
        m_evaluator.reset();
        m_owesFrame = m_owesFrame || m_published > 0;
    }

    void seek(Time time) {
        m_position = time;
        restart();
        m_owesFrame = true;
    }

    /// The current window has not been published under the current plan.
    [[nodiscard]] bool owesFrame() const { return m_owesFrame; }
    void forgiveFrame() { m_owesFrame = false; }

    [[nodiscard]] bool hasLookedAhead() const { return m_lookedAhead; }
    void lookAhead(const std::stop_token& stop) {
        if (!m_stream)
            m_stream.emplace(*m_feed, streamOf(m_plan).first, streamOf(m_plan).second, m_position);
        m_next = m_stream->next(stop);
        m_lookedAhead = true;
    }
    [[nodiscard]] bool atEnd() const { return !m_next; }

    /// The data time from the current window to the next.
    [[nodiscard]] Duration stride() const {
        if (!m_current)
            return {};
        const auto* timed = std::get_if<TimeWindow>(&m_plan.find<CutWindows>()->shape);
        return timed ? timed->slide : m_next->end - m_current->end;
    }

    void advance() {
        m_current = std::exchange(m_next, {});
        m_lookedAhead = false;
        m_position = m_current->end;
        m_number = m_published;
        m_owesFrame = true;
    }

    /// Null if there is no window here.
    FramePtr evaluate(const std::stop_token& stop) {
        if (!m_current) { // the position stays as it was asked for, so that changing the slide to and fro does not
                          // drift
            lookAhead(stop);
            m_current = std::exchange(m_next, {});
            m_lookedAhead = false;
        }
        if (!m_evaluator)
            m_evaluator.emplace(m_plan);
        if (!m_current)
            return nullptr;
        Frame frame = m_evaluator->evaluate(*m_current, {m_pool, stop});
        frame.number = m_number;
        frame.unit = m_feed->info().scene.unit;
        frame.simulated = m_feed->info().scene.simulated;
        m_published = m_number + 1;
        return std::make_shared<const Frame>(std::move(frame));
    }

private:
    static std::pair<WindowShape, Crs> streamOf(const Plan& plan) {
        return {plan.find<CutWindows>()->shape, plan.find<InterpolateIdw>()->grid.crs};
    }

    void restart() {
        m_stream.reset();
        m_current = m_next = std::nullopt;
        m_lookedAhead = false;
    }

    std::shared_ptr<const Feed> m_feed;
    Plan m_plan;
    ThreadPool& m_pool;
    std::optional<WindowStream> m_stream;
    std::optional<Evaluator> m_evaluator;
    std::optional<Window> m_current;
    std::optional<Window> m_next;
    Time m_position = dawnOfTime;
    std::size_t m_number = 0;
    std::size_t m_published = 0;
    bool m_lookedAhead = false;
    bool m_owesFrame = false;
};

Player::Player(std::shared_ptr<const Feed> feed, Plan plan, ThreadPool& pool, Listener listener,
               std::shared_ptr<Clock> clock)
    : m_listener{std::move(listener)}, m_clock{std::move(clock)} {
    if (!plan.find<InterpolateIdw>())
        throw std::invalid_argument{"the plan gives no raster"};
    m_thread = std::thread{[this, feed = std::move(feed), plan = std::move(plan), &pool] {
        Engine engine{feed, plan, pool};
        serve(engine);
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
            m_lastDue.reset();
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

void Player::setPlan(Plan plan) {
    order([&] {
        m_orders.plan = std::move(plan);
        m_abandon.request_stop();
    });
}

void Player::setSpeed(std::optional<double> speed) {
    order([&] { m_orders.speed = speed; });
}

void Player::serve(Engine& engine) {
    std::unique_lock lock{m_mutex};
    while (!m_orders.closing) {
        try {
            serveOnce(engine, lock);
        } catch (const Cancelled&) { // new orders are waiting
        } catch (...) {
            engine.forgiveFrame();
            order([&] { m_orders.halt(); });
            m_listener.stopped(std::current_exception());
        }
        if (!lock)
            lock.lock();
    }
}

/// Does one thing. It unlocks before any work, and so before anything that may throw.
void Player::serveOnce(Engine& engine, std::unique_lock<std::mutex>& lock) {
    if (m_orders.plan || m_orders.seek) {
        auto plan = std::exchange(m_orders.plan, {});
        const auto time = std::exchange(m_orders.seek, {});
        m_abandon = {};
        if (time)
            m_lastDue = m_clock->now();
        lock.unlock();
        if (plan)
            engine.setPlan(std::move(*plan));
        if (time)
            engine.seek(*time);
        return;
    }
    const std::stop_token stop = m_abandon.get_token();
    const bool wantsMore = m_orders.playing || m_orders.steps > 0;
    if (engine.owesFrame()) {
        lock.unlock();
        const FramePtr frame = engine.evaluate(stop);
        engine.forgiveFrame();
        if (frame)
            m_listener.frame(frame);
    } else if (m_orders.finishing || (wantsMore && engine.hasLookedAhead() && engine.atEnd())) {
        m_orders.halt();
        lock.unlock();
        m_listener.stopped(nullptr);
    } else if (!wantsMore) {
        m_wake.wait(lock);
    } else if (!engine.hasLookedAhead()) {
        lock.unlock();
        engine.lookAhead(stop);
    } else if (m_orders.steps > 0) {
        --m_orders.steps;
        engine.advance();
    } else {
        const Clock::Instant now = m_clock->now();
        const double seconds = m_orders.speed ? std::min(toSeconds(engine.stride()) / *m_orders.speed, 1e9) : 0;
        const auto wait = std::chrono::round<Clock::Instant::duration>(std::chrono::duration<double>{seconds});
        const Clock::Instant due = m_lastDue ? *m_lastDue + wait : now;
        if (now < due) {
            m_clock->waitUntil(due, m_wake, lock);
            return;
        }
        // A little lateness is made up for; a player that has fallen behind does not race to catch up.
        m_lastDue = now - due < wait ? due : now;
        engine.advance();
    }
}

} // namespace isofield
