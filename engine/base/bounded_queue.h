#pragma once

#include "engine/base/errors.h"

#include <boost/lockfree/spsc_queue.hpp>

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>

namespace isofield {

/// A bounded queue from one producer to one consumer. Items pass without a lock; the mutex is taken only to sleep, to
/// wake a sleeper and to close. A full queue slows the producer, and the producer's failure reaches the consumer.
template <class Item>
class BoundedQueue {
public:
    using Pointer = std::shared_ptr<Item>;

    explicit BoundedQueue(std::size_t capacity) : m_capacity{capacity}, m_items{capacity} {}

    [[nodiscard]] bool tryPush(const Pointer& item) {
        const bool pushed = m_items.push(item);
        if (pushed)
            wakeSleeper();
        return pushed;
    }

    /// Waits for room. False if told to stop first, or if the queue is closed while it is full.
    bool push(const Pointer& item, const std::stop_token& stop) {
        bool pushed = m_items.push(item);
        if (!pushed) {
            std::unique_lock lock{m_mutex};
            sleepUntil(lock, stop, [&] { return (pushed = pushed || m_items.push(item)) || m_closed; });
        }
        if (pushed)
            wakeSleeper();
        return pushed;
    }

    /// Says, from either side, that no more items will be pushed or taken.
    void close(std::exception_ptr failure = nullptr) {
        const std::lock_guard lock{m_mutex};
        m_failure = std::move(failure);
        m_closed = true;
        m_changed.notify_all();
    }

    /// For the producer: whether the consumer has taken every item.
    [[nodiscard]] bool isEmpty() const { return m_items.write_available() == m_capacity; }

    /// For the consumer: whether `pop` would not wait.
    [[nodiscard]] bool isReady() const { return m_closed || m_items.read_available() > 0; }

    /// Null if the queue is empty.
    [[nodiscard]] Pointer tryPop() {
        Pointer item;
        if (m_items.pop(item))
            wakeSleeper();
        return item;
    }

    /// Waits for an item. Once the queue is closed and empty, gives null or throws the failure.
    /// Throws Cancelled if told to stop first.
    [[nodiscard]] Pointer pop(const std::stop_token& stop) {
        Pointer item;
        if (!m_items.pop(item)) {
            std::unique_lock lock{m_mutex};
            if (!sleepUntil(lock, stop, [&] { return item || m_items.pop(item) || m_closed; }))
                throw Cancelled{};
            if (!item && m_failure)
                std::rethrow_exception(m_failure);
        }
        wakeSleeper();
        return item;
    }

private:
    // No wake-up is lost, because both sides exchange `m_hasSleeper`. If the waker's exchange comes first, the
    // sleeper's last check sees the waker's push or pop. If it comes second, the waker sees the flag and notifies under
    // the mutex, which the sleeper holds until it sleeps.
    template <class Condition>
    bool sleepUntil(std::unique_lock<std::mutex>& lock, const std::stop_token& stop, Condition isMet) {
        return m_changed.wait(lock, stop, [&] {
            if (isMet())
                return true;
            m_hasSleeper.exchange(true);
            return isMet();
        });
    }

    void wakeSleeper() {
        if (!m_hasSleeper.exchange(false))
            return;
        const std::lock_guard lock{m_mutex};
        m_changed.notify_all();
    }

    std::size_t m_capacity;
    boost::lockfree::spsc_queue<Pointer> m_items;
    std::atomic<bool> m_hasSleeper = false;
    std::atomic<bool> m_closed = false;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::exception_ptr m_failure;
};

} // namespace isofield
