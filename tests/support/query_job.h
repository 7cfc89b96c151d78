#pragma once

#include "engine/model/frame.h"
#include "engine/query/assembly.h"

namespace isofield {

/// An inquiry played to its end, as `isofield run` plays it. Throws an Error.
struct QueryJob {
    QueryJob(const QuerySpec& spec, const Options& options, FrameNeeds needs = {.everyCell = true, .outlines = true},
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
