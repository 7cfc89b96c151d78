#include "engine/operators/field/support.h"

#include "engine/base/errors.h"
#include "engine/operators/field/grid_sampler.h"

#include <cmath>

namespace isofield {

Support supportOf(const Frame& frame, const Workers& workers) {
    // With one neighbour, the kernels give exactly that reading's value, which here is its index in the list.
    if (frame.readings.size() > std::size_t{1} << 24)
        throw UsageError{"", "the window has too many readings to find each cell's nearest", "use a shorter window"};
    const auto pane = std::make_shared<ReadingBatch>();
    pane->reserve(frame.readings.size());
    for (const Reading& reading : frame.readings)
        pane->add({reading.id, reading.time, reading.position, float(pane->size())});
    pane->sortByTime();
    const Provenance& provenance = frame.provenance.value();
    Window window{provenance.start, provenance.end, {}};
    if (!pane->empty())
        window.slices.push_back({pane, 0, pane->size()});

    const Grid& grid = frame.field.grid();
    const auto sampler = makeStIdw(grid, {.radiusMetres = provenance.method.radiusMetres, .neighbors = 1});
    sampler->prepare(window, workers);
    Support support{Raster{grid}, Raster{grid}};
    const Patches patches{grid};
    workers.parallelFor(patches.count(), [&](std::size_t index, unsigned worker) {
        const CellBox patch = patches[index];
        PatchCells places;
        sampler->evaluate({patch.left, patch.top}, blocksOf({0, 0, patch.width(), patch.height()}), places, worker);
        for (int row = patch.top; row < patch.bottom; ++row)
            for (int column = patch.left; column < patch.right; ++column) {
                float &metres = support.metres.row(row)[column], &seconds = support.seconds.row(row)[column];
                metres = seconds = noData;
                if (const float place = places.row(row - patch.top)[column - patch.left]; !std::isnan(place)) {
                    const Reading& nearest = frame.readings[std::size_t(place)];
                    const Point centre = grid.centreOf({column, row});
                    metres = float(std::hypot(nearest.position.x - centre.x, nearest.position.y - centre.y) *
                                   grid.crs.metresPerUnit());
                    seconds = float(toSeconds(frame.end - nearest.time));
                }
            }
    });
    return support;
}

} // namespace isofield
