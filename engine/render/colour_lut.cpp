#include "engine/render/colour_lut.h"

#include <algorithm>

namespace isofield {

ColourLut::ColourLut(const ColourMap& map, const std::function<float(float)>& valueAt) : m_colours{map.colours} {
    for (std::size_t step = 0; step < m_edges.size(); ++step)
        m_edges[step] = valueAt(float(step) / ColourMap::steps);
}

ColourLut::ColourLut(const ColourMap& map, const ColourScale& scale)
    : ColourLut{map, [&](float position) {
                    const float end = position > 0.5F ? scale.high : scale.low, share = std::abs(2 * position - 1);
                    return scale.logarithmic ? scale.anchor * std::pow(end / scale.anchor, share)
                                             : std::lerp(scale.anchor, end, share);
                }} {
    if (scale.reversed) {
        std::reverse(m_colours.begin(), m_colours.end());
        m_edges[ColourMap::steps / 2] = std::nextafter(scale.anchor, -HUGE_VALF);
    }
}

std::size_t ColourLut::stepOf(float value) const {
    std::size_t step = 0;
    for (std::size_t half = ColourMap::steps / 2; half > 0; half /= 2)
        step += value > m_edges[step + half] ? half : 0;
    return step;
}

} // namespace isofield
