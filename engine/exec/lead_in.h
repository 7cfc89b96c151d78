#pragma once

#include "engine/model/plan/stream_windows.h"

namespace isofield {

/// How far before a time a plan must start, to give the frames that it would have given by playing up to that time.
struct LeadIn {
    Duration forWindows{};
    Duration forScans{};

    /// Some operator of the plan works over time.
    [[nodiscard]] bool spansTime() const { return forScans > Duration{}; }
    /// The plan's frames depend on earlier windows, also those of a slower stream.
    [[nodiscard]] bool isNeeded() const { return forWindows > Duration{} || hasSeveralClocks; }

    bool hasSeveralClocks = false;
};

[[nodiscard]] LeadIn leadInOf(const Plan& plan);

/// Whether all these windows end together: there is one way of windowing, or there are only bands of one scanner.
[[nodiscard]] bool haveOneClock(const std::vector<StreamWindowSpec>& specs);

} // namespace isofield
