#pragma once

#include "engine/model/colour_map.h"
#include "engine/model/colour_scale.h"

#include <functional>

namespace isofield {

/// A colour map laid along any rising scale of values.
class ColourLut {
public:
    ColourLut() = default;
    ColourLut(const ColourMap& map, const ColourScale& scale);
    /// `valueAt` takes a position from 0 to 1.
    ColourLut(const ColourMap& map, const std::function<float(float)>& valueAt);

    [[nodiscard]] Colour colourOf(float value) const { return m_colours[stepOf(value)]; }
    /// From the lowest value's to the highest's.
    [[nodiscard]] const std::array<Colour, ColourMap::steps>& colours() const { return m_colours; }
    [[nodiscard]] std::size_t stepOf(float value) const;
    /// Where a step begins, or with `ColourMap::steps`, where the last ends.
    [[nodiscard]] float edge(std::size_t step) const { return m_edges.at(step); }

private:
    std::array<Colour, ColourMap::steps> m_colours{};
    /// A value on an edge is below it.
    std::array<float, ColourMap::steps + 1> m_edges{};
};

} // namespace isofield
