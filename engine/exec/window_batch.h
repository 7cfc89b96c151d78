#pragma once

#include "engine/model/plan/stream_windows.h"
#include "engine/model/window_spec.h"
#include "engine/operators/window/window.h"
#include "engine/sources/feed.h"

namespace isofield {

/// The windows that end together.
struct WindowBatch {
    /// Each window's `cut` is the index of its window spec.
    std::vector<Window> windows;
    /// The feed of each window spec. The list may be empty where no plan needs sensors' names.
    std::vector<std::shared_ptr<const Feed>> feeds{};
    /// Rises after each batch that is not a preview.
    std::size_t serial = 0;

    [[nodiscard]] Time end() const { return windows[0].end; }
    [[nodiscard]] bool isPreview() const { return windows[0].preview; }
};

} // namespace isofield
