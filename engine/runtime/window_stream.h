#pragma once

#include "engine/feeds/feed.h"
#include "engine/window/window.h"

#include <mutex>
#include <thread>

namespace isofield {

class PaneQueue;

/// The windows of a feed, in order. A thread of its own reads ahead and projects each reading once.
class WindowStream {
public:
    /// Starts with the first window that ends at or after `from`. `feed` must outlive the stream.
    WindowStream(const Feed& feed, const WindowShape& shape, const Crs& plane, Time from = dawnOfTime);
    ~WindowStream();

    /// Nullopt at the end. Throws what reading threw, or Cancelled, after which it may be called again.
    [[nodiscard]] std::optional<Window> next(const std::stop_token& stop = {});

    /// Waits for the batch in hand, then keeps the reader idle while the lock lives.
    [[nodiscard]] std::unique_lock<std::mutex> holdReader() { return std::unique_lock{m_reading}; }

private:
    void readAhead(const Feed& feed, Time after, bool inTotalOrder, const Crs& plane, const std::stop_token& stop);

    std::unique_ptr<Windower> m_windower;
    std::unique_ptr<PaneQueue> m_queue;
    bool m_drained = false;
    std::mutex m_reading;
    std::jthread m_reader;
};

} // namespace isofield
