#pragma once

#include "engine/geo/crs.h"
#include "engine/operators/window/window.h"
#include <functional>

namespace isofield {

/// Cuts readings that come in any order into windows, which close when they are told to.
class LiveWindower {
public:
    using Emit = std::function<void(Window)>;

    virtual ~LiveWindower() = default;

    /// Takes `batch` from `begin` up to `end`, in the source's CRS. Returns how many were late for every open window.
    virtual std::size_t add(const ReadingBatch& batch, std::size_t begin, std::size_t end) = 0;
    /// Closing through any time before this changes nothing.
    [[nodiscard]] virtual Time nextClose() const = 0;
    /// Closes the windows that end at or before `time`.
    virtual void closeThrough(Time time, const Emit& emit) = 0;
    /// The same without the windows, for taking over a stream.
    virtual void skipThrough(Time time) = 0;
    virtual void finish(const Emit& emit) = 0;

    /// The open window of the latest reading, or of `limit` if that is earlier. None if no reading has come since
    /// the last.
    virtual void preview(Time limit, const Emit& emit) = 0;
    /// No reading at or before this is needed any more.
    [[nodiscard]] virtual Time horizon() const = 0;
};

[[nodiscard]] std::unique_ptr<LiveWindower> makeLiveWindower(TimeWindow shape, Projection toPlane);
/// `names` must outlive it.
[[nodiscard]] std::unique_ptr<LiveWindower> makeLiveWindower(CountWindow shape, Projection toPlane,
                                                             const SensorNames& names);

} // namespace isofield
