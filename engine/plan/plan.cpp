#include "engine/plan/plan.h"

#include <stdexcept>

namespace isofield {

NodeId Plan::add(Operator operation, std::vector<NodeId> inputs) {
    const auto gives = [&](NodeId input, Flow wanted) {
        return std::size_t(input) < m_nodes.size() &&
               std::visit([](const auto& kind) { return kind.gives; }, (*this)[input].operation) == wanted;
    };
    const auto fits = [&](const auto& kind) {
        return std::equal(inputs.begin(), inputs.end(), kind.takes.begin(), kind.takes.end(), gives);
    };
    if (!std::visit(fits, operation))
        throw std::invalid_argument{"an operator was given inputs of the wrong kind or number"};
    m_nodes.push_back({std::move(operation), std::move(inputs)});
    return output();
}

} // namespace isofield
