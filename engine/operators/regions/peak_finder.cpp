#include "engine/operators/regions/peak_finder.h"

namespace isofield {

void PeakFinder::add(const Raster& field, const CellRun& run) {
    const float* cells = field.row(run.row);
    int reaches = 0; // this loop vectorises, and spares most runs the next
    for (int column = run.left; column < run.right; ++column)
        reaches |= int(m_sign * cells[column] >= m_extreme);
    for (int column = run.left; reaches != 0 && column < run.right; ++column) {
        const float value = m_sign * cells[column];
        if (value < m_extreme)
            continue;
        if (value > m_extreme)
            m_plateau.clear();
        m_extreme = value;
        if (m_plateau.empty() || m_plateau.back().row != run.row || m_plateau.back().right != column)
            m_plateau.push_back({run.row, column, column});
        ++m_plateau.back().right;
    }
}

Cell PeakFinder::cell() const {
    Point sum;
    double count = 0;
    for (const CellRun& run : m_plateau) {
        const double width = run.right - run.left;
        sum = {sum.x + width * (run.left + run.right - 1) / 2, sum.y + width * run.row};
        count += width;
    }
    const Point mean{sum.x / count, sum.y / count};
    Cell best;
    double least = HUGE_VAL;
    for (const CellRun& run : m_plateau) {
        const Cell cell{std::clamp(int(std::ceil(mean.x - 0.5)), run.left, run.right - 1), run.row};
        if (const double away = std::hypot(cell.column - mean.x, cell.row - mean.y); away < least) {
            least = away;
            best = cell;
        }
    }
    return best;
}

} // namespace isofield
