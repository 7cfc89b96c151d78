#pragma once

#include "engine/alerts/alert_desk.h"
#include "engine/feeds/feed.h"
#include "engine/fit/planner.h"
#include "engine/live/status.h"

namespace isofield {

// What ties a desk to plans and to live sources.

/// The rasters that rules can watch.
[[nodiscard]] std::vector<AlertDesk::Layer> layersOf(const Plan& plan);

/// The grid, if its extent was fitted.
[[nodiscard]] std::optional<Grid> fittedMapOf(const FittedPlan& fitted);

/// Nothing in it is live, or some of it is simulated.
[[nodiscard]] bool isExercise(const Feeds& feeds);

class ImageSet;
class LiveFeed;

/// As one. A stream that is silent makes the map doubtful, whatever the others do. Nullopt if there is none.
[[nodiscard]] std::optional<LiveStatus> statusOf(const std::vector<std::shared_ptr<LiveFeed>>& feeds,
                                                 const std::vector<std::shared_ptr<ImageSet>>& folders);

[[nodiscard]] std::vector<AlertDesk::Source> sourcesIn(const std::optional<LiveStatus>& status);

} // namespace isofield
