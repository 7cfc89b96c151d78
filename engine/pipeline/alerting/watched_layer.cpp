#include "engine/pipeline/alerting/watched_layer.h"

#include "engine/alerts/rule_frame.h"
#include "engine/base/errors.h"
#include "engine/base/text.h"

namespace isofield {
namespace {

bool skipsReadings(const Plan& plan, NodeId node) {
    const std::vector<NodeId> behind = plan.behind(node);
    return std::any_of(behind.begin(), behind.end(), [&](NodeId id) {
        const auto* windows = std::get_if<CutWindows>(&plan[id].operation);
        return windows && std::visit([](const auto& shape) { return shape.slide > shape.size; }, windows->shape);
    });
}

} // namespace

std::vector<WatchedLayer> layersOf(const Plan& plan) {
    std::vector<WatchedLayer> layers;
    for (const Output& output : plan.outputs())
        if (const auto* predicate = std::get_if<ApplyPredicate>(&plan[output.node].operation);
            plan[output.node].flow == Flow::Raster && !output.isColour)
            layers.push_back({output.query, output.name,
                              !predicate ? std::nullopt
                                         : std::optional{predicate->text.empty() ? predicate->condition : Condition{}},
                              output.type <= ValueType::Float, skipsReadings(plan, output.node)});
    return layers;
}

const WatchedLayer& layerFor(const Rule& rule, const std::vector<WatchedLayer>& layers) {
    const bool needsNumbers = rule.condition.isSet() || !rule.levels.empty();
    const auto found = std::find_if(layers.begin(), layers.end(), [&](const WatchedLayer& layer) {
        return rule.layer.empty() ? (needsNumbers ? layer.hasNumbers : layer.condition.has_value())
                                  : lowerCase(layer.name) == lowerCase(rule.layer);
    });
    if (found == layers.end() && !rule.layer.empty()) {
        std::vector<std::string> names(layers.size());
        std::transform(layers.begin(), layers.end(), names.begin(),
                       [](const WatchedLayer& layer) { return inQuotes(layer.name); });
        throw UsageError{"the rule " + inQuotes(rule.name), "no raster is called " + inQuotes(rule.layer),
                         "choose from " + join(names)};
    }
    if (needsNumbers && !layers.empty() && (found == layers.end() || !found->hasNumbers))
        throw UsageError{"the rule " + inQuotes(rule.name), "it has a threshold, and its layer has no numbers",
                         "select the field itself, or leave the threshold to the query"};
    if (found == layers.end() || !(found->condition || needsNumbers))
        throw UsageError{"the rule " + inQuotes(rule.name), "it has no threshold",
                         "give --above or --below, or select a PREDICATE"};
    if (found->hasGaps)
        throw UsageError{"the rule " + inQuotes(rule.name),
                         "the slide is longer than the window, so a hazard between two windows would be missed",
                         "make the window at least as long as the slide"};
    std::ignore = holdingCondition(rule, raisingCondition(rule, found->condition));
    return *found;
}

} // namespace isofield
