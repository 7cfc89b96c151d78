#pragma once

#include "engine/base/time.h"
#include "engine/geo/grid.h"

#include <functional>

namespace isofield {

/// One reading of a scan, from north to south. One thread at a time.
class RowReader {
public:
    virtual ~RowReader() = default;
    /// Writes the box's cells as values or no data, with `stride` floats from row to row. Throws IoError.
    virtual void read(const CellBox& box, float* into, std::ptrdiff_t stride) = 0;
};

/// One frame of one band. It holds no cells, and can be read any number of times.
struct Scan {
    /// The same for all bands of a scan; the Unix epoch for an image with no time.
    Time time{};
    /// From its first row to its last.
    Duration duration{};
    Grid grid;
    /// Throws IoError.
    std::function<std::unique_ptr<RowReader>()> open;
    /// Where its stream does not know its interval: the least gap up to this scan, or zero for the first.
    std::optional<Duration> leastGap{};
};

using ScanPtr = std::shared_ptr<const Scan>;

/// What is known of an image stream once it is open.
struct ImageSchema {
    /// That of its first scan.
    Grid grid;
    /// From scan to scan. A lone image has the longest, and so never grows old.
    Duration interval = longestDuration;
    /// Other scans may have other grids, in the same CRS.
    bool moves = false;
    /// Streams with the same are bands of the same scans.
    std::string scanner{};
    std::string unit{};
    /// Otherwise that only stands in.
    bool knowsInterval = true;
    friend bool operator==(const ImageSchema&, const ImageSchema&) = default;
};

} // namespace isofield
