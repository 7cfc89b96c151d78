#pragma once

#include "engine/base/errors.h"

#include <boost/lockfree/spsc_queue.hpp>

#include <condition_variable>
#include <memory>
#include <mutex>
#include <stop_token>

namespace isofield {

/// A bounded queue from one producer to one consumer. Items pass without a lock; the mutex is there so that a side
/// with nothing to do can sleep. A full queue slows the producer, and the producer's failure reaches the consumer.
template <class Item>
class BoundedQueue {
public:
    using Pointer = std::shared_ptr<Item>;

    explicit BoundedQueue(std::size_t capacity) : m_capacity{capacity}, m_items{capacity} {}

    [[nodiscard]] bool tryPush(const Pointer& item) { return m_items.push(item) && wakeOtherSide(); }

    /// Waits for room. False if told to stop first, or if the queue is closed while it is full.
    bool push(const Pointer& item, const std::stop_token& stop) {
        bool pushed = m_items.push(item);
        if (!pushed) {
            std::unique_lock lock{m_mutex};
            m_changed.wait(lock, stop, [&] { return (pushed = pushed || m_items.push(item)) || m_closed; });
        }
        return pushed && wakeOtherSide();
    }

    /// From either side: nothing more will come, or be taken.
    void close(std::exception_ptr failure = nullptr) {
        const std::lock_guard lock{m_mutex};
        m_closed = true;
        m_failure = std::move(failure);
        m_changed.notify_all();
    }

    /// For the producer.
    [[nodiscard]] bool isEmpty() const { return m_items.write_available() == m_capacity; }

    /// For the consumer: whether `pop` would not wait.
    [[nodiscard]] bool isReady() {
        const std::lock_guard lock{m_mutex};
        return m_closed || m_items.read_available() > 0;
    }

    /// Null if there is nothing.
    [[nodiscard]] Pointer tryPop() {
        Pointer item;
        if (m_items.pop(item))
            wakeOtherSide();
        return item;
    }

    /// Waits for an item. Once the queue is closed and empty, gives null or throws the failure.
    /// Throws Cancelled if told to stop first.
    [[nodiscard]] Pointer pop(const std::stop_token& stop) {
        Pointer item;
        if (!m_items.pop(item)) {
            std::unique_lock lock{m_mutex};
            if (!m_changed.wait(lock, stop, [&] { return item || m_items.pop(item) || m_closed; }))
                throw Cancelled{};
            if (!item && m_failure)
                std::rethrow_exception(m_failure);
        }
        wakeOtherSide();
        return item;
    }

private:
    bool wakeOtherSide() {
        // The lock keeps the other side from falling asleep between its last look and this call.
        const std::lock_guard lock{m_mutex};
        m_changed.notify_all();
        return true;
    }

    std::size_t m_capacity;
    boost::lockfree::spsc_queue<Pointer> m_items;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    bool m_closed = false;
    std::exception_ptr m_failure;
};

} // namespace isofield
