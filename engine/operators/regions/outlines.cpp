#include "engine/operators/regions/outlines.h"

#include <algorithm>
#include <array>

namespace isofield {
namespace {

/// Each turn to the left is one more.
enum Heading { South, East, North, West };
constexpr std::array<Cell, 4> steps{{{0, 1}, {1, 0}, {0, -1}, {-1, 0}}};
/// From a corner, the cell to the left of the edge that leaves it. That to the right is the left one of a right turn.
constexpr std::array<Cell, 4> leftCells{{{0, 0}, {0, -1}, {-1, -1}, {-1, 0}}};

Heading turned(Heading heading, int lefts) {
    return Heading((heading + lefts + 4) % 4);
}

class Tracer {
public:
    Tracer(const Labelling& labelling, const Raster& field)
        : m_field{field}, m_runs{labelling.runs}, m_rowStarts(std::size_t(field.grid().rows) + 1),
          m_traced(labelling.runs.size()) {
        for (const CellRun& run : m_runs)
            ++m_rowStarts[std::size_t(run.row) + 1];
        for (std::size_t row = 1; row < m_rowStarts.size(); ++row)
            m_rowStarts[row] += m_rowStarts[row - 1];
    }

    /// Every ring runs down the western edge of some run, and a region's outer ring does so at its first.
    [[nodiscard]] bool startsRing(std::size_t run) const { return !m_traced[run]; }

    [[nodiscard]] Ring trace(const CellRun& first) {
        const Cell start{first.left, first.row};
        Ring ring;
        Cell at = start;
        Heading heading = South;
        for (bool turning = true;;) {
            if (heading == South)
                m_traced[runAt(at)] = true;
            const bool open = endsObservation(beside(at, turned(heading, -1)));
            if (turning || open != ring.back().open)
                ring.push_back({at.column, at.row, open});
            at = {at.column + steps[heading].column, at.row + steps[heading].row};

            // Where two cells of the region meet at a corner alone, turning right crosses between them. The two
            // outsides that meet there then get a ring each, and no ring touches itself.
            const Heading before = heading;
            if (belongs(beside(at, turned(heading, -1)), first.region))
                heading = turned(heading, -1);
            else if (!belongs(beside(at, heading), first.region))
                heading = turned(heading, 1);
            turning = heading != before;
            if (at == start && heading == South)
                return ring;
        }
    }

private:
    static constexpr std::size_t noRun = ~std::size_t{0};

    static Cell beside(Cell corner, Heading heading) {
        return {corner.column + leftCells[heading].column, corner.row + leftCells[heading].row};
    }

    [[nodiscard]] bool onGrid(Cell cell) const {
        return cell.column >= 0 && cell.row >= 0 && cell.column < m_field.grid().columns &&
               cell.row < m_field.grid().rows;
    }

    [[nodiscard]] std::size_t runAt(Cell cell) const {
        if (!onGrid(cell))
            return noRun;
        const CellRun* end = m_runs.data() + m_rowStarts[std::size_t(cell.row) + 1];
        const CellRun* run = std::partition_point(m_runs.data() + m_rowStarts[std::size_t(cell.row)], end,
                                                  [&](const CellRun& other) { return other.right <= cell.column; });
        return run != end && run->left <= cell.column ? std::size_t(run - m_runs.data()) : noRun;
    }

    [[nodiscard]] bool belongs(Cell cell, std::size_t region) const {
        const std::size_t run = runAt(cell);
        return run != noRun && m_runs[run].region == region;
    }

    [[nodiscard]] bool endsObservation(Cell cell) const {
        if (const Grid& grid = m_field.grid(); !onGrid(cell) && grid.wraps())
            cell.column = (cell.column + grid.columns) % grid.columns;
        return !onGrid(cell) || isNoData(m_field.at(cell));
    }

    const Raster& m_field;
    const std::vector<CellRun>& m_runs;
    std::vector<std::size_t> m_rowStarts;
    std::vector<bool> m_traced;
};

} // namespace

void traceOutlines(const Labelling& labelling, const Raster& field, std::span<Region> regions) {
    Tracer tracer{labelling, field};
    for (std::size_t run = 0; run < labelling.runs.size(); ++run)
        if (tracer.startsRing(run))
            regions[labelling.runs[run].region].outline.push_back(tracer.trace(labelling.runs[run]));
}

} // namespace isofield
