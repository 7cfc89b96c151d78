#include "engine/operators/predicate/tile_expansion.h"

#include "engine/geo/coverage.h"

#include <cmath>

namespace isofield {
namespace {

void markSeeded(Tiling& tiling, const CellMask& seeds, const Grid& grid) {
    for (int row = 0; row < grid.rows; ++row)
        seeds.forEachIn(row, [&](Cell seed) {
            TileClass& tile = tiling.classes[tiling.holding(seed)];
            if (tile == TileClass::NoData || tile == TileClass::Exterior)
                tile = TileClass::ExteriorExpand;
            else if (tile == TileClass::Boundary)
                tile = TileClass::BoundaryExpand;
        });
}

void setRun(std::span<CellMask::Word> words, int left, int right) {
    for (int at = left; at < right;) {
        const int offset = at % CellMask::wordBits, count = std::min(right - at, CellMask::wordBits - offset);
        words[std::size_t(at / CellMask::wordBits)] |= ~CellMask::Word{0} >> (CellMask::wordBits - count) << offset;
        at += count;
    }
}

} // namespace

void expandTiles(Tiling tiling, Search& search) {
    const Grid& grid = search.grid();
    const Seeds seeds = search.field.seeds(search.frame().condition, search.workers);
    markSeeded(tiling, seeds.inside, grid);

    const int side = tiling.side, reach = int(std::ceil(std::min(search.field.reach(), 1e9) / side));
    Coverage coverage{tiling.columns, tiling.rows};
    const auto take = [&](int column, int row, int around) {
        coverage.add({column - around, row - around, column + around + 1, row + around + 1});
    };
    const TileClass* tile = tiling.classes.data();
    for (int row = 0; row < tiling.rows; ++row)
        for (int column = 0; column < tiling.columns; ++column, ++tile)
            if (*tile != TileClass::NoData && *tile != TileClass::Exterior)
                take(column, row, *tile == TileClass::ExteriorExpand || *tile == TileClass::BoundaryExpand ? reach : 0);
    for (const Cell seed : seeds.outside)
        take(int(std::floor(double(seed.column) / side)), int(std::floor(double(seed.row) / side)), reach);

    CellMask cells{grid};
    std::move(coverage).forEachRun([&](int row, int left, int right) {
        for (int y = row * side; y < std::min((row + 1) * side, grid.rows); ++y)
            setRun(cells.row(y), left * side, std::min(right * side, grid.columns));
    });
    search.interpolate(cells);
    search.trace.tiles = std::move(tiling);
}

} // namespace isofield
