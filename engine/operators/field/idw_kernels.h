#pragma once

#include "engine/operators/field/reading_index.h"

namespace isofield {

/// What the ST-IDW kernels know of a window.
struct IdwJob {
    const ReadingIndex* index = nullptr;
    std::optional<int> neighbors;
    float power = 2;
    /// Evenly spaced quantiles of the samples' (c·dt)², rising. The quantiles only steer guesses, and so change no
    /// result.
    std::array<float, 16> typicalLag2{};
    /// Further lists of values for the samples, indexed by origin.
    std::vector<std::vector<float>> companions{};
};

/// Some samples, with what it takes to choose among them copied out of the index.
struct SampleList {
    Scratch<float> x;
    Scratch<float> y;
    Scratch<float> lag2;
    /// The samples' places in the index.
    Scratch<std::uint32_t> place;
    std::size_t size = 0;
};

/// One thread's scratch memory for the kernels.
struct alignas(64) IdwWorkspace {
    /// The shortlists for the patch, for a tile of 16 cells a side, and for a quarter of a tile.
    std::array<SampleList, 3> lists;
    std::vector<SampleRun> runs;
    std::vector<SampleRun> closeRuns;
    /// A block's picks with a companion's values.
    Samples companion;
    std::vector<std::uint32_t> everyPlace;
    Scratch<std::uint32_t> picks;
    Scratch<std::uint32_t> contenders;
    Scratch<std::int32_t> keys;
    Scratch<float> ranked;
    std::vector<std::pair<Reading, std::uint32_t>> tied;
};

/// For each block of a patch, a squared distance beyond which no reading counts for any of its cells; 0 if unknown.
using BlockReaches = std::array<float, std::size_t{blocksAcrossPatch} * blocksAcrossPatch>;

/// `GridSampler::evaluate` for ST-IDW, on the best instruction set that the processor has.
/// Patches after the first are for the companions. `reaches2`, if given, steers the search, and is set for the wanted
/// blocks. No other block is written, since `out` may hold blocks that were kept from an earlier window.
void evaluateIdw(const IdwJob& job, Cell corner, BlockSet wanted, std::span<PatchCells> out, IdwWorkspace& workspace,
                 BlockReaches* reaches2 = nullptr);

} // namespace isofield
