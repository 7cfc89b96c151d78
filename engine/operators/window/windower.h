#pragma once

#include "engine/geo/crs.h"
#include "engine/operators/window/window.h"

#include <deque>

namespace isofield {

/// The watermark of a stream that has ended. It closes every window that has begun.
inline constexpr Time endOfStream = Time::max();

/// Groups the readings of one stream into windows of one shape, and frees those that no later window needs.
///
/// The caller's *watermark* closes the windows: it is the time up to which the stream is taken to be complete, and it
/// never falls. A file's watermark lies just before the last reading that has been read, and a live feed's lies
/// `--lateness` behind its event clock. A stream arrives through either `add` or `addUnsorted`. One thread at a time.
class Windower {
public:
    virtual ~Windower() = default;

    /// Shares `pane` with the windows, without a copy. The pane is not empty, and starts no earlier than the previous
    /// one ended. Count windows count its readings in the order that they have.
    virtual void add(Pane pane) = 0;
    /// Copies `batch` from `begin` up to `end`, in any order and in the source's CRS. Readings at or before
    /// the horizon are in no window, but the next time window has them as untimely.
    virtual void addUnsorted(const ReadingBatch& batch, std::size_t begin, std::size_t end) = 0;

    /// Closes the next window, if it ends at or before `watermark`.
    [[nodiscard]] virtual std::optional<Window> next(Time watermark) = 0;
    /// Discards the windows that `next` would give, in order to join a stream that is under way.
    virtual void skipThrough(Time watermark) = 0;
    /// A watermark before this time closes no window.
    [[nodiscard]] virtual Time nextClose() const = 0;
    /// A reading at or before this time is too late for every open window.
    [[nodiscard]] virtual Time horizon() const = 0;

    /// The open window of the latest reading, or of `limit` if that is earlier. Nullopt if no reading has been added
    /// since the last preview.
    [[nodiscard]] virtual std::optional<Window> preview(Time limit) = 0;
    /// Makes `preview` give the open window once more, for a consumer that has not seen it.
    virtual void repeatPreview() = 0;
};

/// The first window ends at `firstEnd`, a multiple of the slide, or else at the first multiple at or after the first
/// reading. `toPlane` is applied to unsorted readings.
[[nodiscard]] std::unique_ptr<Windower> makeWindower(TimeWindow shape, Projection toPlane,
                                                     std::optional<Time> firstEnd = {});

/// For joining a stream part-way: `passed` readings will not be added, and the first window ends after `firstEnd`.
struct CountStart {
    std::int64_t passed = 0;
    std::int64_t firstEnd = 0;
};
/// Unsorted readings are counted in total order, which needs `names` for as long as the windower lives.
[[nodiscard]] std::unique_ptr<Windower> makeWindower(CountWindow shape, Projection toPlane, const SensorNames& names,
                                                     std::optional<CountStart> start = {});

/// Small batches are merged into panes of up to this size, so that a feed of single messages makes few panes.
inline constexpr std::size_t smallPaneReadings = 4096;

/// Sorts `batch`, which lies on the plane, and makes it the last of `panes` or merges it into that one.
void appendPane(std::deque<Pane>& panes, ReadingBatch batch);

} // namespace isofield
