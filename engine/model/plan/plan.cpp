#include "engine/model/plan/plan.h"

#include <algorithm>
#include <stdexcept>

namespace isofield {

NodeId Plan::add(Operator operation, std::vector<NodeId> inputs) {
    std::vector<Flow> flows;
    for (const NodeId input : inputs)
        if (std::size_t(input) < m_nodes.size())
            flows.push_back((*this)[input].flow);
    const Signatures signatures = std::visit([](const auto& each) { return each.signatures(); }, operation);
    const auto signature =
        std::find_if(signatures.begin(), signatures.end(), [&](const Signature& each) { return each.inputs == flows; });
    if (flows.size() != inputs.size() || signature == signatures.end())
        throw std::invalid_argument{"an operator was given inputs of the wrong kind or number"};
    const auto same = std::find_if(m_nodes.begin(), m_nodes.end(), [&](const PlanNode& node) {
        return node.inputs == inputs && node.operation == operation;
    });
    const auto id = NodeId(same - m_nodes.begin());
    if (same == m_nodes.end())
        m_nodes.push_back({std::move(operation), std::move(inputs), signature->output});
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
            traitsOf(node.operation).grid == GridRule::Image ||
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
