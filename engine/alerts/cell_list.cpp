#include "engine/alerts/cell_list.h"

#include <cmath>

namespace isofield {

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
    const auto values = field.cells();
    const float sign = seeksLows ? -1 : 1;
    const std::uint32_t peak = *std::max_element(cells.begin(), cells.end(), [&](std::uint32_t a, std::uint32_t b) {
        return sign * values[a] < sign * values[b];
    });
    Alert::Extent extent{values[peak], ground.lonLat(grid.centreOf(cellOf(peak, grid))), 0, {}};
    CellBox box;
    for (std::size_t i = 0; i < cells.size();) {
        const auto [left, row] = cellOf(cells[i], grid);
        int right = left + 1;
        for (++i; i < cells.size() && right < grid.columns && cells[i] == cells[i - 1] + 1; ++i)
            ++right;
        extent.areaKm2 += ground.measure(row, left, right).squareMetres / 1e6;
        box = box.with({left, row, right, row + 1});
    }
    for (const double down : {0.0, 0.5, 1.0})
        for (const double across : {0.0, 0.5, 1.0}) {
            const Point corner = ground.lonLat(grid.part(box).extent().at(across, down));
            extent.bounds.include({extent.peakLonLat.x + wrappedLongitude(corner.x - extent.peakLonLat.x), corner.y});
        }
    return extent;
}

} // namespace isofield
