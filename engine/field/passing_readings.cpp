#include "engine/field/passing_readings.h"

#include "engine/core/coverage.h"

#include <numbers>
#include <utility>

namespace isofield {
namespace {

/// The first of the values from `at` up to `end` that passes, or `end`. Most do not, so it tests them by the handful.
std::uint32_t firstPassing(const float* values, std::uint32_t at, std::uint32_t end, float floor, float ceiling) {
    constexpr std::uint32_t handful = 32;
    const auto passes = [&](std::size_t i) { return int(values[i] > floor) & int(values[i] < ceiling); };
    if (at < end && passes(at))
        return at;
    for (; at + handful <= end; at += handful) {
        int any = 0;
#pragma GCC unroll 1
        for (std::size_t i = at; i < std::size_t{at} + handful; ++i)
            any |= passes(i);
        if (any)
            break;
    }
    while (at < end && !passes(at))
        ++at;
    return at;
}

/// The runs of blocks that hold a passing reading, counted from the grid's corner. A reading beyond the margin is in
/// its outermost block, and so seems nearer than it is.
std::vector<CellBox> blocksHolding(const ReadingIndex& index, const Condition& condition) {
    constexpr int wide = blockSide / Buckets::width;
    const Buckets& buckets = index.buckets();
    const int margin = buckets.margin / blockSide;
    std::vector<CellBox> runs;
    for (int row = 0; row < buckets.rows; ++row) {
        const SampleRun all = index.run(row);
        for (std::uint32_t at = all.begin; (at = firstPassing(index.samples().value.data(), at, all.end,
                                                              condition.floor(), condition.ceiling())) < all.end;) {
            const int block = buckets.columnAt(index.samples().x[at]) / wide;
            const CellBox box{block - margin, row - margin, block - margin + 1, row - margin + 1};
            if (!runs.empty() && runs.back().top == box.top && runs.back().right == box.left)
                runs.back().right = box.right;
            else
                runs.push_back(box);
            at = index.run(row, 0, std::min(block * wide + wide, buckets.columns) - 1).end;
        }
    }
    return runs;
}

/// Clears the blocks that are farther than `reach` cells from all the runs.
void keepNear(const std::vector<CellBox>& runs, double reach, const Grid& grid, std::vector<BlockSet>& blocks) {
    // A disc is covered by a few boxes, each as wide as the disc is where the next lower one ends.
    constexpr int boxes = 4;
    reach = std::min(reach, 4.0 * Grid::longestSide);
    const int tallest = int(reach / blockSide) + 1;
    Coverage coverage{(grid.columns + blockSide - 1) / blockSide, (grid.rows + blockSide - 1) / blockSide};
    for (int box = 1, covered = 0; box <= boxes; ++box) {
        const int up = int(std::ceil(tallest * std::sin(box * std::numbers::pi / 2 / boxes) - 1e-9));
        if (up == covered)
            continue;
        const double gap = std::exchange(covered, up) * blockSide;
        const int across = int(std::sqrt(std::max(0.0, reach * reach - gap * gap)) / blockSide) + 1;
        for (const CellBox& run : runs)
            coverage.add({run.left - across, run.top - up, run.right + across, run.bottom + up});
    }

    const Patches patches{grid};
    std::vector<BlockSet> near(blocks.size());
    std::move(coverage).forEachRun([&](int row, int left, int right) {
        const int y = row * blockSide;
        for (int x = left * blockSide; x < right * blockSide; x += patchSide - x % patchSide)
            near[patches.holding({x, y})] |=
                blocksOf({x % patchSide, y % patchSide, std::min(patchSide, right * blockSide - x + x % patchSide),
                          y % patchSide + 1});
    });
    std::transform(blocks.begin(), blocks.end(), near.begin(), blocks.begin(), std::bit_and{});
}

} // namespace

Seeds findSeeds(const ReadingIndex& index, const Grid& grid, const Condition& condition, const Workers& workers) {
    const Buckets& buckets = index.buckets();
    const Samples& samples = index.samples();
    Seeds seeds{CellMask{grid}, {}};
    std::vector<std::vector<Cell>> outside(std::size_t(buckets.bands));
    workers.parallelFor(outside.size(), [&](std::size_t band, unsigned) {
        const int firstRow = int(band) * Buckets::rowsPerBand;
        const std::uint32_t end = index.run(firstRow + Buckets::rowsPerBand - 1).end;
        const float floor = condition.floor(), ceiling = condition.ceiling();
        // It rounds as the buckets do, so that no two bands write one row.
        const auto cellAt = [&](float offset) {
            return int(std::clamp(offset, -1e9F, 1e9F) - float(offset < 0)) - buckets.margin;
        };
        for (std::uint32_t at = index.run(firstRow).begin;
             (at = firstPassing(samples.value.data(), at, end, floor, ceiling)) < end; ++at) {
            const Cell cell{cellAt(samples.x[at] - buckets.left), cellAt(samples.y[at] - buckets.top)};
            if (cell.column >= 0 && cell.row >= 0 && cell.column < grid.columns && cell.row < grid.rows)
                seeds.inside.set(cell);
            else
                outside[band].push_back(cell);
        }
    });
    for (const std::vector<Cell>& cells : outside)
        seeds.outside.insert(seeds.outside.end(), cells.begin(), cells.end());
    return seeds;
}

std::vector<BlockSet> boundByValues(const ReadingIndex& index, const Grid& grid, const Condition& condition) {
    std::vector<BlockSet> blocks(Patches{grid}.count(), ~BlockSet{0});
    // The centre of a cell lies half a cell inside its block, so this also takes in the cells beside those in reach.
    const double reach = index.plane().radius * 1.00001 + 0.75;
    for (const Condition& side : {Condition{.above = condition.above}, Condition{.below = condition.below}})
        if (side.isSet())
            keepNear(blocksHolding(index, side), reach, grid, blocks);
    return blocks;
}

} // namespace isofield
