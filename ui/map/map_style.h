#pragma once

#include "engine/model/levels.h"
#include "engine/model/method.h"

#include <optional>

namespace isofield {

struct ColourMap;

/// What is drawn over the field, or in its place. shaders/map.frag knows the numbers.
enum class Overlay { None, Seeds, Interpolated, Tiles, Error, Distance, Age };

/// How the user likes the map drawn. What is unset follows the data.
struct MapStyle {
    const ColourMap* colours = nullptr;
    std::optional<bool> logarithmic{};
    std::optional<bool> sensors{};
    bool outlines = true;
    /// The data is out of date.
    bool greyed = false;
    Overlay overlay = Overlay::None;
    /// Below 1, the map shows the algorithm's search as it stood after this share of its cells.
    double searched = 1;
    /// As `--levels` takes them, and parsed.
    std::string levelsText{};
    LevelSet levels{};

    [[nodiscard]] bool wantsSupport() const { return overlay == Overlay::Distance || overlay == Overlay::Age; }

    /// What the engine must add to its frames for this.
    [[nodiscard]] FrameNeeds needs() const {
        return {.trace = searched < 1 || (overlay >= Overlay::Seeds && overlay <= Overlay::Tiles),
                .order = searched < 1,
                .error = overlay == Overlay::Error};
    }

    /// Up to this many sensors are shown without being asked for.
    static constexpr std::size_t smallNetwork = 2000;
};

} // namespace isofield
