#include "engine/exec/operators/value_operators.h"

#include "engine/operators/regions/regions.h"

namespace isofield {

NodeResult Physical<Constant>::value() const {
    if (const auto* point = std::get_if<Point>(&descriptor().value))
        return {.answer = *point};
    return {{nullptr, std::get<float>(descriptor().value)}};
}

NodeResult Physical<PickCell>::step(const StepContext& context) {
    const RasterPtr& raster = context.inputs[0]->cells.raster;
    const auto* lonLat = std::get_if<Point>(&context.inputs[1]->answer);
    if (!raster || !lonLat)
        return {};
    const Grid& grid = raster->grid();
    if (!m_toPlane)
        m_toPlane.emplace(Crs{}, grid.crs);
    const auto place = (*m_toPlane)(*lonLat);
    const auto cell = place ? grid.cellAt(*place) : std::nullopt;
    if (!cell || std::isnan(raster->at(*cell)))
        return {};
    if (!descriptor().region)
        return {{nullptr, raster->at(*cell)}, context.inputs[0]->classes};

    Frame frame;
    frame.field = raster->shared();
    frame.passing = cellsPassing(*raster);
    const ApplyPredicate& predicate = *context.plan.find<ApplyPredicate>(context.id);
    frame.condition = predicate.condition;
    frame.predicateText = predicate.text;
    frame.textSeeksLows = predicate.textSeeksLows;
    if (!m_ground || m_ground->grid() != grid)
        m_ground.emplace(grid);
    return {.answer =
                PlacedRegion{findRegions(frame, *m_ground, true).at(regionHolding(frame.passing, grid, *cell)), grid}};
}

NodeResult Physical<CollectSeries>::step(const StepContext& context) {
    std::vector<Datum> data;
    data.reserve(descriptor().instants.size());
    for (const Centre instant : descriptor().instants)
        data.push_back(
            {instant.within(context.window().start, context.window().end), context.inputs[data.size()]->cells.number});
    return {.answer = data};
}

} // namespace isofield
