#include "engine/exec/operators/cellwise_operators.h"

#include "engine/operators/raster/stretch.h"

namespace isofield {

Grid Physical<Combine>::gridFrom(const std::vector<Grid>& inputs) {
    return gridFor(descriptor().op, inputs[0], inputs.back());
}

NodeResult Physical<Combine>::step(const StepContext& context) {
    if (context.plan[context.id].flow == Flow::Raster)
        return {};
    return {{nullptr, operate(descriptor().op, context.inputs[0]->cells.number, context.inputs.back()->cells.number)}};
}

Cellwise::Step Physical<Combine>::addTo(Cellwise& stage, const std::vector<Cellwise::Step>& inputs) const {
    return stage.operation(descriptor().op, inputs[0], inputs.back());
}

Cellwise::Step Physical<ApplyPredicate>::addTo(Cellwise& stage, const std::vector<Cellwise::Step>& inputs) const {
    Cellwise::Step truths = inputs.back();
    if (inputs.size() == 1)
        stage.setNumber(truths = stage.number(), 1);
    return stage.predicate(descriptor().condition, inputs[0], truths);
}

NodeResult Physical<KeepTimes>::step(const StepContext& context) {
    const KeepTimes& own = descriptor();
    Time time = context.window().end;
    if (own.dailyIn) {
        const TimeZone zone = own.dailyIn->empty() ? TimeZone{} : TimeZone::named(*own.dailyIn).value();
        time = parseTime(zone.format(time, "1970-01-01T%H:%M:%E*SZ")).value();
    }
    if (std::none_of(own.spans.begin(), own.spans.end(),
                     [&](const auto& span) { return time >= span.first && time <= span.second; }))
        return {.present = false};
    const NodeResult& input = *context.inputs[0];
    if (context.plan[context.id].flow == Flow::Value)
        return input;
    return {{}, input.classes};
}

CascadeTree::Span Physical<KeepTimes>::times() const {
    if (descriptor().dailyIn)
        return {};
    CascadeTree::Span kept{INT64_MAX, INT64_MIN};
    for (const auto& [from, to] : descriptor().spans)
        kept = {std::min(kept.low, from.time_since_epoch().count()),
                std::max(kept.high, to.time_since_epoch().count())};
    return kept;
}

NodeResult Physical<MatchClasses>::step(const StepContext& context) {
    const NodeResult& strings = *context.inputs[0];
    const std::vector<std::string>& wanted = descriptor().classes;
    std::vector<float> truths(strings.classes.size());
    std::transform(strings.classes.begin(), strings.classes.end(), truths.begin(), [&](const std::string& name) {
        return float(std::find(wanted.begin(), wanted.end(), name) != wanted.end());
    });
    return {generate(gridOf(strings.cells), [&](std::size_t i) {
        return std::isnan(strings.cells.at(i)) ? noData : truths[std::size_t(strings.cells.at(i))];
    })};
}

NodeResult Physical<Stretch>::step(const StepContext& context) {
    return {stretched(context.inputs[0]->cells, descriptor().contrast, context.workers)};
}

NodeResult Physical<Accumulate>::step(const StepContext& context) {
    const NodeTiming& timing = context.timing;
    RecentFrames::Entry entry{context.inputs[0]->cells, context.window().end,
                              timing.interval,          timing.serial,
                              context.window().preview, context.windowSpec.slide() > Duration{}};
    if (context.windowSpec.isImage()) { // scans keep to their interval only roughly
        const Duration gap = entry.end - timing.previousEnd;
        entry.step = gap > Duration{} && gap < timing.interval * 3 / 2 ? gap : timing.interval;
        entry.slack = timing.interval / 50;
        const OverTime& over = descriptor().operation;
        if (timing.guessesInterval &&
            (over.kind == OverTime::Kind::Integral || (over.kind == OverTime::Kind::Sum && over.span > Duration{})))
            entry.cells = {};
    }
    return {m_recent.add(std::move(entry))};
}

} // namespace isofield
