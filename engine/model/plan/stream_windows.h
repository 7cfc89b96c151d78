#pragma once

#include "engine/model/plan/plan.h"
#include "engine/model/window_spec.h"

namespace isofield {

/// One way in which a plan divides a stream into windows.
struct StreamWindowSpec {
    std::string stream;
    WindowSpec windowing;
    /// Set for an image stream, whose windows are its scans. Streams with the same scanner are bands of the same scans.
    std::string scanner{};

    [[nodiscard]] bool isImage() const { return !scanner.empty(); }

    /// The step between time windows; zero for count windows.
    [[nodiscard]] Duration slide() const {
        const auto* timed = std::get_if<TimeWindow>(&windowing.shape);
        return timed ? timed->slide : Duration{};
    }

    friend bool operator==(const StreamWindowSpec&, const StreamWindowSpec&) = default;
};

/// The windowings of a plan, in the order of their nodes.
[[nodiscard]] std::vector<StreamWindowSpec> windowSpecsOf(const Plan& plan);

} // namespace isofield
