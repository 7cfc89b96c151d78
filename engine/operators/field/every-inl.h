// ST-IDW of one block from every candidate, read straight from the index.
#if defined(ISOFIELD_EVERY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ISOFIELD_EVERY_INL
#undef ISOFIELD_EVERY_INL
#else
#define ISOFIELD_EVERY_INL
#endif

#include "engine/operators/field/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace isofield::HWY_NAMESPACE {

/// For each row of buckets, the run that a disc of `reach` round any cell of the block may touch.
HWY_INLINE void findRuns(const ReadingIndex& index, const Span& block, float reach, std::vector<SampleRun>& runs) {
    const Buckets& buckets = index.buckets();
    reach = generous(reach);
    const int own = buckets.rowAt(block.top);
    runs.clear();
    for (int row = buckets.rowAt(block.top - reach); row <= buckets.rowAt(block.bottom + reach); ++row) {
        const auto gap = float(std::max(std::abs(row - own) - 1, 0) * Buckets::height);
        const float chord = generous(std::sqrt(std::max(reach * reach - gap * gap, 0.0F)));
        const SampleRun run =
            index.run(row, buckets.columnAt(block.left - chord), buckets.columnAt(block.right + chord));
        if (run.size() > 0)
            runs.push_back(run);
    }
}

HWY_INLINE Floats nearest2Among(const Samples& samples, const std::vector<SampleRun>& runs, Floats columns, Floats rows,
                                float radius2) {
    Floats nearest2 = all(infinity);
    for (const SampleRun run : runs)
        for (std::size_t i = run.begin; i < run.end; ++i) {
            const Floats apart2 = spatial2(columns, rows, samples.x[i], samples.y[i]);
            nearest2 =
                Min(nearest2, IfThenElse(Le(apart2, all(radius2)), Add(apart2, all(samples.lag2[i])), all(infinity)));
        }
    return nearest2;
}

/// How the samples weigh at one vector of cells. `Plain` is for the usual power of 2 where no sample lies on a cell's
/// centre, and spares two tests for each sample.
template <bool Plain>
struct CandidateWeights {
    const Samples& samples;
    Floats columns, rows, nearest2;
    float radius2, power;

    [[nodiscard]] HWY_INLINE Floats of(std::size_t i) const {
        const Floats apart2 = spatial2(columns, rows, samples.x[i], samples.y[i]),
                     distance2 = Add(apart2, all(samples.lag2[i]));
        return IfThenElseZero(Le(apart2, all(radius2)),
                              Plain ? Div(nearest2, distance2) : weightOf(distance2, nearest2, power));
    }

    /// Widens the range to the values that have a weight.
    HWY_INLINE void widen(const std::vector<SampleRun>& runs, Floats& lowest, Floats& highest) const {
        for (const SampleRun run : runs)
            for (std::size_t i = run.begin; i < run.end; ++i) {
                const Flags counts = Gt(of(i), Zero(floats));
                lowest = Min(lowest, IfThenElse(counts, all(samples.value[i]), all(infinity)));
                highest = Max(highest, IfThenElse(counts, all(samples.value[i]), all(-infinity)));
            }
    }

    /// `close` has some of the samples of `runs`. A mean within their range is within that of all, which is then
    /// spared.
    [[nodiscard]] HWY_INLINE Floats estimate(const std::vector<SampleRun>& runs,
                                             const std::vector<SampleRun>& close) const {
        constexpr std::size_t longestSum = 256; // short sums, then a sum of those, keep rounding errors small
        Floats sum = Zero(floats), weights = Zero(floats), lowest = all(infinity), highest = all(-infinity);
        for (const SampleRun run : runs)
            for (std::size_t begin = run.begin; begin < run.end; begin += longestSum) {
                Floats partSum = Zero(floats), partWeights = Zero(floats);
                for (std::size_t i = begin; i < std::min<std::size_t>(begin + longestSum, run.end); ++i) {
                    const Floats weight = of(i);
                    partSum = Add(partSum, Mul(weight, all(samples.value[i])));
                    partWeights = Add(partWeights, weight);
                }
                sum = Add(sum, partSum);
                weights = Add(weights, partWeights);
            }
        widen(close, lowest, highest);
        if (const Floats mean = Div(sum, weights); !AllTrue(floats, And(Ge(mean, lowest), Le(mean, highest))))
            widen(runs, lowest, highest);
        return estimateOf(sum, weights, lowest, highest);
    }
};

HWY_NOINLINE inline void estimateFromEvery(const IdwJob& job, const Span& block, BlockCells& out,
                                           IdwWorkspace& workspace) {
    const ReadingIndex& index = *job.index;
    const Samples& samples = index.samples();
    const SamplePlane& plane = index.plane();
    std::vector<SampleRun>&runs = workspace.runs, &close = workspace.closeRuns;
    // Where readings are dense, a search close by finds the nearest.
    constexpr float closeBy = 3;
    findRuns(index, block, std::min(closeBy, plane.radius), close);
    findRuns(index, block, plane.radius, runs);
    for (std::size_t cell = 0; cell < blockCells; cell += Lanes(floats)) {
        const Floats columns = laneColumns(block, cell), rows = laneRows(block, cell);
        Floats nearest2 = nearest2Among(samples, close, columns, rows, plane.radius2);
        if (!AllTrue(floats, Le(nearest2, all(closeBy * closeBy))))
            nearest2 = nearest2Among(samples, runs, columns, rows, plane.radius2);

        const bool isPlain =
            job.power == 2 && AllTrue(floats, And(Gt(nearest2, Zero(floats)), Lt(nearest2, all(infinity))));
        StoreU(isPlain
                   ? CandidateWeights<true>{samples, columns, rows, nearest2, plane.radius2, 2}.estimate(runs, close)
                   : CandidateWeights<false>{samples, columns, rows, nearest2, plane.radius2, job.power}.estimate(
                         runs, close),
               floats, &out[cell]);
    }
}

} // namespace isofield::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
