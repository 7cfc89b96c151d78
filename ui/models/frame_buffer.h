#pragma once

#include "engine/sources/feed.h"
#include "ui/models/drawing.h"
#include <map>
#include <mutex>

namespace isofield {

/// How long each variant took over one window.
struct WindowTimes {
    std::size_t window = 0;
    std::vector<double> ms;
};

/// Hands a player's frames to the GUI thread, which may be slower: of each layer, only the newest is kept.
class FrameBuffer {
public:
    struct Post {
        /// Of the queries and feeds that it comes from.
        std::size_t generation = 0;
        /// The end of the latest window that closed.
        std::optional<Time> now{};
        std::vector<DrawingPtr> drawings{};
        /// The rows so far of scans that are later than those.
        Frames arriving{};
        std::vector<WindowTimes> times{};
        std::uint64_t readingsSoFar = 0;
        /// Of a live feed, also those that the display skips, as far as `mostBytes` allows.
        std::vector<FramePtr> frames{};
    };

    static constexpr std::size_t mostBytes = std::size_t{64} << 20;
    /// Drops the oldest frames beyond that.
    static void trim(std::vector<FramePtr>& frames);

    // These are for the player's thread. Those that return true have put the first post into an empty box.
    void begin(std::size_t generation, Feeds feeds);
    /// Unless they are the `last`, frames do not replace the preview of a later window.
    bool put(const Frames& frames, bool last);
    bool putGap(Time now);
    bool putRows(const Frames& arriving);

    [[nodiscard]] std::optional<Post> take();

private:
    // For the player's thread alone.
    std::size_t m_generation = 0;
    Feeds m_feeds;
    std::map<std::size_t, std::pair<Time, Duration>> m_previewed; // for each query, its end and length

    std::mutex m_mutex;
    std::optional<Post> m_post;
};

} // namespace isofield
