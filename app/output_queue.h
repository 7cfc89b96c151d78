#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <thread>

namespace isofield {

/// Does a command's writing in order, on a thread of its own, so that no terminal, pipe or disk holds up an alert. Any
/// thread may add to it.
class OutputQueue {
public:
    /// What happens to a write that finds the queue full.
    enum class IfFull {
        Wait,
        /// Waits for as long as the queue moves, and is dropped once a write has taken half a second.
        DropIfStalled,
        /// Is added all the same.
        Exceed,
    };

    /// The queue is full when its writes hold this many bytes.
    explicit OutputQueue(std::size_t mostBytes);
    /// Waits for all writes.
    ~OutputQueue();

    /// Returns false if the write is dropped. A write must not throw.
    bool add(std::function<void()> write, std::size_t bytes, IfFull ifFull);
    /// Returns when all that has been added is written.
    void flush();

private:
    void serve();
    [[nodiscard]] bool awaitProgress(std::unique_lock<std::mutex>& lock);

    std::size_t m_mostBytes;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    /// The first is being written, and has been since `m_busySince`.
    std::deque<std::pair<std::function<void()>, std::size_t>> m_writes;
    std::chrono::steady_clock::time_point m_busySince;
    std::size_t m_bytes = 0;
    bool m_isEnding = false;
    std::thread m_thread;
};

} // namespace isofield
