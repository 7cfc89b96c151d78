#pragma once

#include "engine/model/colour_map.h"
#include "engine/model/colour_scale.h"

#include <functional>

namespace isofield {

/// A colour map laid along any rising scale of values.
class ColourLut {
public:
    ColourLut() = default;
    /// Gives each value exactly the colour of `scale.stepOf`, without its logarithms.
    ColourLut(const ColourMap& map, const ColourScale& scale);
    /// `valueAt` takes a position from 0 to 1.
    ColourLut(const ColourMap& map, const std::function<float(float)>& valueAt);

    [[nodiscard]] Colour colourOf(float value) const { return m_colours[stepOf(value)]; }
    /// Counts from the step of the lowest values.
    [[nodiscard]] std::size_t stepOf(float value) const {
        std::size_t step = 0;
        for (std::size_t half = ColourMap::steps / 2; half > 0; half /= 2)
            step += value > m_edges[step + half] ? half : 0;
        return step;
    }
    /// Where a step begins, or with `ColourMap::steps`, where the last ends.
    [[nodiscard]] float edge(std::size_t step) const { return m_edges.at(step); }

private:
    std::array<Colour, ColourMap::steps> m_colours{};
    /// A value on an edge belongs to the step below the edge.
    std::array<float, ColourMap::steps + 1> m_edges{};
};

} // namespace isofield
