#include "app/output_queue.h"

namespace isofield {

OutputQueue::OutputQueue(std::size_t mostBytes) : m_mostBytes{mostBytes}, m_thread{[this] { serve(); }} {}

OutputQueue::~OutputQueue() {
    {
        const std::lock_guard lock{m_mutex};
        m_isEnding = true;
        m_changed.notify_all();
    }
    m_thread.join();
}

/// False once the write in hand has stalled.
bool OutputQueue::awaitProgress(std::unique_lock<std::mutex>& lock) {
    const auto since = m_busySince;
    return m_changed.wait_until(lock, since + std::chrono::milliseconds{500}, [&] { return m_busySince != since; });
}

bool OutputQueue::add(std::function<void()> write, std::size_t bytes, IfFull ifFull) {
    std::unique_lock lock{m_mutex};
    while (m_bytes > m_mostBytes && ifFull != IfFull::Exceed)
        if (ifFull == IfFull::Wait)
            m_changed.wait(lock);
        else if (!awaitProgress(lock))
            return false;
    if (m_writes.empty())
        m_busySince = std::chrono::steady_clock::now();
    m_writes.emplace_back(std::move(write), bytes);
    m_bytes += bytes;
    m_changed.notify_all();
    return true;
}

void OutputQueue::flush() {
    std::unique_lock lock{m_mutex};
    m_changed.wait(lock, [&] { return m_writes.empty(); });
}

void OutputQueue::serve() {
    std::unique_lock lock{m_mutex};
    for (;;) {
        m_changed.wait(lock, [&] { return !m_writes.empty() || m_isEnding; });
        if (m_writes.empty())
            return;
        std::function<void()> write = std::move(m_writes.front().first);
        lock.unlock();
        write();
        write = nullptr;
        lock.lock();
        m_bytes -= m_writes.front().second;
        m_writes.pop_front();
        m_busySince = std::chrono::steady_clock::now();
        m_changed.notify_all();
    }
}

} // namespace isofield
