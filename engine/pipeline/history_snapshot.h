#pragma once

#include "engine/model/frame.h"
#include "engine/model/plan/plan.h"
#include "engine/sources/feed.h"

namespace isofield {

/// Feeds as they have been up to now. None is live, so they can be played from any moment.
struct HistorySnapshot {
    Feeds feeds;
    /// Readings up to this time may have been let go.
    Time wholeAfter = dawnOfTime;

    /// Feeds that end stay as they are. Throws an Error, or Cancelled.
    [[nodiscard]] static HistorySnapshot of(const Feeds& present, const Workers& workers);

    /// The earliest time at which a plan's frames lack none of their readings.
    [[nodiscard]] Time firstFor(const Plan& plan) const;
    /// Of the latest reading or scan.
    [[nodiscard]] Time last() const;
};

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
void followFrames(const Feeds& feeds, const Plan& plan, Time from, Time to, const Workers& workers,
                  const std::function<void(const Frame&)>& take);

} // namespace isofield
