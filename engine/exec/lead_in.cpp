#include "engine/exec/lead_in.h"

#include <algorithm>

namespace isofield {

bool haveOneClock(const std::vector<StreamWindowSpec>& specs) {
    return specs.size() == 1 || std::all_of(specs.begin(), specs.end(), [&](const StreamWindowSpec& spec) {
               return spec.isImage() && spec.scanner == specs[0].scanner;
           });
}

LeadIn leadInOf(const Plan& plan) {
    const std::vector<StreamWindowSpec> specs = windowSpecsOf(plan);
    Duration slide{};
    for (const StreamWindowSpec& spec : specs)
        if (!spec.isImage() || spec.slide() < longestDuration)
            slide = std::max(slide, spec.slide() > Duration{} ? spec.slide() : longestDuration);
    std::vector<double> micros; // for each node
    for (const PlanNode& node : plan.nodes()) {
        double own = 0;
        for (const NodeId input : node.inputs)
            own = std::max(own, micros[std::size_t(input)]);
        if (const auto* over = std::get_if<Accumulate>(&node.operation))
            own += double(over->operation.span.count()) + double(slide.count()) * double(over->operation.frames);
        micros.push_back(own);
    }
    const auto capped = [](double length) {
        return Duration{std::int64_t(std::min(length, 200 * double(longestDuration.count())))};
    };
    const double most = *std::max_element(micros.begin(), micros.end());
    const bool hasOneClock = haveOneClock(specs);
    return {capped(most + (hasOneClock ? 0 : 2 * double(slide.count()))), capped(most), !hasOneClock};
}

} // namespace isofield
