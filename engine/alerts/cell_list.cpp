#include "engine/alerts/cell_list.h"

#include "engine/operators/regions/peak_finder.h"

#include <cmath>

namespace isofield {

CellList among(const CellList& cells, const CellMask& mask, const Grid& grid) {
    CellList kept;
    for (const CellRun& run : runsOf(cells, grid))
        for (Cell cell{run.left, run.row}; cell.column < run.right; ++cell.column)
            if (mask.at(cell))
                kept.push_back(indexOf(cell, grid));
    return kept;
}

std::vector<CellRun> runsOf(const CellList& cells, const Grid& grid) {
    std::vector<CellRun> runs;
    for (std::size_t i = 0; i < cells.size();) {
        const auto [left, row] = cellOf(cells[i], grid);
        int right = left + 1;
        for (++i; i < cells.size() && right < grid.columns && cells[i] == cells[i - 1] + 1; ++i)
            ++right;
        runs.push_back({row, left, right});
    }
    return runs;
}

CellBox boundsOf(const CellList& cells, const Grid& grid) {
    CellBox box;
    for (const CellRun& run : runsOf(cells, grid))
        box = box.with({run.left, run.row, run.right, run.row + 1});
    return box;
}

bool isNear(const CellList& cells, const Grid& grid, Point place, double reach) {
    const auto within = [](double at, int count) { return int(std::clamp(at, -1.0, double(count))); };
    for (int row = std::max(within(place.y - reach, grid.rows), 0);
         row <= std::min(within(place.y + reach, grid.rows), grid.rows - 1); ++row) {
        const double down = row + 0.5 - place.y, half = std::sqrt(std::max(reach * reach - down * down, 0.0));
        const int left = std::max(within(std::ceil(place.x - half - 0.5), grid.columns), 0),
                  right = std::min(within(std::floor(place.x + half - 0.5), grid.columns), grid.columns - 1);
        if (const auto first = std::lower_bound(cells.begin(), cells.end(), indexOf({left, row}, grid));
            std::abs(down) <= reach && left <= right && first != cells.end() && *first <= indexOf({right, row}, grid))
            return true;
    }
    return false;
}

Alert::Extent extentOf(const CellList& cells, const Raster& field, const Ground& ground, bool seeksLows) {
    const Grid& grid = field.grid();
    PeakFinder finder{seeksLows};
    double squareMetres = 0;
    const std::vector<CellRun> runs = runsOf(cells, grid);
    for (const CellRun& run : runs) {
        finder.add(field, run);
        squareMetres += ground.measure(run.row, run.left, run.right).squareMetres;
    }
    const Cell peak = finder.cell();
    // On a grid that goes round the globe, each run counts at the turn that is nearest to the peak.
    CellBox box;
    for (const CellRun& run : runs) {
        const double turns = grid.wraps() ? (peak.column - (run.left + run.right) / 2.0) / grid.columns : 0;
        const int shift = grid.columns * int(std::lround(turns));
        box = box.with({run.left + shift, run.row, run.right + shift, run.row + 1});
    }
    Polyline places{grid.centreOf(peak)};
    for (const double down : {0.0, 0.5, 1.0})
        for (const double across : {0.0, 0.5, 1.0})
            places.push_back(grid.part(box).extent().at(across, down));
    places = ground.lonLat(places);
    Alert::Extent extent{field.at(peak), places[0], squareMetres / 1e6, {}};
    for (const Point place : places)
        extent.bounds.include({places[0].x + wrappedLongitude(place.x - places[0].x), place.y});
    return extent;
}

} // namespace isofield
