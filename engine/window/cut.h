#pragma once

#include "engine/core/formula.h"
#include "engine/core/method.h"

namespace isofield {

/// One way to make windows of a stream.
struct Cut {
    WindowShape shape;
    /// Only the readings for which it is true go into them.
    std::optional<Formula> filter{};

    friend bool operator==(const Cut&, const Cut&) = default;
};

} // namespace isofield
