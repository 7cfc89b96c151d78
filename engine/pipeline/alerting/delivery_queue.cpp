#include "engine/pipeline/alerting/delivery_queue.h"

#include "engine/io/net/transport.h"

#include <utility>

namespace isofield {

DeliveryQueue::DeliveryQueue(std::unique_ptr<Target> target, Listener listener, std::shared_ptr<Clock> clock)
    : m_target{std::move(target)}, m_listener{std::move(listener)}, m_clock{std::move(clock)},
      m_thread{[this] { serve(); }} {}

DeliveryQueue::~DeliveryQueue() {
    {
        const std::lock_guard lock{m_mutex};
        m_ending.request_stop();
        m_changed.notify_all();
    }
    m_thread.join();
}

void DeliveryQueue::add(Journal::Message message) {
    const std::lock_guard lock{m_mutex};
    m_messages.push_back(std::move(message));
    m_changed.notify_all();
}

std::string DeliveryQueue::problem() const {
    const std::lock_guard lock{m_mutex};
    if (m_overdueAt && (m_clock->now() >= *m_overdueAt || (m_hasDrained && !m_messages.empty())))
        return "alerts do not arrive there: " + (m_failure.empty() ? "it does not answer" : m_failure);
    return m_refusal.empty() ? "" : "a message was refused there, and has been set aside: " + m_refusal;
}

std::size_t DeliveryQueue::waiting() const {
    const std::lock_guard lock{m_mutex};
    return m_messages.size();
}

bool DeliveryQueue::hasRefused() const {
    const std::lock_guard lock{m_mutex};
    return m_hasRefused;
}

bool DeliveryQueue::attempt(Lock& lock, const std::function<void()>& exchange, std::string& refusal) {
    using namespace std::chrono_literals;
    const bool isFirstTry = !m_overdueAt;
    if (isFirstTry)
        m_overdueAt = m_clock->now() + grace;
    lock.unlock();
    std::string failure;
    Duration asked{};
    try {
        exchange();
    } catch (const Declined& declined) {
        (declined.isFinal ? refusal : failure) = declined.cause();
        asked = declined.retryAfter;
    } catch (const std::exception& error) {
        const auto* known = dynamic_cast<const Error*>(&error);
        failure = known ? known->cause() : error.what();
    }
    if (!failure.empty() && isFirstTry && !m_ending.stop_requested())
        m_listener.notice({Notice::Level::Warning,
                           "cannot send an alert to " + m_target->name() + ", and will try again: " + failure});
    else if (failure.empty() && refusal.empty() && !isFirstTry)
        m_listener.notice({Notice::Level::Note, m_target->name() + " takes alerts again"});

    lock.lock();
    m_failure = failure;
    m_pause = failure.empty() ? Duration{} : std::clamp<Duration>(2 * m_pause, 250ms, 30s);
    m_nextTry = m_clock->now() + (failure.empty() ? Duration{} : std::max(m_pause, asked));
    // A target that asks once for a short wait is not failing.
    if (isFirstTry && !failure.empty() && asked > Duration{} && asked <= 30s)
        m_overdueAt = (m_askedToWaitUntil = m_nextTry) + grace;
    if (failure.empty())
        m_overdueAt.reset();
    return failure.empty();
}

void DeliveryQueue::serve() {
    const std::stop_token stop = m_ending.get_token();
    const std::optional<Duration> interval = m_listener.openAlerts ? m_target->keepAliveInterval() : std::nullopt;
    Clock::Instant nextKeepAlive = m_clock->now();
    bool hasWarned = false;
    for (Lock lock{m_mutex}; !stop.stop_requested();) {
        std::string refusal;
        if (m_clock->now() < m_nextTry) {
            m_clock->waitUntil(m_nextTry, m_changed, lock);
        } else if (!m_messages.empty()) {
            const Journal::Message message = m_messages.front();
            if (!attempt(
                    lock, [&] { m_target->send(message.id, message.body, stop); }, refusal))
                continue;
            lock.unlock();
            m_listener.receipt({message.target, message.number, refusal});
            if (!refusal.empty())
                m_listener.notice({Notice::Level::Warning, m_target->name() + " has refused message " + message.id +
                                                               " for good, so it is set aside: " + refusal});
            lock.lock();
            m_messages.pop_front();
            m_hasRefused = m_hasRefused || !refusal.empty();
            m_refusal = refusal;
            ++m_finished;
            m_changed.notify_all();
        } else if (m_owesSignOff) {
            m_owesSignOff = !attempt(
                lock, [&] { m_target->signOff(m_clock->utc(), stop); }, refusal);
            m_changed.notify_all();
        } else if (!interval || m_isDraining) {
            m_changed.wait(lock);
        } else if (m_clock->now() < nextKeepAlive) {
            m_clock->waitUntil(nextKeepAlive, m_changed, lock);
        } else if (attempt(
                       lock, [&] { m_target->keepAlive(m_listener.openAlerts(), m_clock->utc(), stop); }, refusal)) {
            nextKeepAlive = m_clock->now() + *interval;
            if (!refusal.empty() && !std::exchange(hasWarned, true))
                m_listener.notice(
                    {Notice::Level::Warning, m_target->name() + " will not notice if this monitor dies: " + refusal});
        }
    }
}

void DeliveryQueue::drain(Duration patience, bool signsOff) {
    Lock lock{m_mutex};
    m_isDraining = true;
    m_owesSignOff = signsOff && m_listener.openAlerts && m_target->keepAliveInterval();
    m_changed.notify_all();
    // The end of a run goes by the real clock.
    for (bool goesOn = true; goesOn && (!m_messages.empty() || m_owesSignOff);) {
        const std::uint64_t before = m_finished;
        const Clock::Instant asked = m_askedToWaitUntil;
        goesOn = m_changed.wait_for(lock, patience + std::max(asked - m_clock->now(), Clock::Instant::duration{}), [&] {
            return m_finished != before || (m_messages.empty() && !m_owesSignOff);
        }) || m_askedToWaitUntil != asked;
    }
    m_hasDrained = true;
}

} // namespace isofield
