#include "engine/operators/regions/regions.h"

#include "engine/operators/regions/labelling.h"
#include "engine/operators/regions/outlines.h"
#include "engine/operators/regions/peak_finder.h"

#include <algorithm>

namespace isofield {
namespace {

struct RegionSums {
    double squareMetres = 0;
    Point moment; // in cells, weighted by area
    /// The area in the grid's western half, and whether the region touches the western and the eastern border.
    double westernSquareMetres = 0;
    bool touchesWest = false;
    bool touchesEast = false;
};

bool anyNoData(const float* begin, const float* end) {
    int found = 0;
    for (const float* cell = begin; cell < end; ++cell)
        found |= int(isNoData(*cell));
    return found != 0;
}

bool endsObservation(const Raster& field, const CellRun& run) {
    const Grid& grid = field.grid();
    if (run.row == 0 || run.row == grid.rows - 1 || ((run.left == 0 || run.right == grid.columns) && !grid.wraps()))
        return true;
    const float *above = field.row(run.row - 1), *here = field.row(run.row), *below = field.row(run.row + 1);
    return isNoData(here[(run.left == 0 ? grid.columns : run.left) - 1]) ||
           isNoData(here[run.right == grid.columns ? 0 : run.right]) ||
           anyNoData(above + run.left, above + run.right) || anyNoData(below + run.left, below + run.right);
}

/// A region across the seam has its western cells counted one turn farther east.
Point centroidOf(const RegionSums& sums, const Grid& grid) {
    const bool crossesSeam = sums.touchesWest && sums.touchesEast && grid.wraps();
    const double column =
        (sums.moment.x + (crossesSeam ? sums.westernSquareMetres * grid.columns : 0)) / sums.squareMetres;
    return grid.pointAt(crossesSeam ? std::fmod(column, grid.columns) : column, sums.moment.y / sums.squareMetres);
}

} // namespace

std::vector<Region> findRegions(const Frame& frame, const Ground& ground, bool withOutlines) {
    return findRegions(frame, labelRegions(frame.passing, ground.grid()), ground, withOutlines);
}

std::vector<Region> findRegions(const Frame& frame, const Labelling& labelling, const Ground& ground,
                                bool withOutlines) {
    const Grid& grid = ground.grid();
    std::vector<PeakFinder> peaks(labelling.regions, PeakFinder{frame.seeksLows()});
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

        tally.westernSquareMetres += 2 * stretch.middleColumn < grid.columns ? stretch.squareMetres : 0;
        tally.touchesWest = tally.touchesWest || run.left == 0;
        tally.touchesEast = tally.touchesEast || run.right == grid.columns;
        peaks[run.region].add(frame.field, run);
    }

    Polyline places;
    for (std::size_t i = 0; i < regions.size(); ++i) {
        regions[i].peakCell = peaks[i].cell();
        places.insert(places.end(), {centroidOf(tallies[i], grid), grid.centreOf(regions[i].peakCell)});
    }
    places = ground.lonLat(places);
    for (std::size_t i = 0; i < regions.size(); ++i) {
        regions[i].id = int(i) + 1;
        regions[i].areaKm2 = tallies[i].squareMetres / 1e6;
        regions[i].centroidLonLat = places[2 * i];
        regions[i].peak = frame.field.at(regions[i].peakCell);
        regions[i].peakLonLat = places[2 * i + 1];
    }
    if (withOutlines)
        traceOutlines(labelling, frame.field, regions);
    return regions;
}

std::vector<SensorInRegion> placeReadings(Frame& frame, const Labelling& labelling, const Ground& ground,
                                          const std::vector<Reading>& passing, const Workers& workers) {
    const float sign = frame.seeksLows() ? -1 : 1;
    const auto keepWorse = [&](const Reading*& worst, const Reading& reading) {
        if (!worst || std::tuple{sign * reading.value, reading.time, reading.position.x, reading.position.y} >
                          std::tuple{sign * worst->value, worst->time, worst->position.x, worst->position.y})
            worst = &reading;
    };
    const Grid& grid = ground.grid();
    const RegionLookup lookup{frame.passing, labelling};
    std::vector<SensorInRegion> sensors(passing.size());
    constexpr std::size_t perTask = 8192;
    workers.parallelFor((passing.size() + perTask - 1) / perTask, [&](std::size_t task, unsigned) {
        for (std::size_t i = task * perTask; i < std::min((task + 1) * perTask, passing.size()); ++i) {
            const std::optional<Cell> cell = grid.cellAt(passing[i].position);
            sensors[i] = {passing[i].id, cell ? lookup.at(*cell) : RegionLookup::none};
        }
    });

    std::vector<const Reading*> worst(labelling.regions);
    const Reading* worstUnmapped = nullptr;
    std::size_t kept = 0;
    for (std::size_t i = 0; i < passing.size(); ++i) {
        const bool isMapped = sensors[i].region != RegionLookup::none;
        frame.unmapped += !isMapped;
        keepWorse(isMapped ? worst[sensors[i].region] : worstUnmapped, passing[i]);
        sensors[kept] = sensors[i];
        kept += std::size_t(isMapped) & std::size_t(passing[i].id != SensorId::None);
    }
    sensors.resize(kept);

    Polyline places;
    for (const Reading* reading : worst)
        if (reading)
            places.push_back(reading->position);
    places = ground.lonLat(places);
    for (std::size_t region = 0, next = 0; region < worst.size(); ++region)
        if (worst[region])
            frame.regions[region].peakLonLat = places[next++];
    if (worstUnmapped) {
        frame.worstUnmapped = *worstUnmapped;
        const Point place = worstUnmapped->position;
        frame.worstUnmapped.position = std::isfinite(place.x) ? ground.lonLat(place) : place;
    }
    return sensors;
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
