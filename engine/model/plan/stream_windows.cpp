#include "engine/model/plan/stream_windows.h"

namespace isofield {

std::vector<StreamWindowSpec> windowSpecsOf(const Plan& plan) {
    std::vector<StreamWindowSpec> specs;
    for (const PlanNode& node : plan.nodes())
        if (const auto* image = std::get_if<ReadImage>(&node.operation)) {
            specs.push_back(
                {image->stream, {TimeWindow{image->schema.interval, image->schema.interval}}, image->schema.scanner});
        } else if (const auto* windows = std::get_if<CutWindows>(&node.operation)) {
            const auto* filter = plan.find<FilterReadings>(node.inputs[0]);
            std::optional<Formula> where = windows->counting;
            if (filter)
                where = where ? Formula::of(Op::And, {filter->where, *where}) : filter->where;
            specs.push_back({plan.find<ReadSensors>(node.inputs[0])->stream, {windows->shape, where}});
        }
    return specs;
}

} // namespace isofield
