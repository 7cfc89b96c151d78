#include "engine/runtime/witnesses.h"

#include "engine/runtime/sensor_counts.h"

#include <set>

namespace isofield {

std::vector<Witness> witnessesOf(Graph& graph, const std::vector<NodeId>& fields, const Frame& frame) {
    const Plan& plan = graph.plan();
    std::vector<Witness> witnesses;
    std::set<std::string> labels;
    for (const NodeId id : fields) {
        const auto& field = std::get<Interpolate>(plan[id].operation);
        const std::string label = plan.find<ReadSensors>(id)->stream + "." + field.field.value.describe();
        if (!labels.insert(label).second || (id == fields[0] && frame.basis))
            continue;
        Witness& witness = witnesses.emplace_back(Witness{id == fields[0] ? "" : label, field.method.radiusMetres});
        const Graph::Node& cut = graph[plan[id].inputs[0]];
        if (!cut.observations || !cut.feed || frame.end - cut.window->end > 2 * cut.interval)
            continue;
        witness.isHeld = cut.window->end < frame.end;
        witness.names = {cut.feed, &cut.feed->names()};
        witness.readings = readingsIn(cut.observations->component({field.field.value, field.field.type}).window);
        witness.sensors = countSensors(witness.readings);
    }
    return witnesses;
}

} // namespace isofield
