#include "engine/operators/predicate/region_growth.h"

namespace isofield {

RegionGrowth::RegionGrowth(Search& search)
    : m_search{search}, m_cells{search.grid().cells()}, m_floor{search.frame().condition.floor()},
      m_ceiling{search.frame().condition.ceiling()}, m_visited{search.grid()}, m_values{search.grid()},
      m_squaresAcross{std::size_t(m_cells.right / squareSide + 1)},
      m_squares(m_squaresAcross * std::size_t(m_cells.bottom / squareSide + 1)),
      m_order{search.needs.order ? &search.trace.order : nullptr} {}

void RegionGrowth::run(const std::function<void(Cell, unsigned)>& grow) {
    const CellMask seeds = m_search.field.seeds(m_search.frame().condition, m_search.workers).inside;
    // Threads start far apart, so that they seldom meet.
    const int bands = m_order ? 1 : int(m_search.workers.threads()) * 4, threads = (bands + 3) / 4;
    m_search.workers.parallelFor(std::size_t(bands), [&](std::size_t task, unsigned worker) {
        const int band = int(task) % threads * 4 + int(task) / threads;
        for (int row = m_cells.bottom * band / bands; row < m_cells.bottom * (band + 1) / bands; ++row)
            seeds.forEachIn(row, [&](Cell seed) { grow(seed, worker); });
    });
    m_search.keep(m_visited, m_values);
}

void RegionGrowth::compute(Cell cell, std::atomic<State>& state, unsigned worker) {
    m_search.workers.throwIfStopped();
    if (State untouched = State::Untouched; !state.compare_exchange_strong(untouched, State::Busy)) {
        state.wait(State::Busy);
        return;
    }
    const auto release = [&] {
        state = State::Done;
        state.notify_all();
    };
    const CellBox square =
        m_cells.square(cell.column / squareSide * squareSide, cell.row / squareSide * squareSide, squareSide);
    const Cell within{square.left % patchSide, square.top % patchSide};
    PatchCells cells;
    try {
        m_search.field.evaluate(
            {square.left - within.column, square.top - within.row},
            blocksOf({within.column, within.row, within.column + square.width(), within.row + square.height()}), cells,
            worker);
    } catch (...) {
        release(); // the search is lost, but no thread may be left waiting
        throw;
    }
    for (int row = 0; row < square.height(); ++row)
        std::copy_n(cells.row(within.row + row) + within.column, square.width(),
                    m_values.row(square.top + row) + square.left);
    release();
}

} // namespace isofield
