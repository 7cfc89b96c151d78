#pragma once

#include "engine/geo/grid.h"

#include <vector>

namespace isofield {

/// The union of many boxes on a lattice, at a cost that does not depend on their sizes.
class Coverage {
public:
    Coverage(int columns, int rows)
        : m_columns{columns}, m_rows{rows}, m_corners(std::size_t(columns + 1) * std::size_t(rows + 1)) {}

    /// Adds a box to the union, without any part that lies beyond the lattice.
    void add(CellBox box) {
        box = {std::max(box.left, 0), std::max(box.top, 0), std::min(box.right, m_columns),
               std::min(box.bottom, m_rows)};
        if (box.width() <= 0 || box.height() <= 0)
            return;
        ++row(box.top)[box.left];
        --row(box.top)[box.right];
        --row(box.bottom)[box.left];
        ++row(box.bottom)[box.right];
    }

    /// Calls `visit(row, left, right)` for each run of covered places, in row order. The call consumes the boxes.
    template <class Visit>
    void forEachRun(Visit visit) && {
        for (int y = 0; y < m_rows; ++y) {
            int *changes = row(y), *below = row(y + 1);
            for (int x = 0, depth = 0, left = 0; x <= m_columns; ++x) {
                if (changes[x] == 0)
                    continue;
                below[x] += changes[x];
                left = depth == 0 ? x : left;
                depth += changes[x];
                if (depth == 0)
                    visit(y, left, x);
            }
        }
    }

private:
    int* row(int y) { return m_corners.data() + std::ptrdiff_t(y) * (m_columns + 1); }

    int m_columns;
    int m_rows;
    std::vector<int> m_corners;
};

} // namespace isofield
