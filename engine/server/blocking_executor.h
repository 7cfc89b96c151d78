#pragma once

#include <functional>
#include <memory>

namespace isofield {

/// A few threads that work for many others. That bounds the work that is under way at once, and spares each of those
/// others the database that PROJ opens for a thread.
class BlockingExecutor {
public:
    explicit BlockingExecutor(unsigned threads);
    ~BlockingExecutor();

    /// Waits for its turn and for the work, and throws what that threw.
    void run(const std::function<void()>& work);

private:
    struct Threads;
    std::unique_ptr<Threads> m_threads;
};

} // namespace isofield
