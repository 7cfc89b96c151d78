#pragma once

#include "engine/base/thread_pool.h"
#include "engine/geo/raster.h"

namespace isofield {

/// Some rows of a raster, addressed by the cells of its whole grid. They may lie in a ring.
struct CellRows {
    float* cells = nullptr;
    /// The cell at `cells`.
    Cell first{};
    std::ptrdiff_t stride = 0;
    /// One less than the ring's rows, which are a power of two; all bits where there is no ring.
    int mask = -1;

    [[nodiscard]] float* at(int column, int row) const {
        return cells + ((row - first.row) & mask) * stride + (column - first.column);
    }
};

/// A raster operator that works row by row, on one box of its grid. A cell's value never depends on that box.
class Stage {
public:
    virtual ~Stage() = default;

    [[nodiscard]] const CellBox& box() const { return m_box; }
    /// For each input, the cells that are needed to make the box.
    [[nodiscard]] const std::vector<CellBox>& needs() const { return m_needs; }

    struct RowSpan {
        /// The first input row that this output row, or any later one, needs.
        int first = 0;
        /// One past the last input row that this output row, or any earlier one, needs.
        int end = 0;
    };
    [[nodiscard]] virtual RowSpan rowsFor(std::size_t input, int row) const = 0;
    /// Writes the rows from `top` up to but without `bottom`.
    virtual void make(int top, int bottom, std::span<const CellRows> inputs, const CellRows& out,
                      const Workers& workers) const = 0;

protected:
    explicit Stage(const CellBox& box) : m_box{box} {}

    CellBox m_box;
    std::vector<CellBox> m_needs;
};

/// Calls `work(row)` for each row, on several threads if rows of this many cells are worth it.
template <class Work>
void forEachRow(int top, int bottom, std::size_t cellsInRow, const Workers& workers, const Work& work) {
    const int share = int(std::max<std::size_t>(1, 32'768 / std::max<std::size_t>(cellsInRow, 1)));
    workers.parallelFor(std::size_t((bottom - top + share - 1) / share), [&](std::size_t part, unsigned) {
        const int first = top + int(part) * share;
        for (int row = first; row < std::min(first + share, bottom); ++row)
            work(row);
    });
}

} // namespace isofield
