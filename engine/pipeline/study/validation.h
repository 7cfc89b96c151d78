#pragma once

#include "engine/model/plan/plan.h"
#include "engine/sources/feed.h"

namespace isofield {

enum class HoldOut {
    /// A fifth of the sensors at a time: how good is the map between sensors?
    Sensors,
    /// A fifth of the squares of a chessboard at a time: how good is it where a whole area has none?
    Blocks,
};

/// How well one method foretold readings that it was not shown.
struct Skill {
    void add(float estimate, float reading, const Condition& condition);

    /// The share of readings whose cell had a value. The rest count in none of the figures below.
    [[nodiscard]] double coverage() const { return double(covered) / double(readings); }
    [[nodiscard]] double meanAbsoluteError() const { return absoluteErrors / double(covered); }
    [[nodiscard]] double rootMeanSquareError() const;

    HoldOut holdOut = HoldOut::Sensors;
    IdwMethod method;
    std::uint64_t readings = 0;
    std::uint64_t covered = 0;
    double absoluteErrors = 0;
    double squaredErrors = 0;
    /// Readings that pass, those of them whose cell does not, and cells that pass where the reading does not.
    std::uint64_t passing = 0;
    std::uint64_t misses = 0;
    std::uint64_t falseAlarms = 0;
};

struct Validation {
    /// For each kind of hold-out, each method in turn.
    std::vector<Skill> skills;
    std::size_t windows = 0;
    double blockMetres = 0;
};

/// Five-fold cross-validation of `methods` on the grid and the condition of `plan`. Each reading that the repeats rule
/// keeps and that lies on the grid is compared with its cell on a map made without it. Blocks are two of the plan's
/// radii a side. It uses every `stride`-th of the first `mostWindows` windows, and throws Cancelled if told to stop.
[[nodiscard]] Validation validate(const Feed& feed, const Plan& plan, const std::vector<IdwMethod>& methods,
                                  std::size_t mostWindows, std::size_t stride, const Workers& workers);

} // namespace isofield
