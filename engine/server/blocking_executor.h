#pragma once

#include <functional>
#include <memory>

namespace isofield {

/// A few threads that work for many callers. This bounds the work that is under way at once, and spares each caller's
/// thread the database that PROJ opens for a thread.
class BlockingExecutor {
public:
    explicit BlockingExecutor(unsigned threads);
    ~BlockingExecutor();

    /// Runs `work` on one of the threads and waits for it. Throws what `work` threw.
    void run(const std::function<void()>& work);

private:
    struct Threads;
    std::unique_ptr<Threads> m_threads;
};

} // namespace isofield
