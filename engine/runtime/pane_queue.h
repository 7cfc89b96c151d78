#pragma once

#include "engine/window/window.h"

#include <boost/lockfree/spsc_queue.hpp>

#include <condition_variable>
#include <mutex>
#include <stop_token>

namespace isofield {

/// A bounded queue from one producer to one consumer. Panes pass without a lock; the mutex is there so that a side
/// with nothing to do can sleep. A full queue slows the producer, and the producer's failure reaches the consumer.
class PaneQueue {
public:
    explicit PaneQueue(std::size_t capacity) : m_panes{capacity} {}

    /// Waits for room. False if told to stop first.
    bool push(const Pane& pane, const std::stop_token& stop);
    /// Nothing more will come.
    void close(std::exception_ptr failure = nullptr);
    /// Waits for a pane. Once the queue is closed and empty, gives null or throws the failure.
    /// Throws Cancelled if told to stop first.
    [[nodiscard]] Pane pop(const std::stop_token& stop);

private:
    void wakeOtherSide();

    boost::lockfree::spsc_queue<Pane> m_panes;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    bool m_closed = false;
    std::exception_ptr m_failure;
};

} // namespace isofield
