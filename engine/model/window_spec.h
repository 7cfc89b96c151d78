#pragma once

#include "engine/model/formula.h"
#include "engine/model/method.h"

namespace isofield {

/// One way to make windows of a stream.
struct WindowSpec {
    WindowShape shape;
    /// Only the readings for which this formula is true enter the windows.
    std::optional<Formula> filter{};

    friend bool operator==(const WindowSpec&, const WindowSpec&) = default;
};

} // namespace isofield
