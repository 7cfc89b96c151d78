#pragma once

#include "engine/geo/raster.h"

#include <vector>

namespace isofield {

/// Set cells side by side in one row, from `left` up to but without `right`.
struct CellRun {
    int row = 0;
    int left = 0;
    int right = 0;
    std::size_t region = 0;
};

/// The 4-connected regions of a mask, numbered from 0 by their first cell in row order. On a grid that goes round the
/// globe, they join across its seam.
struct Labelling {
    /// In row order.
    std::vector<CellRun> runs;
    std::size_t regions = 0;
};

[[nodiscard]] Labelling labelRegions(const CellMask& mask, const Grid& grid);

/// Finds the region of a cell in constant time, by counting the runs that start before it.
class RegionLookup {
public:
    static constexpr std::uint32_t none = ~0U;

    /// `labelling` is of `mask`, and both must outlive the lookup.
    RegionLookup(const CellMask& mask, const Labelling& labelling);

    /// `none` for a cell that is not set.
    [[nodiscard]] std::uint32_t at(Cell cell) const {
        const CellMask::Word* word = &m_mask.row(cell.row)[std::size_t(cell.column / CellMask::wordBits)];
        const CellMask::Word bit = CellMask::Word{1} << (cell.column % CellMask::wordBits);
        const auto [before, starts] = m_words[std::size_t(word - m_mask.words().data())];
        return *word & bit
                   ? std::uint32_t(m_runs[before + std::uint32_t(std::popcount(starts & (2 * bit - 1))) - 1].region)
                   : none;
    }

private:
    const CellMask& m_mask;
    const std::vector<CellRun>& m_runs;
    /// For each word of the mask, how many runs start before it, and a bit for each that starts in it.
    std::vector<std::pair<std::uint32_t, CellMask::Word>> m_words;
};

[[nodiscard]] inline bool isBefore(const CellRun& a, const CellRun& b) {
    return a.row != b.row ? a.row < b.row : a.left < b.left;
}

// These functions take runs in row order that do not overlap.

/// The first that holds the cell or comes after it.
[[nodiscard]] std::vector<CellRun>::const_iterator firstRunFrom(const std::vector<CellRun>& runs, Cell cell);
/// Null if none does.
[[nodiscard]] const CellRun* runHolding(const std::vector<CellRun>& runs, Cell cell);

} // namespace isofield
