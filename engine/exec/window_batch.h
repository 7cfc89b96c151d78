#pragma once

#include "engine/model/plan/stream_windows.h"
#include "engine/model/window_spec.h"
#include "engine/operators/window/window.h"
#include "engine/sources/feed.h"

namespace isofield {

/// The windows that end together.
struct WindowBatch {
    /// Each says which of the plan's cuts it is of.
    std::vector<Window> windows;
    /// For each cut, what it is cut from. It may be empty where no plan needs names.
    std::vector<std::shared_ptr<const Feed>> feeds{};
    /// Rises from one to the next, unless the first is a preview.
    std::size_t serial = 0;

    [[nodiscard]] Time end() const { return windows[0].end; }
    [[nodiscard]] bool isPreview() const { return windows[0].preview; }
};

} // namespace isofield
