#include "engine/runtime/pane_queue.h"

#include "engine/core/errors.h"

namespace isofield {

bool PaneQueue::push(const Pane& pane, const std::stop_token& stop) {
    if (!m_panes.push(pane)) {
        std::unique_lock lock{m_mutex};
        if (!m_changed.wait(lock, stop, [&] { return m_panes.push(pane); }))
            return false;
    }
    wakeOtherSide();
    return true;
}

void PaneQueue::close(std::exception_ptr failure) {
    const std::lock_guard lock{m_mutex};
    m_closed = true;
    m_failure = std::move(failure);
    m_changed.notify_all();
}

Pane PaneQueue::pop(const std::stop_token& stop) {
    Pane pane;
    if (!m_panes.pop(pane)) {
        std::unique_lock lock{m_mutex};
        if (!m_changed.wait(lock, stop, [&] { return pane || m_panes.pop(pane) || m_closed; }))
            throw Cancelled{};
        if (!pane && m_failure)
            std::rethrow_exception(m_failure);
    }
    wakeOtherSide();
    return pane;
}

void PaneQueue::wakeOtherSide() {
    // The lock keeps the other side from falling asleep between its last look and this call.
    const std::lock_guard lock{m_mutex};
    m_changed.notify_all();
}

} // namespace isofield
