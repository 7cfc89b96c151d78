#include "engine/exec/field_inputs.h"

#include "engine/exec/sensor_counts.h"

#include <map>

namespace isofield {

std::vector<FieldInputs> fieldInputsOf(Graph& graph, const std::vector<NodeId>& fields, const Frame& frame) {
    const Plan& plan = graph.plan();
    std::vector<FieldInputs> fieldInputs;
    const auto fieldOf = [&](NodeId id) -> const Interpolate& { return std::get<Interpolate>(plan[id].operation); };
    const auto labelOf = [&](NodeId id) {
        return plan.find<ReadSensors>(id)->stream + "." + fieldOf(id).field.value.describe();
    };
    std::map<std::string, double> radii; // the widest of each quantity that has no witness yet
    for (const NodeId id : fields) {
        double& radius = radii[labelOf(id)];
        radius = std::max(radius, fieldOf(id).method.radiusMetres);
    }
    for (const NodeId id : fields) {
        const Interpolate& field = fieldOf(id);
        const auto widest = radii.extract(labelOf(id));
        if (!widest || (id == fields[0] && frame.provenance && widest.mapped() == field.method.radiusMetres))
            continue;
        FieldInputs& witness =
            fieldInputs.emplace_back(FieldInputs{id == fields[0] ? "" : widest.key(), widest.mapped()});
        const Graph::Node& cut = graph[plan[id].inputs[0]];
        if (!cut.observations || !cut.feed || frame.end - cut.window->end > 2 * cut.interval)
            continue;
        witness.isHeld = cut.window->end < frame.end;
        witness.names = {cut.feed, &cut.feed->names()};
        witness.readings = readingsIn(cut.observations->component({field.field.value, field.field.type}).window);
        witness.sensors = countSensors(witness.readings);
    }
    return fieldInputs;
}

} // namespace isofield
