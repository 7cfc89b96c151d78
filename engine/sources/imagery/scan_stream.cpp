#include "engine/sources/imagery/scan_stream.h"

#include <condition_variable>

namespace isofield {

bool ScanStream::isReady() {
    return m_given < m_specs || m_feed.hasEnded() || m_feed.scanAfter(m_scan->time);
}

std::optional<Window> ScanStream::next(const std::stop_token& stop) {
    while (!isReady()) {
        std::mutex mutex;
        std::unique_lock lock{mutex};
        std::condition_variable_any{}.wait_for(lock, stop, std::chrono::milliseconds{50}, [] { return false; });
        if (stop.stop_requested())
            throw Cancelled{};
    }
    if (m_given == m_specs) {
        ScanPtr later = m_feed.scanAfter(m_scan->time);
        if (!later)
            return std::nullopt;
        m_scan = std::move(later);
        m_given = 0;
    }
    const std::size_t spec = m_given++;
    return Window{m_scan->time, m_scan->time, {}, false, spec, m_given < m_specs, m_scan};
}

} // namespace isofield
