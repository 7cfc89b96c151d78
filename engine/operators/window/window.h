#pragma once

#include "engine/model/method.h"
#include "engine/model/reading.h"

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

namespace isofield {

/// A batch that is sorted by time and lies on the grid's plane. All windows that overlap it share it, so a slide
/// copies, reads and projects nothing.
using Pane = std::shared_ptr<const ReadingBatch>;

struct Scan;

struct PaneSlice {
    Pane pane;
    std::size_t begin = 0;
    std::size_t end = 0;
};

struct Window {
    Time start{};
    Time end{};
    /// They may overlap in time.
    std::vector<PaneSlice> slices;
    /// It is still open.
    bool preview = false;
    /// Which of its source's cuts it is of.
    std::size_t cut = 0;
    /// The next from its source belongs to the same moment.
    bool moreInBatch = false;
    /// An image stream has this in place of readings.
    std::shared_ptr<const Scan> scan{};

    [[nodiscard]] std::size_t size() const {
        std::size_t total = 0;
        for (const PaneSlice& slice : slices)
            total += slice.end - slice.begin;
        return total;
    }
};

/// The windows of a feed, in order.
class WindowSource {
public:
    virtual ~WindowSource() = default;

    /// Nullopt at the end. Throws what reading threw, or Cancelled, after which it may be called again.
    [[nodiscard]] virtual std::optional<Window> next(const std::stop_token& stop) = 0;
    /// Whether `next` would return without waiting for a live feed.
    [[nodiscard]] virtual bool isReady() { return true; }
    /// Keeps any reading ahead idle while the lock lives, if it can wait.
    [[nodiscard]] virtual std::unique_lock<std::mutex> holdReader() { return {}; }
};

/// Cuts a stream of panes into windows, and lets go of panes that no later window needs.
class Windower {
public:
    virtual ~Windower() = default;

    /// `pane` is not empty, and starts no earlier than the previous one ended.
    virtual void add(Pane pane) = 0;
    /// No more panes will come, so the open windows close.
    virtual void finish() = 0;
    /// The next closed window, if there is one yet.
    [[nodiscard]] virtual std::optional<Window> next() = 0;
};

/// The first window ends at `firstEnd`, a multiple of the slide, or else at the first one at or after the first
/// reading.
[[nodiscard]] std::unique_ptr<Windower> makeTimeWindower(TimeWindow shape, std::optional<Time> firstEnd = {});

/// For joining a stream part-way: `passed` readings will not be added, and the first window ends after `firstEnd`.
struct CountStart {
    std::int64_t passed = 0;
    std::int64_t firstEnd = 0;
};
/// Counts readings in the order in which they are added.
[[nodiscard]] std::unique_ptr<Windower> makeCountWindower(CountWindow shape, std::optional<CountStart> start = {});

} // namespace isofield
