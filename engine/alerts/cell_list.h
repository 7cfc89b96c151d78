#pragma once

#include "engine/core/grid.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace isofield {

/// Cells by their places in row order, ascending and each once.
using CellList = std::vector<std::uint32_t>;

[[nodiscard]] inline std::uint32_t indexOf(Cell cell, const Grid& grid) {
    return std::uint32_t(cell.row) * std::uint32_t(grid.columns) + std::uint32_t(cell.column);
}

[[nodiscard]] inline Cell cellOf(std::uint32_t index, const Grid& grid) {
    return {int(index % std::uint32_t(grid.columns)), int(index / std::uint32_t(grid.columns))};
}

inline void tidy(CellList& cells) {
    std::sort(cells.begin(), cells.end());
    cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
}

inline void unite(CellList& cells, const CellList& more) {
    CellList all;
    std::set_union(cells.begin(), cells.end(), more.begin(), more.end(), std::back_inserter(all));
    cells = std::move(all);
}

} // namespace isofield
