#pragma once

#include "engine/operators/predicate/search.h"

#include <atomic>

namespace isofield {

/// The region growing that `bfs` and `scanline` share: threads take seeds, and exactly one thread visits each cell.
///
///  A thread that visits a cell that passes must visit its four neighbours. The cells then do not depend on who came
/// first.
class RegionGrowth {
public:
    explicit RegionGrowth(Search& search);

    /// Calls `grow(seed, worker)` for each seed, then puts the visited cells into the frame.
    void run(const std::function<void(Cell, unsigned)>& grow);

    /// Marks a cell as visited. Returns true if it is on the grid, was not visited before, and passes.
    bool visit(Cell cell, unsigned worker) {
        if (cell.column < 0 || cell.row < 0 || cell.column >= m_cells.right || cell.row >= m_cells.bottom)
            return false;
        const std::atomic_ref word{m_visited.row(cell.row)[std::size_t(cell.column) / CellMask::wordBits]};
        const CellMask::Word bit = CellMask::Word{1} << (unsigned(cell.column) % CellMask::wordBits);
        if ((word.load(std::memory_order_relaxed) & bit) || (word.fetch_or(bit, std::memory_order_relaxed) & bit))
            return false;
        if (m_order)
            m_order->push_back(cell);
        std::atomic<State>& state =
            m_squares[std::size_t(cell.row) / squareSide * m_squaresAcross + std::size_t(cell.column) / squareSide];
        if (state.load(std::memory_order_acquire) != State::Done)
            compute(cell, state, worker);
        const float value = m_values.at(cell);
        return value > m_floor && value < m_ceiling;
    }

private:
    /// The kernels cannot go cell by cell, so the first visit to a square of this side computes all of it.
    static constexpr int squareSide = 2 * blockSide;
    enum class State : int { Untouched, Busy, Done };

    void compute(Cell cell, std::atomic<State>& state, unsigned worker);

    Search& m_search;
    CellBox m_cells;
    float m_floor;
    float m_ceiling;
    CellMask m_visited;
    Raster m_values;
    std::size_t m_squaresAcross;
    std::vector<std::atomic<State>> m_squares;
    std::vector<Cell>* m_order;
};

} // namespace isofield
