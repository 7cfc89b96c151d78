#pragma once

#include "engine/model/over_time.h"
#include "engine/operators/raster/cells.h"
#include <deque>

namespace isofield {

/// Keeps as many frames of a raster stream as an operator over time needs, and works it out.
///
/// Extremes and means pass over what has no data. Differences, sums and integrals give no data where any of their
/// frames has none or is lacking, since part of a dose must not look like a low one.
class RecentFrames {
public:
    static constexpr std::size_t mostBytes = std::size_t{2} << 30;

    struct Entry {
        Cells cells;
        Time end;
        /// The time that it stands for. Frames follow without a gap if this reaches back to the one before.
        Duration step;
        /// Rises from frame to frame. One that comes again replaces itself, and any frame replaces a preview.
        std::size_t serial = 0;
        bool preview = false;
        /// Frames are due at each step, so those that are lacking count too.
        bool regular = true;
        /// How much a frame may be early, as scans are, and still count as on time.
        Duration slack{};
    };

    explicit RecentFrames(OverTime operation) : m_operation{operation} {}

    /// Throws UsageError beyond `mostBytes`.
    [[nodiscard]] Cells add(Entry entry);

private:
    /// Newest first, with the weight of each in a sum; empty if one that must be there is not.
    [[nodiscard]] std::vector<std::pair<Cells, double>> framesInSpan(bool whole) const;
    [[nodiscard]] bool reaches(std::size_t newer, Time end) const;

    OverTime m_operation;
    std::deque<Entry> m_entries;
};

} // namespace isofield
