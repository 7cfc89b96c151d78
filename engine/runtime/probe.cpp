#include "engine/runtime/probe.h"

#include "engine/field/field_types.h"
#include "engine/plan/optimiser.h"
#include "engine/runtime/evaluator.h"
#include "engine/runtime/moment_stream.h"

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
    if (!frame.basis)
        return {};
    const Basis& basis = *frame.basis;
    const double metresPerUnit = frame.field.grid().crs.metresPerUnit(),
                 reach = 1.01 * basis.method.radiusMetres / metresPerUnit;
    const auto near = std::make_shared<ReadingBatch>();
    for (const Reading& reading : frame.readings)
        if (std::abs(reading.position.x - point.x) <= reach && std::abs(reading.position.y - point.y) <= reach)
            near->add(reading);
    const SensorNames noNames;
    const ObservationField observations{{basis.start, basis.end, {{near, 0, near->size()}}}, noNames, false};
    return ContinuousField{
        observations, {Measurand{}}, interpolatorCalled(basis.interpolator), basis.method, metresPerUnit}
        .neighborsOf(point, basis.method.centre.within(basis.start, basis.end));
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

void followCell(const Feeds& feeds, const Plan& plan, const Workers& workers,
                const std::function<void(CellSample)>& take) {
    Evaluator evaluator{plan};
    FeedShelf shelf{feeds};
    MomentStream moments{shelf, cutsOf(plan), plan.grid().crs, dawnOfTime, workers};
    std::size_t number = 0;
    while (const auto moment = moments.next(workers.stop()))
        for (const Frame& frame : evaluator.evaluate(*moment, workers, number++))
            take(sampleAt(frame, frame.field.grid().centreOf({0, 0})).value());
}

} // namespace isofield
