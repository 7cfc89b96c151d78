#pragma once

#include "engine/model/method.h"
#include "engine/model/reading.h"

#include <memory>
#include <mutex>
#include <optional>
#include <stop_token>
#include <vector>

namespace isofield {

struct Scan;

struct Window {
    Time start{};
    Time end{};
    /// The slices may overlap in time.
    std::vector<PaneSlice> slices{};
    /// The window is still open.
    bool preview = false;
    /// The index of its window spec, among those that its source was asked for.
    std::size_t specIndex = 0;
    /// The source's next window belongs to the same WindowBatch.
    bool moreInBatch = false;
    /// An image stream's window has a scan in place of readings.
    std::shared_ptr<const Scan> scan{};

    // These members are a live feed's, and mean what those of Frame and FieldInputs do.
    bool cutShort = false;
    std::vector<PaneSlice> untimely{};
    std::shared_ptr<const ClockOffsets> clocks{};

    [[nodiscard]] std::size_t size() const { return sizeOf(slices); }
};

/// The windows of a feed, in order.
class WindowSource {
public:
    virtual ~WindowSource() = default;

    /// Nullopt at the end. Throws what reading threw, or Cancelled, after which it may be called again.
    [[nodiscard]] virtual std::optional<Window> next(const std::stop_token& stop) = 0;
    /// Whether `next` would return without waiting for a live feed.
    [[nodiscard]] virtual bool isReady() { return true; }
    /// Pauses the thread that reads a file ahead, while the lock lives. Other sources go on.
    [[nodiscard]] virtual std::unique_lock<std::mutex> holdReader() { return {}; }
};

} // namespace isofield
