#pragma once

#include "engine/pipeline/job.h"
#include "ui/models/background_thread.h"
#include "ui/models/frame_buffer.h"

namespace isofield {

/// How a job is to be played in the window.
struct Playback {
    /// Times real time. By default, three windows a second, or where there are images, one scan.
    std::optional<double> speed{};
    /// End after this many frames.
    std::optional<int> frames{};
    /// A preview can be the last of those frames.
    bool previewsCount = false;
};

/// Carries the results of one subscription from its executor's thread to the GUI thread. It must outlive the executor.
class FrameRelay {
public:
    explicit FrameRelay(BackgroundThread& background, Playback playback = {})
        : m_background{background}, m_playback{playback} {}
    ~FrameRelay() { disconnect(); }

    [[nodiscard]] SubscriptionListener listener();
    /// No handler is called from now on.
    void disconnect() { m_connected.request_stop(); }

    // These members are set before the executor starts. The handlers are called on the GUI thread.
    Executor* executor = nullptr;
    std::function<void(FrameBuffer::Post&)> onPost;
    std::function<void(const std::exception_ptr&)> onStopped;
    NoticeSink onNotice;
    FrameBuffer buffer;

private:
    void announce(bool isFirstPost);

    BackgroundThread& m_background;
    Playback m_playback;
    std::stop_source m_connected;
};

} // namespace isofield
