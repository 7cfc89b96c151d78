#include "engine/model/plan/plan.h"

#include <algorithm>
#include <stdexcept>

namespace isofield {
namespace {

using Flows = std::vector<Flow>;

/// Nullopt for inputs that do not fit.
std::optional<Flow> flowOf(const Operator& operation, const Flows& inputs) {
    using enum Flow;
    const auto takes = [&](const Flows& wanted, Flow gives) {
        return inputs == wanted ? std::optional{gives} : std::nullopt;
    };
    const auto perCell = [&](std::size_t count) -> std::optional<Flow> {
        if (inputs.size() != count || *std::min_element(inputs.begin(), inputs.end()) < Raster)
            return std::nullopt;
        return *std::min_element(inputs.begin(), inputs.end());
    };
    return std::visit(
        Overloaded{[&](const ReadSensors&) { return takes({}, Readings); },
                   [&](const FilterReadings&) { return takes({Readings}, Readings); },
                   [&](const CutWindows&) { return takes({Readings}, Windows); },
                   [&](const Interpolate&) { return takes({Windows}, Raster); },
                   [&](const InterpolateAt&) {
                       return takes({Windows, Value}, Value);
                   },
                   [&](const FollowSensor&) { return takes({Windows}, Value); },
                   [&](const Constant&) { return takes({}, Value); },
                   [&](const Combine& combine) { return perCell(isUnary(combine.op) ? 1 : 2); },
                   [&](const Resample&) { return takes({Raster}, Raster); },
                   [&](const ReadImage&) { return takes({}, Raster); },
                   [&](const BinReadings&) { return takes({Windows}, Raster); },
                   [&](const Conform&) {
                       return takes({Raster, Raster}, Raster);
                   },
                   [&](const Transform&) { return takes({Raster}, Raster); },
                   [&](const Stretch&) { return takes({Raster}, Raster); },
                   [&](const Restrict&) { return takes({Raster}, Raster); },
                   [&](const ApplyPredicate&) {
                       return !inputs.empty() && inputs[0] == Raster ? perCell(std::min<std::size_t>(inputs.size(), 2))
                                                                     : std::nullopt;
                   },
                   [&](const PickCell&) {
                       return takes({Raster, Value}, Value);
                   },
                   [&](const CollectSeries& series) { return takes(Flows(series.instants.size(), Value), Value); },
                   [&](const auto&) { return perCell(1); }},
        operation);
}

} // namespace

NodeId Plan::add(Operator operation, std::vector<NodeId> inputs) {
    Flows flows;
    for (const NodeId input : inputs)
        if (std::size_t(input) < m_nodes.size())
            flows.push_back((*this)[input].flow);
    const auto flow = flows.size() == inputs.size() ? flowOf(operation, flows) : std::nullopt;
    if (!flow)
        throw std::invalid_argument{"an operator was given inputs of the wrong kind or number"};
    const auto same = std::find_if(m_nodes.begin(), m_nodes.end(), [&](const PlanNode& node) {
        return node.inputs == inputs && node.operation == operation;
    });
    const auto id = NodeId(same - m_nodes.begin());
    if (same == m_nodes.end())
        m_nodes.push_back({std::move(operation), std::move(inputs), *flow});
    return id;
}

std::vector<Output> Plan::outputs() const {
    return m_outputs.empty() ? std::vector{Output{output()}} : m_outputs;
}

std::vector<NodeId> Plan::behind(NodeId id) const {
    std::vector<bool> needed(std::size_t(id) + 1);
    std::vector<NodeId> ids;
    needed.back() = true;
    for (std::size_t i = needed.size(); i-- > 0;)
        if (needed[i]) {
            ids.push_back(NodeId{i});
            for (const NodeId input : m_nodes[i].inputs)
                needed[std::size_t(input)] = true;
        }
    std::reverse(ids.begin(), ids.end());
    return ids;
}

bool Plan::isImage(NodeId id) const {
    const std::vector<NodeId> ids = behind(id);
    std::vector<bool> is(std::size_t(id) + 1);
    for (const NodeId each : ids) {
        const PlanNode& node = (*this)[each];
        is[std::size_t(each)] =
            std::holds_alternative<ReadImage>(node.operation) || std::holds_alternative<Transform>(node.operation) ||
            (node.flow == Flow::Raster && std::any_of(node.inputs.begin(), node.inputs.end(),
                                                      [&](NodeId input) { return bool{is[std::size_t(input)]}; }));
    }
    return is.back();
}

const Grid& Plan::grid() const {
    if (map)
        return *map;
    const auto gridOf = [](const auto& operation) -> const Grid* {
        if constexpr (requires { operation.grid; })
            return &operation.grid;
        return nullptr;
    };
    for (const PlanNode& node : m_nodes)
        if (const Grid* found = std::visit(gridOf, node.operation))
            return *found;
    throw std::invalid_argument{"the plan gives no field"};
}

} // namespace isofield
