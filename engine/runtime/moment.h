#pragma once

#include "engine/feeds/feed.h"
#include "engine/plan/plan.h"
#include "engine/window/cut.h"
#include "engine/window/window.h"

namespace isofield {

/// One way in which a plan cuts a stream into windows.
struct StreamCut {
    std::string stream;
    Cut cut;
    /// Set for an image stream, whose windows are its scans. Those with the same are bands of the same scans.
    std::string scanner{};

    [[nodiscard]] bool isImage() const { return !scanner.empty(); }

    /// Zero for count windows.
    [[nodiscard]] Duration slide() const {
        const auto* timed = std::get_if<TimeWindow>(&cut.shape);
        return timed ? timed->slide : Duration{};
    }

    friend bool operator==(const StreamCut&, const StreamCut&) = default;
};

/// In the order of their nodes.
[[nodiscard]] std::vector<StreamCut> cutsOf(const Plan& plan);

/// The windows that end together.
struct Moment {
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
