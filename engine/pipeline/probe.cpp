#include "engine/pipeline/probe.h"

#include "engine/operators/field/field_types.h"
#include "engine/pipeline/layer_series.h"
#include "engine/query/optimiser.h"

namespace isofield {

std::optional<CellSample> sampleAt(const Frame& frame, Point point) {
    const auto cell = frame.hasRaster ? frame.field.grid().cellAt(point) : std::nullopt;
    if (!cell)
        return std::nullopt;
    const float value = frame.field.at(*cell);
    return CellSample{frame.end, value,
                      frame.classes.empty() || std::isnan(value) ? "" : frame.classes.at(std::size_t(value))};
}

std::vector<Neighbor> neighborsAt(const Frame& frame, Point point) {
    if (!frame.provenance)
        return {};
    const Provenance& provenance = *frame.provenance;
    const double metresPerUnit = frame.field.grid().crs.metresPerUnit(),
                 reach = 1.01 * provenance.method.radiusMetres / metresPerUnit;
    const auto near = std::make_shared<ReadingBatch>();
    for (const Reading& reading : frame.readings)
        if (std::abs(reading.position.x - point.x) <= reach && std::abs(reading.position.y - point.y) <= reach)
            near->add(reading);
    const SensorNames noNames;
    const ObservationField observations{{provenance.start, provenance.end, {{near, 0, near->size()}}}, noNames, false};
    return ContinuousField{
        observations, {Measurand{}}, interpolatorCalled(provenance.interpolator), provenance.method, metresPerUnit}
        .neighborsOf(point, provenance.method.centre.within(provenance.start, provenance.end));
}

Plan cellPlan(const Plan& plan, const Output& output, Point lonLat) {
    Plan made;
    for (const PlanNode& node : plan.nodes())
        made.add(node.operation, node.inputs);
    made.map = plan.map;
    const Restrict toCell{Polyline{lonLat}};
    const PlanNode& top = plan[output.node];
    Output cell{output.node, "cell", 0, output.type};
    if (!std::holds_alternative<ApplyPredicate>(top.operation))
        cell.node = made.add(toCell, {output.node});
    else if (top.inputs.size() == 1)
        cell.node = made.add(toCell, {top.inputs[0]});
    else // where the truths are unknown, the frame has no data
        cell.node = made.add(ApplyPredicate{.text = "truths"}, {made.add(toCell, {top.inputs[0]}), top.inputs[1]});
    made.select(cell);
    return rewritten(made, {.sparesReaders = true});
}

void followCell(const Feeds& feeds, const Plan& plan, ThreadPool& pool, const std::stop_token& stop,
                const std::function<void(CellSample)>& take) {
    followFrames(feeds, plan, dawnOfTime, Time::max(), pool, stop, [&](const Frame& frame) {
        take(sampleAt(frame, frame.field.grid().centreOf({0, 0})).value());
    });
}

} // namespace isofield
