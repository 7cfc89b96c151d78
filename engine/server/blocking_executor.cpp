#include "engine/server/blocking_executor.h"

#include <utility> // Asio 1.74 uses it without including it

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <condition_variable>
#include <mutex>

namespace isofield {

struct BlockingExecutor::Threads {
    explicit Threads(unsigned count) : pool{count} {}
    boost::asio::thread_pool pool;
};

BlockingExecutor::BlockingExecutor(unsigned threads) : m_threads{std::make_unique<Threads>(threads)} {}

BlockingExecutor::~BlockingExecutor() = default;

void BlockingExecutor::run(const std::function<void()>& work) {
    std::mutex mutex;
    std::condition_variable finished;
    std::exception_ptr failure;
    bool isDone = false;
    boost::asio::post(m_threads->pool, [&] {
        try {
            work();
        } catch (...) {
            failure = std::current_exception();
        }
        const std::lock_guard lock{mutex};
        isDone = true;
        finished.notify_one();
    });
    std::unique_lock lock{mutex};
    finished.wait(lock, [&] { return isDone; });
    if (failure)
        std::rethrow_exception(failure);
}

} // namespace isofield
