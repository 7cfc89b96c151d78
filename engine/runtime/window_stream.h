#pragma once

#include "engine/feeds/feed.h"
#include "engine/window/window.h"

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

private:
    std::unique_ptr<Windower> m_windower;
    std::unique_ptr<PaneQueue> m_queue;
    bool m_drained = false;
    std::jthread m_reader;
};

} // namespace isofield
