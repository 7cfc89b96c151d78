#include "engine/operators/regions/labelling.h"

namespace isofield {
namespace {

void appendRuns(std::span<const CellMask::Word> words, int row, int columns, std::vector<CellRun>& runs) {
    CellMask::Word inRun = 0;
    for (std::size_t i = 0; i < words.size(); ++i)
        for (CellMask::Word changes = words[i] ^ (words[i] << 1 | inRun); changes; changes &= changes - 1) {
            const int column = int(i) * CellMask::wordBits + std::countr_zero(changes);
            if (inRun)
                runs.back().right = column;
            else
                runs.push_back({row, column, columns, runs.size()});
            inRun ^= 1;
        }
}

/// While runs are being joined, `region` names an earlier run of the same region, or the run itself.
std::size_t firstRunOf(std::vector<CellRun>& runs, std::size_t run) {
    while (runs[run].region != run)
        run = runs[run].region = runs[runs[run].region].region;
    return run;
}

void joinRuns(std::vector<CellRun>& runs, std::size_t one, std::size_t other) {
    const std::size_t a = firstRunOf(runs, one), b = firstRunOf(runs, other);
    runs[std::max(a, b)].region = std::min(a, b);
}

} // namespace

std::vector<CellRun>::const_iterator firstRunFrom(const std::vector<CellRun>& runs, Cell cell) {
    return std::partition_point(runs.begin(), runs.end(), [cell](const CellRun& run) {
        return run.row != cell.row ? run.row < cell.row : run.right <= cell.column;
    });
}

const CellRun* runHolding(const std::vector<CellRun>& runs, Cell cell) {
    const auto run = firstRunFrom(runs, cell);
    return run != runs.end() && run->row == cell.row && run->left <= cell.column ? &*run : nullptr;
}

RegionLookup::RegionLookup(const CellMask& mask, const Labelling& labelling)
    : m_mask{mask}, m_runs{labelling.runs}, m_words(mask.words().size()) {
    for (const CellRun& run : m_runs)
        m_words[std::size_t(&mask.row(run.row)[std::size_t(run.left / CellMask::wordBits)] - mask.words().data())]
            .second |= CellMask::Word{1} << (run.left % CellMask::wordBits);
    std::uint32_t count = 0;
    for (auto& [before, starts] : m_words) {
        before = count;
        count += starts ? std::uint32_t(std::popcount(starts)) : 0;
    }
}

Labelling labelRegions(const CellMask& mask, const Grid& grid) {
    Labelling labelling;
    std::vector<CellRun>& runs = labelling.runs;
    std::size_t above = 0;
    for (int row = 0; row < grid.rows; ++row) {
        const std::size_t rowStart = runs.size();
        appendRuns(mask.row(row), row, grid.columns, runs);
        for (std::size_t here = rowStart; above < rowStart && here < runs.size();) {
            if (runs[above].left < runs[here].right && runs[here].left < runs[above].right)
                joinRuns(runs, above, here);
            ++(runs[above].right < runs[here].right ? above : here);
        }
        if (runs.size() > rowStart && runs[rowStart].left == 0 && runs.back().right == grid.columns && grid.wraps())
            joinRuns(runs, rowStart, runs.size() - 1);
        above = rowStart;
    }
    for (std::size_t run = 0; run < runs.size(); ++run)
        runs[run].region = runs[run].region == run ? labelling.regions++ : runs[runs[run].region].region;
    return labelling;
}

} // namespace isofield
