#include "engine/render/colour_lut.h"

#include <algorithm>
#include <numeric>

namespace isofield {

ColourLut::ColourLut(const ColourMap& map, const std::function<float(float)>& valueAt) : m_colours{map.colours} {
    for (std::size_t step = 0; step < m_edges.size(); ++step)
        m_edges[step] = valueAt(float(step) / ColourMap::steps);
}

ColourLut::ColourLut(const ColourMap& map, const ColourScale& scale) : m_colours{map.colours} {
    if (scale.reversed)
        std::reverse(m_colours.begin(), m_colours.end());
    m_edges.front() = scale.low;
    m_edges.back() = scale.high;
    // Bisection finds the highest float that lies below each step.
    float below = scale.low;
    for (int step = 1; step < ColourMap::steps; ++step) {
        for (float above = scale.high, middle = std::midpoint(below, above); below < middle && middle < above;
             middle = std::midpoint(below, above)) {
            const int own = scale.reversed ? ColourMap::steps - 1 - scale.stepOf(middle) : scale.stepOf(middle);
            (own < step ? below : above) = middle;
        }
        m_edges[std::size_t(step)] = below;
    }
}

} // namespace isofield
