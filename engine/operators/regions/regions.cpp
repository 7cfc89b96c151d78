#include "engine/operators/regions/regions.h"

#include "engine/operators/regions/labelling.h"
#include "engine/operators/regions/outlines.h"

#include <algorithm>

namespace isofield {
namespace {

struct RegionSums {
    double squareMetres = 0;
    Point moment; // in cells, weighted by area
    float extreme = -std::numeric_limits<float>::infinity();
    Cell peak;
};

bool anyNoData(const float* begin, const float* end) {
    int found = 0;
    for (const float* cell = begin; cell < end; ++cell)
        found |= int(isNoData(*cell));
    return found != 0;
}

bool endsObservation(const Raster& field, const CellRun& run) {
    const Grid& grid = field.grid();
    if (run.row == 0 || run.row == grid.rows - 1 || run.left == 0 || run.right == grid.columns)
        return true;
    const float *above = field.row(run.row - 1), *here = field.row(run.row), *below = field.row(run.row + 1);
    return isNoData(here[run.left - 1]) || isNoData(here[run.right]) ||
           anyNoData(above + run.left, above + run.right) || anyNoData(below + run.left, below + run.right);
}

bool anyBeyond(const float* begin, const float* end, float sign, float extreme) {
    int found = 0;
    for (const float* cell = begin; cell < end; ++cell)
        found |= int(sign * *cell > extreme);
    return found != 0;
}

} // namespace

std::vector<Region> findRegions(const Frame& frame, const Ground& ground, bool withOutlines) {
    return findRegions(frame, labelRegions(frame.passing, ground.grid()), ground, withOutlines);
}

std::vector<Region> findRegions(const Frame& frame, const Labelling& labelling, const Ground& ground,
                                bool withOutlines) {
    const Grid& grid = ground.grid();
    const float sign = frame.seeksLows() ? -1 : 1;
    std::vector<Region> regions(labelling.regions);
    std::vector<RegionSums> tallies(labelling.regions);
    for (const CellRun& run : labelling.runs) {
        Region& region = regions[run.region];
        RegionSums& tally = tallies[run.region];
        region.cells += std::size_t(run.right - run.left);
        region.atLeast = region.atLeast || endsObservation(frame.field, run);

        const Ground::Stretch stretch = ground.measure(run.row, run.left, run.right);
        tally.squareMetres += stretch.squareMetres;
        tally.moment.x += stretch.squareMetres * stretch.middleColumn;
        tally.moment.y += stretch.squareMetres * (run.row + 0.5);

        const float* cells = frame.field.row(run.row);
        if (!anyBeyond(cells + run.left, cells + run.right, sign, tally.extreme))
            continue;
        for (int column = run.left; column < run.right; ++column)
            if (sign * cells[column] > tally.extreme) {
                tally.extreme = sign * cells[column];
                tally.peak = {column, run.row};
            }
    }

    Polyline places;
    for (const RegionSums& tally : tallies)
        places.insert(places.end(),
                      {grid.pointAt(tally.moment.x / tally.squareMetres, tally.moment.y / tally.squareMetres),
                       grid.centreOf(tally.peak)});
    places = ground.lonLat(places);
    for (std::size_t i = 0; i < regions.size(); ++i) {
        regions[i].id = int(i) + 1;
        regions[i].areaKm2 = tallies[i].squareMetres / 1e6;
        regions[i].centroidLonLat = places[2 * i];
        regions[i].peak = frame.field.at(tallies[i].peak);
        regions[i].peakCell = tallies[i].peak;
        regions[i].peakLonLat = places[2 * i + 1];
    }
    if (withOutlines)
        traceOutlines(labelling, frame.field, regions);
    return regions;
}

std::size_t regionHolding(const CellMask& passing, const Grid& grid, Cell cell) {
    return runHolding(labelRegions(passing, grid).runs, cell)->region;
}

std::size_t countMissedRegions(const CellMask& found, const CellMask& missed, const Grid& grid) {
    CellMask all = found;
    std::transform(found.words().begin(), found.words().end(), missed.words().begin(), all.words().begin(),
                   std::bit_or{});
    const Labelling labelling = labelRegions(all, grid);
    std::vector<bool> seen(labelling.regions);
    for (const CellRun& run : labelling.runs)
        for (int column = run.left; column < run.right && !seen[run.region]; ++column)
            seen[run.region] = found.at({column, run.row});
    return std::size_t(std::count(seen.begin(), seen.end(), false));
}

} // namespace isofield
