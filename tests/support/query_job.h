#pragma once

#include "engine/core/frame.h"
#include "engine/runtime/assembly.h"

namespace isofield {

/// An inquiry played to its end, as `isofield run` plays it. Throws an Error.
struct QueryJob {
    QueryJob(const Inquiry& inquiry, const Options& options, Needs needs = {.everyCell = true, .outlines = true},
             unsigned threads = 2);

    ThreadPool pool;
    Assembly assembly;
    FittedPlan fitted;
    Frames frames;
    RowCounts rows;
    /// From reading, and of lost scans.
    std::vector<std::string> warnings;
};

/// Bit for bit, with their grids and the cells that pass.
[[nodiscard]] bool haveTheSameCells(const Frame& a, const Frame& b);
[[nodiscard]] bool haveTheSameCells(const Frames& a, const Frames& b);

} // namespace isofield
