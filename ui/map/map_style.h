#pragma once

#include "engine/core/scene.h"

#include <optional>

namespace isofield {

struct ColourMap;

/// How the user likes the map drawn. What is unset follows the data.
struct MapStyle {
    const ColourMap* colours = nullptr;
    std::optional<bool> logarithmic{};
    std::optional<bool> sensors{};
    bool outlines = true;

    /// Up to this many sensors are shown without being asked for.
    static constexpr std::size_t smallNetwork = 2000;
};

} // namespace isofield
