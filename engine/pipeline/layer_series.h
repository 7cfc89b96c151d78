#pragma once

#include "engine/exec/executor.h"
#include "engine/exec/history_snapshot.h"

namespace isofield {

// One layer over a range of time, for timelines and exports.

/// What passed in one frame.
struct AreaSample {
    Time time{};
    double areaKm2 = 0;
    /// The window had no reading on the map, so its area says nothing.
    bool isBlind = false;

    [[nodiscard]] static AreaSample of(const Frame& frame);
};

/// A plan for one output alone, with an exact search and no needs.
[[nodiscard]] Plan planFor(const Plan& plan, const Output& output);

/// Gives a plan's frames that end from one time to another, over feeds that end. Throws an Error, or Cancelled.
void followFrames(const Feeds& feeds, const Plan& plan, Time from, Time to, ThreadPool& pool,
                  const std::stop_token& stop, const std::function<void(const Frame&)>& take);

} // namespace isofield
