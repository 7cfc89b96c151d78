#include "engine/operators/field/kriging/patch_kriger.h"

#include <numeric>

namespace isofield {
namespace {

bool yieldsToIdw(const Window& window, const IdwMethod& method) {
    return method.yieldsWhenDense && window.size() > mostKrigedByDefault;
}

/// Kriges a grid. ST-IDW's index says which readings are in the grid's reach, and serves a window that is too dense.
class KrigingSampler final : public GridSampler {
public:
    KrigingSampler(const Grid& grid, const IdwMethod& method)
        : m_method{method}, m_idw{makeStIdw(grid, method)}, m_patches{grid} {}

    [[nodiscard]] const Grid& grid() const override { return m_idw->grid(); }

    void prepare(const Window& window, const Workers& workers) override {
        m_model.reset();
        m_idw->prepare(window, workers);
        // An open window is taken to fill as the last one did, so that the map does not change its method halfway.
        m_hasYielded = yieldsToIdw(window, m_method) || (window.preview && m_hasYielded);
        if (m_hasYielded)
            return;
        m_model.emplace(m_idw->thinned() ? *m_idw->thinned() : window, m_method.centre.within(window.start, window.end),
                        m_method.radiusMetres, grid().crs.metresPerUnit());
        m_workspaces.resize(workers.threads());
        listCandidates(workers);
    }

    [[nodiscard]] std::size_t offGrid() const override { return m_idw->offGrid(); }
    [[nodiscard]] std::vector<Reading> readings() const override { return m_idw->readings(); }
    [[nodiscard]] std::vector<Reading> readingsThatPass(const Condition& condition,
                                                        const Workers& workers) const override {
        return m_idw->readingsThatPass(condition, workers);
    }
    [[nodiscard]] Seeds seeds(const Condition& condition, const Workers& workers) const override {
        return m_idw->seeds(condition, workers);
    }
    [[nodiscard]] double reach() const override { return m_idw->reach(); }
    [[nodiscard]] const ValueTransform* transform() const override { return m_model ? &m_model->transform() : nullptr; }

    /// An estimate stays within the values of its neighbours.
    [[nodiscard]] std::vector<BlockSet> blocksThatMayPass(const Condition& condition) const override {
        if (!m_model)
            return m_idw->blocksThatMayPass(condition);
        const auto mayPass = [&](const SiteList& sites) {
            float lowest = HUGE_VALF, highest = -HUGE_VALF;
            for (const std::uint32_t site : sites) {
                lowest = std::min(lowest, m_model->sites()[site].value);
                highest = std::max(highest, m_model->sites()[site].value);
            }
            return highest > condition.floor() && lowest < condition.ceiling();
        };
        constexpr int half = patchSide / 2;
        std::vector<BlockSet> blocks(m_patches.count());
        SiteList near;
        std::vector<float> scratch;
        for (std::size_t index = 0; index < blocks.size(); ++index) {
            if (!mayPass(m_candidates[index]))
                continue;
            for (const Cell at : {Cell{0, 0}, Cell{half, 0}, Cell{0, half}, Cell{half, half}})
                if (narrow(m_candidates[index], {m_patches[index].left + at.column, m_patches[index].top + at.row},
                           half, near, scratch);
                    mayPass(near))
                    blocks[index] |= blocksOf({at.column, at.row, at.column + half, at.row + half});
        }
        return blocks;
    }

    void evaluate(Cell corner, BlockSet wanted, PatchCells& out, unsigned worker) const override {
        if (!m_model)
            return m_idw->evaluate(corner, wanted, out, worker);
        UncertainPatch& all = m_workspaces[worker].patch;
        all.value = out;
        evaluateUncertain(corner, wanted, all, worker);
        out = all.value;
    }

    /// A kriged block is never kept, since each reading bears on the fitted model, and so on every cell.
    [[nodiscard]] bool keepsBlocks() const override { return !m_model && m_idw->keepsBlocks(); }
    BlockSet evaluateReusing(Cell corner, BlockSet wanted, PatchCells& out, unsigned worker) const override {
        return m_model ? GridSampler::evaluateReusing(corner, wanted, out, worker)
                       : m_idw->evaluateReusing(corner, wanted, out, worker);
    }

    void evaluateUncertain(Cell corner, BlockSet wanted, UncertainPatch& out, unsigned worker) const override {
        m_workspaces[worker].kriger.run(m_model.value(), grid(), m_candidates[m_patches.holding(corner)], corner,
                                        wanted, out);
    }

private:
    struct Workspace {
        PatchKriger kriger;
        std::vector<float> scratch;
        UncertainPatch patch{};
    };

    /// Keeps the sites that matter to a square or to the blocks beside it; none if all of it is beyond the radius.
    void narrow(const SiteList& from, Cell corner, int side, SiteList& kept, std::vector<float>& scratch) const {
        const Box box = nodeBoxOf(grid(), {corner.column - blockSide, corner.row - blockSide}, side + 2 * blockSide);
        if (m_model->sites().narrow(from, box, kriging::neighbours + 1, kept, scratch) >
            m_model->radius() * m_model->radius())
            kept.clear();
    }

    /// Halves a square that covers the grid until its parts are the patches.
    void listCandidates(const Workers& workers) {
        m_candidates.assign(1, SiteList(m_model->sites().size()));
        std::iota(m_candidates[0].begin(), m_candidates[0].end(), 0U);
        const auto across = [](int cells, int side) { return std::size_t((cells + side - 1) / side); };
        for (int side = int(std::bit_ceil(unsigned(std::max(grid().columns, grid().rows)))) / 2; side >= patchSide;
             side /= 2) {
            const std::size_t columns = across(grid().columns, side);
            std::vector<SiteList> parts(columns * across(grid().rows, side));
            workers.parallelFor(parts.size(), [&](std::size_t index, unsigned worker) {
                const std::size_t column = index % columns, row = index / columns;
                narrow(m_candidates[row / 2 * across(grid().columns, 2 * side) + column / 2],
                       {int(column) * side, int(row) * side}, side, parts[index], m_workspaces[worker].scratch);
                parts[index].shrink_to_fit();
            });
            m_candidates = std::move(parts);
        }
    }

    IdwMethod m_method;
    std::unique_ptr<GridSampler> m_idw;
    Patches m_patches;
    bool m_hasYielded = false;
    /// Nullopt while ST-IDW serves.
    std::optional<KrigingModel> m_model;
    /// For each patch.
    std::vector<SiteList> m_candidates;
    mutable std::vector<Workspace> m_workspaces;
};

class TaperedKriging final : public Interpolator {
public:
    [[nodiscard]] const char* name() const override { return krigingName; }
    [[nodiscard]] std::vector<std::string> settings() const override { return {"radius"}; }

    [[nodiscard]] std::unique_ptr<GridSampler> samplerFor(const Grid& grid, const IdwMethod& method) const override {
        return std::make_unique<KrigingSampler>(grid, method);
    }

    [[nodiscard]] PointEstimate estimateAt(const Window& window, Point point, Time time, const IdwMethod& method,
                                           double metresPerUnit) const override {
        return yieldsToIdw(window, method)
                   ? interpolatorCalled(idwName).estimateAt(window, point, time, method, metresPerUnit)
                   : KrigingModel{window, time, method.radiusMetres, metresPerUnit}.at(point);
    }
};

} // namespace

namespace interpolators {
const Interpolator& tapered() {
    static const TaperedKriging instance;
    return instance;
}
} // namespace interpolators

} // namespace isofield
