#include "engine/pipeline/map_growth.h"

#include "engine/exec/lead_in.h"
#include "engine/model/plan/subplan.h"

namespace isofield {
namespace {

/// The smallest grid that covers a grid and a box, with cells of this size in line with the grid's own.
std::optional<Grid> gridOver(const Grid& grid, Box box, double cell, int longestSide) {
    box.include(grid.extent().at(0, 0));
    box.include(grid.extent().at(1, 1));
    const double west = grid.west - cell * std::ceil((grid.west - box.west) / cell - 1e-6),
                 north = grid.north + cell * std::ceil((box.north - grid.north) / cell - 1e-6);
    const Box extent{west, box.south, box.east, north};
    return extent.longerSide() / cell <= longestSide ? std::optional{Grid::covering(grid.crs, extent, cell)}
                                                     : std::nullopt;
}

} // namespace

void MapGrowth::apply(PlannedJob& job) {
    const std::lock_guard lock{m_mutex};
    const Grid& grid = job.defaults.grid;
    const bool isLive = std::any_of(job.bound.feeds.begin(), job.bound.feeds.end(),
                                    [](const auto& each) { return each.second->info().live; });
    if (!isLive || !job.fitted.contains("extent") || job.plan.nodes().empty() || leadInOf(job.plan).spansTime())
        return m_fitted.reset();
    if (m_fitted != grid)
        m_fitted = m_grown = grid;
    m_radius = job.defaults.method.radiusMetres / grid.crs.metresPerUnit();
    m_keepsCell = job.options.contains("cell");
    if (m_grown == grid)
        return;
    const Step step{grid, m_grown};
    job.plan = onGrownMap(job.plan, step);
    for (Plan& plan : job.bound.plans)
        plan = onGrownMap(plan, step);
    job.defaults.grid = m_grown;
}

std::optional<MapGrowth::Step> MapGrowth::reach(const Polyline& positions) {
    const std::lock_guard lock{m_mutex};
    if (!m_fitted)
        return std::nullopt;
    const Grid before = m_grown;
    const int usualSide = std::max({1024, m_fitted->columns, m_fitted->rows}),
              mostSide = std::min(2 * usualSide, Grid::longestSide);
    bool reachesAny = false;
    for (const Point position : positions) {
        const Box wanted = Box{position.x, position.y, position.x, position.y}.grownBy(m_radius);
        for (double cell = m_grown.cell; std::isfinite(position.x) && !m_grown.cellAt(position); cell *= 2) {
            const bool isCoarsest = m_keepsCell || 4 * cell > m_radius;
            m_grown = gridOver(m_grown, wanted, cell, isCoarsest ? mostSide : usualSide).value_or(m_grown);
            if (isCoarsest)
                break;
        }
        reachesAny = reachesAny || m_grown.cellAt(position);
    }
    return reachesAny ? std::optional{Step{before, m_grown}} : std::nullopt;
}

Plan onGrownMap(const Plan& plan, const MapGrowth::Step& step) {
    Plan grown = withOperators(plan, [&](Operator& operation) {
        std::visit(
            [&](auto& kind) {
                if constexpr (requires { kind.grid == step.from; })
                    kind.grid = kind.grid == step.from ? step.to : kind.grid;
            },
            operation);
    });
    if (grown.map == step.from)
        grown.map = step.to;
    return grown;
}

} // namespace isofield
