#pragma once

#include "engine/base/time.h"

namespace isofield {

/// An operator that combines the latest frames cell by cell.
struct OverTime {
    enum class Kind { Delta, Max, Min, Average, Sum, Integral };

    Kind kind = Kind::Delta;
    /// The operator covers the frames that end within `span` of the newest or, if `span` is zero, the latest `frames`.
    Duration span{};
    std::size_t frames = 2;
    /// The unit of time of an integral.
    Duration per = std::chrono::hours{1};

    friend bool operator==(const OverTime&, const OverTime&) = default;
};

inline constexpr const char* overTimeNames[] = {"DELTA", "MAX", "MIN", "AVG", "SUM", "INTEGRAL"};

} // namespace isofield
