#pragma once

#include "engine/core/method.h"
#include "engine/core/raster.h"
#include "engine/core/reading.h"
#include "engine/core/region.h"
#include "engine/core/trace.h"

#include "engine/core/scene.h"
#include <memory>
#include <string>
#include <vector>

namespace isofield {

/// Wall time in milliseconds.
struct FrameTiming {
    double index = 0;
    double field = 0;
    double regions = 0;
};

/// All that is known of one window. The engine publishes it as const; the window and the writers only read it.
struct Frame {
    /// Counts from 0. A window that is evaluated again with new settings keeps its number.
    std::size_t number = 0;
    Time start{};
    Time end{};
    /// The window is still open. It has the number of the next frame.
    bool preview = false;
    std::string unit;
    /// What a colour scale should span, as far as the feed knows by now.
    ValueRange range;
    bool simulated = false;

    /// The window's readings, before the repeats rule.
    std::size_t samples = 0;
    /// Those of them that lie farther than the radius from the grid.
    std::size_t offGrid = 0;
    /// The readings behind the field, on the grid's plane. Empty unless the plan needs sensors.
    std::vector<Reading> readings;
    /// Their distinct ids; each reading without an id counts as one.
    std::size_t sensorsReporting = 0;
    /// How many fixed stations the feed knows, and those without a reading in the window, on the grid's plane.
    std::size_t stationsKnown = 0;
    std::vector<Station> silentStations;

    /// Each cell has a value, has no data, or was skipped by the predicate.
    Raster field;
    std::size_t interpolatedCells = 0;

    Condition condition;
    CellMask passing;
    std::size_t passingCells = 0;
    /// In the order of their first cells, row by row.
    std::vector<Region> regions;

    /// Set if the plan needs it and has a predicate.
    std::optional<Trace> trace;
    /// Each cell's value less the truth, as a share of the truth. Set if the plan needs it and the source is simulated.
    std::optional<Raster> error;

    FrameTiming ms;
};

using FramePtr = std::shared_ptr<const Frame>;
/// The frames of several plans for one window.
using Frames = std::vector<FramePtr>;

} // namespace isofield
