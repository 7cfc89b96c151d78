#pragma once

#include "engine/geo/grid.h"
#include "engine/model/method.h"

namespace isofield {

/// What the options, fitted where need be, give for all that a query leaves unsaid.
struct Defaults {
    WindowShape window = TimeWindow{std::chrono::hours{1}, std::chrono::hours{1}};
    Grid grid;
    /// Its time scale is for the default window and radius.
    IdwMethod method;
    bool timeScaleIsGiven = false;
    Condition condition;
    Algorithm algorithm = Algorithm::Auto;
    int tileSide = 4;
};

/// A time window spans a quarter of the radius.
[[nodiscard]] inline double usualTimeScale(const WindowShape& shape, double radiusMetres) {
    const auto* timed = std::get_if<TimeWindow>(&shape);
    return timed ? radiusMetres / 4 / toSeconds(timed->size) : 0;
}

} // namespace isofield
