#pragma once

#include "engine/pipeline/job.h"

namespace isofield {

/// Grows a live feed's fitted map to reach the readings that raise alerts beyond it. Threads may share one.
///
/// The map keeps its cells until it has 1,024 along a side. They then double in size, unless the user has set it, for
/// as long as a radius spans two. A reading that even 2,048 cells cannot reach most likely has a wrong position.
class MapGrowth {
public:
    /// Notes what a job's map was fitted to, and puts the job on the grown map if it was fitted to the same before. A
    /// plan with operators over time never grows, since they would forget their past.
    void apply(PlannedJob& job);

    struct Step {
        Grid from;
        Grid to;
    };
    /// Grows the map to reach what it can of these positions on its plane. Nullopt if it reaches none of them.
    [[nodiscard]] std::optional<Step> reach(const Polyline& positions);

private:
    std::mutex m_mutex;
    std::optional<Grid> m_fitted;
    Grid m_grown;
    double m_radius = 0; // in the plane's units
    bool m_keepsCell = false;
};

/// The plan with `step.to` wherever it has `step.from`.
[[nodiscard]] Plan onGrownMap(const Plan& plan, const MapGrowth::Step& step);

} // namespace isofield
