#include "engine/model/plan/explain.h"

#include "engine/base/text.h"

namespace isofield {
namespace {

Explanation explanationOf(const PlanNode& node) {
    return std::visit([](const auto& operation) { return operation.explain(); }, node.operation);
}

std::string elementOf(const Plan& plan, const PlanNode& node) {
    const std::string own = explanationOf(node).element;
    return own.empty() ? elementOf(plan, plan[node.inputs.at(0)]) : own;
}

} // namespace

std::string labelOf(NodeId id) {
    return "#" + std::to_string(std::size_t(id) + 1);
}

std::string describe(const Condition& condition) {
    std::vector<std::string> parts;
    if (condition.above)
        parts.push_back((condition.includesAbove ? "value >= " : "value > ") + formatNumber(*condition.above));
    if (condition.below)
        parts.push_back((condition.includesBelow ? "value <= " : "value < ") + formatNumber(*condition.below));
    return join(parts, " AND ");
}

std::string explain(const Plan& plan, const std::vector<std::string>& remarks) {
    std::vector<std::string> lines;
    for (const PlanNode& node : plan.nodes()) {
        const Explanation explanation = explanationOf(node);
        std::vector<std::string> arguments(node.inputs.size());
        std::transform(node.inputs.begin(), node.inputs.end(), arguments.begin(), labelOf);
        arguments.insert(arguments.end(), explanation.settings.begin(), explanation.settings.end());
        const std::string type = node.flow == Flow::Readings  ? "stream"
                                 : node.flow == Flow::Windows ? "observation field"
                                 : node.flow == Flow::Raster  ? "raster of " + elementOf(plan, node)
                                                              : elementOf(plan, node);
        const std::string remark = lines.size() < remarks.size() ? remarks[lines.size()] : "";
        lines.push_back(join({"  ", labelOf(NodeId{lines.size()}), " ", explanation.name, "(", join(arguments),
                              "): ", type, remark.empty() ? "" : "; ", remark, "\n"},
                             ""));
    }
    for (const Output& output : plan.outputs())
        lines.push_back(join(
            {"  SELECT ", labelOf(output.node), output.name.empty() ? "" : " AS ", printable(output.name), "\n"}, ""));
    return join(lines, "");
}

} // namespace isofield
