#pragma once

#include "engine/model/plan/plan.h"
#include "engine/sources/feed.h"

namespace isofield {

/// Plans, and the open feeds that they read. There is at least one plan, and several must share their windows and their
/// plane, as the variants of a comparison do.
struct BoundPlans {
    std::vector<Plan> plans;
    Feeds feeds;

    friend bool operator==(const BoundPlans&, const BoundPlans&) = default;
};

} // namespace isofield
