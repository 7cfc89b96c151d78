#pragma once

#include "engine/pipeline/job.h"
#include "ui/models/drawing.h"
#include <map>
#include <mutex>

namespace isofield {

/// How long each variant took over one window.
struct WindowTimes {
    std::size_t window = 0;
    std::vector<double> ms;
};

/// Hands an executor's frames to the GUI thread, which may be slower: of each layer, only the newest is kept.
class FrameBuffer {
public:
    struct Post {
        /// Rises with each change of the queries or the feeds that the frames come from.
        std::size_t generation = 0;
        /// The end of the latest window that closed.
        std::optional<Time> now{};
        std::vector<DrawingPtr> drawings{};
        /// The rows so far of scans that are later than the drawings.
        Frames arriving{};
        std::vector<WindowTimes> times{};
        std::uint64_t readingsSoFar = 0;
        /// The frames of a live feed, also those that the display skips, as far as `mostBytes` allows.
        std::vector<FramePtr> frames{};
    };

    static constexpr std::size_t mostBytes = std::size_t{64} << 20;
    /// Drops the oldest frames beyond `mostBytes`.
    static void trim(std::vector<FramePtr>& frames);
    /// Replaces the drawings of the queries that have newer ones.
    static void keepNewest(std::vector<DrawingPtr>& kept, const std::vector<DrawingPtr>& newer);

    // These calls are for the executor's thread. They return true if the buffer was empty.
    void begin(std::size_t generation, Feeds feeds);
    /// Unless they are the `last`, frames do not replace the preview of a later window.
    bool put(const Frames& frames, bool last);
    /// Frames that replace those of the same windows.
    bool putAgain(const Frames& frames);
    bool putGap(Time now);
    bool putRows(const Frames& arriving);

    [[nodiscard]] std::optional<Post> take();

private:
    // For the executor's thread alone.
    std::size_t m_generation = 0;
    Feeds m_feeds;
    std::map<std::size_t, std::pair<Time, Duration>> m_previewed; // for each query, its end and length

    std::mutex m_mutex;
    std::optional<Post> m_post;
};

} // namespace isofield
