#pragma once

#include "engine/model/alert.h"
#include "engine/model/plan/plan.h"

namespace isofield {

/// A raster of a plan that rules can watch.
struct WatchedLayer {
    std::size_t query = 0;
    std::string name;
    /// The condition of the layer's predicate, if it has one.
    std::optional<Condition> condition;
    /// The layer's cells are neither truths nor classes.
    bool hasNumbers = true;
    /// Some readings behind the layer are in no window, since its windows slide by more than their size.
    bool hasGaps = false;
};

[[nodiscard]] std::vector<WatchedLayer> layersOf(const Plan& plan);

/// The layer that a rule watches. Throws UsageError if there is none that suits it.
[[nodiscard]] const WatchedLayer& layerFor(const Rule& rule, const std::vector<WatchedLayer>& layers);

} // namespace isofield
