#include "engine/operators/field/grid_sampler.h"
#include "engine/operators/field/idw_kernels.h"
#include "engine/operators/field/interpolator.h"
#include "engine/operators/field/kept_blocks.h"
#include "engine/operators/field/latest_readings.h"
#include "engine/operators/field/passing_readings.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

class StIdw : public GridSampler {
public:
    StIdw(const Grid& grid, const IdwMethod& method)
        : m_grid{grid}, m_method{method}, m_index{grid, method},
          m_job{&m_index, method.neighbors, float(method.power)} {}

    [[nodiscard]] const Grid& grid() const override { return m_grid; }

    void prepare(const Window& window, const Workers& workers) override {
        m_workspaces.resize(workers.threads());
        const Sequence* const previous = std::exchange(m_followed, nullptr);
        Sequence& sequence = m_sequences[window.preview];
        const bool isFollowed = follow(sequence, window);
        const LatestReadings::Changes& changes = sequence.latest.changes();
        if (isFollowed && previous == &sequence && changes.areKnown && !changes.movesRows &&
            m_method.metresPerSecond == 0 && m_method.neighbors) {
            m_index.revalue(sequence.latest.window(), changes.rows);
        } else {
            m_index.build(isFollowed ? sequence.latest.window() : window, workers);
            sampleLags();
        }
        m_offGrid = isFollowed && m_index.offGrid() > 0 ? m_index.offGridIn(window) : m_index.offGrid();
        m_followed = isFollowed ? &sequence : nullptr;
    }

    [[nodiscard]] std::size_t offGrid() const override { return m_offGrid; }
    [[nodiscard]] const Window* thinned() const override { return m_followed ? &m_followed->latest.window() : nullptr; }
    [[nodiscard]] bool keepsBlocks() const override { return m_followed && m_followed->blocks; }

    [[nodiscard]] std::vector<Reading> readingsThatPass(const Condition& condition,
                                                        const Workers& workers) const override {
        return m_index.readingsBetween(condition.floor(), condition.ceiling(), workers);
    }

    [[nodiscard]] std::vector<Reading> readings() const override {
        std::vector<Reading> found;
        for (int row = 0; row < m_index.buckets().rows; ++row)
            for (std::uint32_t i = m_index.run(row).begin; i < m_index.run(row).end; ++i)
                found.push_back(m_index.reading(m_index.samples().origin[i]));
        return found;
    }

    [[nodiscard]] Seeds seeds(const Condition& condition, const Workers& workers) const override {
        return findSeeds(m_index, m_grid, condition, workers);
    }

    [[nodiscard]] double reach() const override { return m_index.plane().radius; }

    [[nodiscard]] std::vector<BlockSet> blocksThatMayPass(const Condition& condition) const override {
        return boundByValues(m_index, m_grid, m_job.neighbors, condition);
    }

    void evaluate(Cell corner, BlockSet wanted, PatchCells& out, unsigned worker) const override {
        evaluateIdw(m_job, corner, wanted, {&out, 1}, m_workspaces[worker]);
    }

    BlockSet evaluateReusing(Cell corner, BlockSet wanted, PatchCells& out, unsigned worker) const override {
        return keepsBlocks() ? m_followed->blocks->evaluate(m_job, corner, wanted, out, m_workspaces[worker])
                             : GridSampler::evaluateReusing(corner, wanted, out, worker);
    }

    /// With every candidate there is no search, and the order of a sum depends on the values.
    bool attach(const std::vector<std::span<const float>>& others) override {
        m_job.companions.clear();
        if (!m_job.neighbors || m_followed || m_index.dependsOnValues())
            return false;
        for (const std::span<const float> values : others)
            m_job.companions.push_back(m_index.byOrigin(values));
        return true;
    }

    void evaluateAll(Cell corner, BlockSet wanted, std::span<PatchCells> out, unsigned worker) const override {
        evaluateIdw(m_job, corner, wanted, out, m_workspaces[worker]);
    }

protected:
    [[nodiscard]] const ReadingIndex& index() const { return m_index; }
    [[nodiscard]] const IdwMethod& method() const { return m_method; }

private:
    /// What is kept from one window to the next.
    struct Sequence {
        LatestReadings latest;
        /// Set while the distances of unchanged readings stay the same.
        std::optional<KeptBlocks> blocks;
        Time centre{};
    };

    /// Brings a sequence up to a window. Returns false if that would spare no work.
    bool follow(Sequence& sequence, const Window& window) const {
        constexpr std::size_t windowsToRest = 64, blocksNearReading = 8;
        const Time centre = m_method.centre.within(window.start, window.end);
        const bool keepsDistances = std::exchange(sequence.centre, centre) == centre || m_method.metresPerSecond == 0;
        if (m_method.repeats == Repeats::All || centre < window.end)
            sequence.latest.rest(0);
        if (m_method.repeats == Repeats::All || centre < window.end || !sequence.latest.follow(window)) {
            sequence.blocks.reset();
            return false;
        }
        const LatestReadings::Changes& changes = sequence.latest.changes();
        const bool sparesBlocks =
            keepsDistances && changes.places.size() * blocksNearReading * blockCells <= m_grid.cellCount();
        if (!sparesBlocks)
            sequence.blocks.reset();
        else if (!sequence.blocks || !changes.areKnown)
            sequence.blocks.emplace(m_grid);
        else
            sequence.blocks->forgetNear(changes.places, m_index.plane());
        // The first preview of a window has a new centre, and the next ones have not.
        if (sparesBlocks || 2 * sequence.latest.window().size() <= window.size() || (window.preview && !keepsDistances))
            return true;
        sequence.latest.rest(windowsToRest);
        return false;
    }

    void sampleLags() {
        std::vector<float> lags;
        const int rows = m_index.buckets().rows;
        for (int row = 0; row < rows; row += rows / 32 + 1) {
            const SampleRun run = m_index.run(row);
            lags.insert(lags.end(), &m_index.samples().lag2[run.begin + run.size() / 2],
                        &m_index.samples().lag2[std::min(run.begin + run.size() / 2 + 16, run.end)]);
        }
        std::sort(lags.begin(), lags.end());
        const std::size_t count = m_job.typicalLag2.size();
        for (std::size_t i = 0; i < count; ++i)
            m_job.typicalLag2[i] = lags.empty() ? 0 : lags[(2 * i + 1) * lags.size() / (2 * count)];
    }

    Grid m_grid;
    IdwMethod m_method;
    ReadingIndex m_index;
    std::size_t m_offGrid = 0;
    /// For whole windows and for previews, which take turns.
    std::array<Sequence, 2> m_sequences;
    /// The sequence whose latest readings are indexed; null if the whole window is.
    Sequence* m_followed = nullptr;
    IdwJob m_job;
    mutable std::vector<IdwWorkspace> m_workspaces;
};

/// A sampler that uses ST-IDW's index, but any interpolator's weights in place of the kernels.
class WeightedSampler final : public StIdw {
public:
    WeightedSampler(const Grid& grid, const IdwMethod& method, const WeightingInterpolator& interpolator)
        : StIdw{grid, method}, m_interpolator{interpolator} {}

    void evaluate(Cell corner, BlockSet wanted, PatchCells& out, unsigned) const override {
        for (int row = 0; row < patchSide; ++row)
            for (int column = 0; column < patchSide; ++column)
                if (wanted & blocksOf({column, row, column + 1, row + 1}))
                    out.row(row)[column] = estimateAt({corner.column + column, corner.row + row});
    }

    /// A mean of directions may lie outside their range.
    [[nodiscard]] std::vector<BlockSet> blocksThatMayPass(const Condition& condition) const override {
        return StIdw::blocksThatMayPass(method().onCircle ? Condition{.above = -HUGE_VALF} : condition);
    }

    [[nodiscard]] bool keepsBlocks() const override { return false; }
    bool attach(const std::vector<std::span<const float>>&) override { return false; }
    void evaluateAll(Cell corner, BlockSet wanted, std::span<PatchCells> out, unsigned worker) const override {
        evaluate(corner, wanted, out[0], worker);
    }

private:
    [[nodiscard]] float estimateAt(Cell cell) const {
        const SamplePlane& plane = index().plane();
        const Buckets& buckets = index().buckets();
        const Samples& samples = index().samples();
        const float x = plane.centreX(cell.column), y = plane.centreY(cell.row), reach = plane.radius + 1;
        std::vector<Neighbor> candidates;
        for (int row = buckets.rowAt(y - reach); row <= buckets.rowAt(y + reach); ++row) {
            const SampleRun run = index().run(row, buckets.columnAt(x - reach), buckets.columnAt(x + reach));
            for (std::uint32_t i = run.begin; i < run.end; ++i)
                if (const float dx = x - samples.x[i], dy = y - samples.y[i]; dx * dx + dy * dy <= plane.radius2)
                    candidates.push_back(
                        {index().reading(samples.origin[i]),
                         std::sqrt(double(dx * dx + dy * dy + samples.lag2[i])) * grid().cellMetres()});
        }
        m_interpolator.choose(candidates, method());
        return estimateFrom(candidates, method());
    }

    const WeightingInterpolator& m_interpolator;
};

} // namespace

std::unique_ptr<GridSampler> WeightingInterpolator::samplerFor(const Grid& grid, const IdwMethod& method) const {
    return std::make_unique<WeightedSampler>(grid, method, *this);
}

std::unique_ptr<GridSampler> makeStIdw(const Grid& grid, const IdwMethod& method) {
    return std::make_unique<StIdw>(grid, method);
}

} // namespace isofield
