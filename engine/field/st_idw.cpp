#include "engine/field/idw_kernels.h"
#include "engine/field/interpolator.h"
#include "engine/field/passing_readings.h"

#include <algorithm>

namespace isofield {
namespace {

class StIdw final : public Interpolator {
public:
    StIdw(const Grid& grid, const IdwMethod& method)
        : m_grid{grid}, m_index{grid, method}, m_job{&m_index, method.neighbors, float(method.power)} {}

    [[nodiscard]] const Grid& grid() const override { return m_grid; }

    void prepare(const Window& window, const Workers& workers) override {
        m_index.build(window, workers);
        m_workspaces.resize(workers.threads());
        sampleLags();
    }

    [[nodiscard]] std::size_t offGrid() const override { return m_index.offGrid(); }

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
        evaluateIdw(m_job, corner, wanted, out, m_workspaces[worker]);
    }

private:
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
    ReadingIndex m_index;
    IdwJob m_job;
    mutable std::vector<IdwWorkspace> m_workspaces;
};

} // namespace

std::unique_ptr<Interpolator> makeStIdw(const Grid& grid, const IdwMethod& method) {
    return std::make_unique<StIdw>(grid, method);
}

} // namespace isofield
