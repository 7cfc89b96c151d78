#pragma once

#include "engine/pipeline/alerting/alert_manager.h"
#include "engine/query/fit/defaults_fitter.h"
#include "engine/sources/feed.h"
#include "engine/sources/live/status.h"

namespace isofield {

// What ties a desk to plans and to live sources.

/// The rasters that rules can watch.
[[nodiscard]] std::vector<AlertManager::Layer> layersOf(const Plan& plan);

/// The grid, if its extent was fitted.
[[nodiscard]] std::optional<Grid> fittedMapOf(const FittedPlan& fitted);

/// Nothing in it is live, or some of it is simulated.
[[nodiscard]] bool isExercise(const Feeds& feeds);

class ImageSet;
class LiveFeed;

/// As one. A stream that is silent makes the map doubtful, whatever the others do. Nullopt if there is none.
[[nodiscard]] std::optional<LiveStatus> statusOf(const std::vector<std::shared_ptr<LiveFeed>>& feeds,
                                                 const std::vector<std::shared_ptr<ImageSet>>& folders);

[[nodiscard]] std::vector<AlertManager::Source> sourcesIn(const std::optional<LiveStatus>& status);

} // namespace isofield
