#pragma once

#include "engine/model/frame.h"
#include "engine/query/assembly.h"

namespace isofield {

/// A QuerySpec played to its end, as `isofield run` plays it. Throws an Error.
struct QueryJob {
    QueryJob(const QuerySpec& spec, const Options& options, FrameNeeds needs = {.everyCell = true, .outlines = true},
             unsigned threads = 2);

    ThreadPool pool;
    Assembly assembly;
    FittedPlan fitted;
    Frames frames;
    RowCounts rows;
    /// The warnings from reading, and those about lost scans.
    std::vector<std::string> warnings;
};

/// Whether two frames have the same grid, the same cells bit for bit, and the same passing cells.
[[nodiscard]] bool haveTheSameCells(const Frame& a, const Frame& b);
[[nodiscard]] bool haveTheSameCells(const Frames& a, const Frames& b);

} // namespace isofield
