#include "ui/models/level_lines.h"

#include <algorithm>
#include <cmath>

namespace isofield {

LevelLines levelLinesOf(const Raster& field, const std::vector<Level>& levels) {
    const Grid& grid = field.grid();
    std::vector<std::vector<std::array<float, 4>>> each(levels.size());
    const auto between = [&](int a, int b, Cell from, Cell to) {
        for (int rank = std::min(a, b); rank >= 0 && rank < std::max(a, b); ++rank)
            each[std::size_t(rank)].insert(each[std::size_t(rank)].end(), {{float(from.column), float(from.row), 0, 0},
                                                                           {float(to.column), float(to.row), 0, 0}});
    };
    // How many levels each cell of a row is above, or -1 for no data.
    std::vector<int> north(std::size_t(grid.columns), -1);
    for (int row = 0; row < grid.rows; ++row)
        for (int column = 0, west = -1; column < grid.columns; ++column) {
            const float value = field.at({column, row});
            const int own =
                std::isnan(value) ? -1 : int(std::count_if(levels.begin(), levels.end(), [&](const Level& level) {
                    return value > level.value;
                }));
            between(own, north[std::size_t(column)], {column, row}, {column + 1, row});
            between(own, west, {column, row}, {column, row + 1});
            north[std::size_t(column)] = west = own;
        }
    LevelLines lines;
    for (const auto& edges : each) {
        lines.edges.insert(lines.edges.end(), edges.begin(), edges.end());
        lines.ends.push_back(lines.edges.size());
    }
    return lines;
}

} // namespace isofield
