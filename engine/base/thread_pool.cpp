#include "engine/base/thread_pool.h"

#include "engine/base/errors.h"

#include <utility> // Asio 1.74 uses it without including it

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>

#include <algorithm>
#include <atomic>
#include <latch>
#include <thread>

namespace isofield {
namespace {

/// The shared state of one `parallelFor`. It outlives the call, since a helper thread may wake after the work is done.
class Loop {
public:
    Loop(std::size_t count, const std::function<void(std::size_t, unsigned)>& task)
        : m_count{count}, m_task{task}, m_unfinished{std::ptrdiff_t(count)} {}

    void work(unsigned worker) {
        std::ptrdiff_t finished = 0;
        for (std::size_t index = 0; (index = m_next++) < m_count; ++finished) {
            try {
                if (!m_failed)
                    m_task(index, worker);
            } catch (...) {
                if (!m_failed.exchange(true))
                    m_failure = std::current_exception();
            }
        }
        if (finished > 0)
            m_unfinished.count_down(finished);
    }

    void finish() {
        m_unfinished.wait();
        if (m_failure)
            std::rethrow_exception(std::exchange(m_failure, nullptr));
    }

private:
    std::size_t m_count;
    const std::function<void(std::size_t, unsigned)>& m_task;
    std::atomic<std::size_t> m_next = 0;
    std::latch m_unfinished;
    std::atomic<bool> m_failed = false;
    std::exception_ptr m_failure;
};

} // namespace

struct ThreadPool::Helpers {
    explicit Helpers(unsigned count) : pool{count} {}
    boost::asio::thread_pool pool;
};

ThreadPool::ThreadPool(unsigned threads)
    : m_threads{std::clamp(threads ? threads : std::thread::hardware_concurrency(), 1U, mostThreads)},
      m_helpers{m_threads > 1 ? std::make_unique<Helpers>(m_threads - 1) : nullptr} {}

ThreadPool::~ThreadPool() = default;

void ThreadPool::parallelFor(std::size_t count, const std::function<void(std::size_t, unsigned)>& task) {
    const auto loop = std::make_shared<Loop>(count, task);
    for (unsigned worker = 1; worker < std::min<std::size_t>(m_threads, count); ++worker)
        boost::asio::post(m_helpers->pool, [loop, worker] { loop->work(worker); });
    loop->work(0);
    loop->finish();
}

void Workers::parallelFor(std::size_t count, const std::function<void(std::size_t, unsigned)>& task) const {
    m_pool.parallelFor(count, [&](std::size_t index, unsigned worker) {
        throwIfStopped();
        task(index, worker);
    });
}

void Workers::throwIfStopped() const {
    if (m_stop.stop_requested())
        throw Cancelled{};
}

} // namespace isofield
