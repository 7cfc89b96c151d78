#include "engine/exec/truth_error.h"

#include <algorithm>

namespace isofield {

std::optional<Raster> TruthError::of(const Frame& frame, const Feeds& feeds) {
    const std::optional<Provenance>& provenance = frame.provenance;
    if (!provenance || !provenance->direct || !provenance->isOfValue)
        return std::nullopt;
    const auto truthAt =
        feeds.at(provenance->stream)->truthAt(provenance->method.centre.within(frame.start, frame.end));
    if (!truthAt)
        return std::nullopt;
    const Grid& grid = frame.field.grid();
    if (std::exchange(m_grid, grid) != grid) {
        m_cellsLonLat.clear();
        for (int row = 0; row < grid.rows; ++row)
            for (int column = 0; column < grid.columns; ++column)
                m_cellsLonLat.push_back(grid.centreOf({column, row}));
        Projection{grid.crs, Crs{}}.apply(m_cellsLonLat);
    }
    Raster error{grid};
    std::transform(m_cellsLonLat.begin(), m_cellsLonLat.end(), frame.field.cells().begin(), error.cells().begin(),
                   [&](Point place, float value) {
                       if (std::isnan(value) || !std::isfinite(place.x))
                           return noData;
                       const double truth = truthAt(place);
                       return value == truth
                                  ? 0.0F
                                  : float(std::clamp((value - truth) / std::abs(truth), -largestValue, largestValue));
                   });
    return error;
}

} // namespace isofield
