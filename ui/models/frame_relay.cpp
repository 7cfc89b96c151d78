#include "ui/models/frame_relay.h"

namespace isofield {

void FrameRelay::announce(bool isFirstPost) {
    if (isFirstPost)
        m_background.deliver(
            [this] {
                if (std::optional<FrameBuffer::Post> post = buffer.take())
                    onPost(*post);
            },
            m_connected.get_token());
}

SubscriptionListener FrameRelay::listener() {
    SubscriptionListener made;
    made.frames = [this](const Frames& frames) {
        // A screenshot of a live feed does not wait for a window to close.
        const bool isLast = m_playback.frames && frames[0]->number + 1 >= std::size_t(*m_playback.frames) &&
                            (!frames[0]->preview || m_playback.previewsCount);
        if (isLast)
            executor->finish();
        announce(buffer.put(frames, isLast));
    };
    made.stopped = [this](const std::exception_ptr& failure) {
        executor->pause();
        m_background.deliver([this, failure] { onStopped(failure); }, m_connected.get_token());
    };
    made.gap = [this](Time now) { announce(buffer.putGap(now)); };
    made.notice = [this](const Notice& notice) {
        m_background.deliver([this, notice] { onNotice(notice); }, m_connected.get_token());
    };
    made.arriving = [this](const Frames& rows) { announce(buffer.putRows(rows)); };
    made.retracked = [this](const Frames& frames) { announce(buffer.putAgain(frames)); };
    return made;
}

} // namespace isofield
