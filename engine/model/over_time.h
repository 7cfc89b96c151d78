#pragma once

#include "engine/base/time.h"

namespace isofield {

/// What is made, cell by cell, of the latest frames.
struct OverTime {
    enum class Kind { Delta, Max, Min, Average, Sum, Integral };

    Kind kind = Kind::Delta;
    /// The frames that end within this span of the newest or, if it is zero, this many.
    Duration span{};
    std::size_t frames = 2;
    /// The time that an integral counts as 1.
    Duration per = std::chrono::hours{1};

    friend bool operator==(const OverTime&, const OverTime&) = default;
};

inline constexpr const char* overTimeNames[] = {"DELTA", "MAX", "MIN", "AVG", "SUM", "INTEGRAL"};

} // namespace isofield
