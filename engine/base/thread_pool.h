#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>

namespace isofield {

class ThreadPool {
public:
    static constexpr unsigned mostThreads = 256;

    /// `threads` includes the caller of `parallelFor`. Zero uses every core.
    explicit ThreadPool(unsigned threads = 0);
    ~ThreadPool();

    [[nodiscard]] unsigned threads() const { return m_threads; }

    /// Calls `task(index, worker)` for each index below `count`, and returns when all are done. Within one call, tasks
    /// that run at once have different workers, all below `threads()`, so a worker can own scratch space. If a task
    /// throws, the rest are skipped and the caller gets the exception. Several threads may call this at once.
    void parallelFor(std::size_t count, const std::function<void(std::size_t, unsigned)>& task);

private:
    struct Helpers;
    unsigned m_threads;
    std::unique_ptr<Helpers> m_helpers;
};

/// One job's handle on a ThreadPool. Once the job is told to stop, its parallel loops throw Cancelled.
class Workers {
public:
    Workers(ThreadPool& pool, std::stop_token stop = {}) : m_pool{pool}, m_stop{std::move(stop)} {}

    [[nodiscard]] unsigned threads() const { return m_pool.threads(); }
    void parallelFor(std::size_t count, const std::function<void(std::size_t, unsigned)>& task) const;
    void throwIfStopped() const;
    [[nodiscard]] const std::stop_token& stop() const { return m_stop; }

private:
    ThreadPool& m_pool;
    std::stop_token m_stop;
};

} // namespace isofield
