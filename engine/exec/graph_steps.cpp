// What each operator of a Graph does with its inputs, but for the cells of those that stream.

#include "engine/base/text.h"
#include "engine/exec/graph.h"
#include "engine/operators/raster/binning.h"
#include "engine/operators/raster/stretch.h"
#include "engine/operators/regions/regions.h"

#include <algorithm>

namespace isofield {
namespace {

bool keeps(const KeepTimes& times, Time time) {
    if (times.dailyIn) {
        const TimeZone zone = times.dailyIn->empty() ? TimeZone{} : TimeZone::named(*times.dailyIn).value();
        time = parseTime(zone.format(time, "1970-01-01T%H:%M:%E*SZ")).value();
    }
    return std::any_of(times.spans.begin(), times.spans.end(),
                       [&](const auto& span) { return time >= span.first && time <= span.second; });
}

Cells matching(const Graph::Result& strings, const std::vector<std::string>& wanted) {
    std::vector<float> truths(strings.classes.size());
    std::transform(strings.classes.begin(), strings.classes.end(), truths.begin(), [&](const std::string& name) {
        return float(std::find(wanted.begin(), wanted.end(), name) != wanted.end());
    });
    return generate(gridOf(strings.cells), [&](std::size_t i) {
        return std::isnan(strings.cells.at(i)) ? noData : truths[std::size_t(strings.cells.at(i))];
    });
}

} // namespace

Graph::Result Graph::step(NodeId id, const Workers& workers) {
    Node& node = (*this)[id];
    const Time now = node.window->end;
    const std::vector<NodeId>& inputs = m_plan[id].inputs;
    const auto input = [&](std::size_t i) -> const Result& { return resultOf(inputs[i], now); };
    for (const NodeId each : inputs)
        if (const Result& own = resultOf(each, now);
            !own.present && (!own.lost || isSameClock((*this)[each].clock, node.clock)))
            return {.present = false, .lost = own.lost};
    if (const std::string& fault = (*m_flow)[id].fault; !fault.empty())
        return lose(fault, now);

    return std::visit(
        Overloaded{[&](const ReadImage& image) {
                       return node.scan ? Result{} : lose("the band " + inQuotes(image.stream) + " has not come", now);
                   },
                   [&](const BinReadings& operation) { return bin(id, operation); },
                   [&](const InterpolateAt& field) { return valueAt(id, field, input(1)); },
                   [&](const FollowSensor& sensor) { return follow(id, sensor); },
                   [&](const PickCell& cell) { return pick(id, cell, input(0), input(1)); },
                   [&](const Combine& each) {
                       return Result{{nullptr, m_plan[id].flow == Flow::Raster
                                                   ? noData
                                                   : operate(each.op, input(0).cells.number,
                                                             input(inputs.size() - 1).cells.number)}};
                   },
                   [&](const MatchClasses& match) { return Result{matching(input(0), match.classes)}; },
                   [&](const Stretch& stretch) { return Result{stretched(input(0).cells, stretch.contrast, workers)}; },
                   [&](const Accumulate&) { return accumulate(id, input(0).cells); },
                   [&](const KeepTimes& times) {
                       return !keeps(times, now)               ? Result{.present = false}
                              : m_plan[id].flow == Flow::Value ? input(0)
                                                               : Result{{}, input(0).classes};
                   },
                   [&](const CollectSeries& series) {
                       std::vector<Datum> data;
                       data.reserve(series.instants.size());
                       for (const Centre instant : series.instants)
                           data.push_back({instant.within(node.window->start, now), input(data.size()).cells.number});
                       return Result{.answer = data};
                   },
                   [&](const auto&) {
                       return Result{{}, input(0).classes};
                   }},
        m_plan[id].operation);
}

Graph::Result Graph::accumulate(NodeId id, const Cells& cells) {
    Node& node = (*this)[id];
    const StreamWindowSpec& cut = m_cuts[node.clock[0]];
    RecentFrames::Entry entry{cells,       node.window->end,     node.interval,
                              node.serial, node.window->preview, cut.slide() > Duration{}};
    if (cut.isImage()) { // scans keep to their interval only roughly
        const Duration gap = entry.end - node.previousEnd;
        entry.step = gap > Duration{} && gap < node.interval * 3 / 2 ? gap : node.interval;
        entry.slack = node.interval / 50;
        const OverTime& over = std::get<Accumulate>(m_plan[id].operation).operation;
        if (node.guessesInterval &&
            (over.kind == OverTime::Kind::Integral || (over.kind == OverTime::Kind::Sum && over.span > Duration{})))
            entry.cells = {};
    }
    return {node.recent->add(std::move(entry))};
}

Graph::Result Graph::bin(NodeId id, const BinReadings& operation) {
    const Component component =
        (*this)[m_plan[id].inputs[0]].observations->component({operation.field.value, operation.field.type});
    Bins bins{operation.grid, operation.binning};
    for (const auto& [pane, begin, end] : component.window.slices)
        for (std::size_t i = begin; i < end; ++i)
            bins.add({pane->x[i], pane->y[i]}, pane->value[i]);
    return {bins.result()};
}

Graph::Result Graph::valueAt(NodeId id, const InterpolateAt& operation, const Result& point) {
    const Node& node = (*this)[id];
    const auto& observations = (*this)[m_plan[id].inputs[0]].observations;
    const auto* lonLat = std::get_if<Point>(&point.answer);
    const auto place = lonLat ? (*node.toPlane)(*lonLat) : std::nullopt;
    if (!place || !observations ||
        node.window->end - observations->window().end > 2 * (*this)[m_plan[id].inputs[0]].interval)
        return {};
    const ContinuousField field{*observations,
                                {{operation.field.value, operation.field.type}},
                                interpolatorCalled(operation.field.interpolator),
                                operation.method,
                                operation.grid.crs.metresPerUnit()};
    const Window& window = observations->window();
    return std::visit(Overloaded{[](std::monostate) { return Result{}; },
                                 [](const std::string& text) {
                                     return Result{{nullptr, 0}, {text}};
                                 },
                                 [](auto number) {
                                     return Result{{nullptr, float(number)}};
                                 }},
                      field.at(*place, operation.method.centre.within(window.start, window.end))[0]);
}

Graph::Result Graph::follow(NodeId id, const FollowSensor& operation) {
    const Node& node = (*this)[id];
    const ObservationField& observations = *(*this)[m_plan[id].inputs[0]].observations;
    if (operation.at) {
        const auto place =
            observations.trajectoryOf(operation.sensor)(operation.at->within(node.window->start, node.window->end));
        const auto lonLat = place ? (*node.toLonLat)(*place) : std::nullopt;
        return lonLat ? Result{.answer = *lonLat} : Result{};
    }
    std::vector<Fix> fixes;
    for (const Reading& reading : observations.readingsOf(operation.sensor))
        if (const auto lonLat = (*node.toLonLat)(reading.position))
            fixes.push_back({reading.time, *lonLat});
    return fixes.empty() ? Result{} : Result{.answer = fixes};
}

Graph::Result Graph::pick(NodeId id, const PickCell& operation, const Result& raster, const Result& point) {
    Node& node = (*this)[id];
    const auto* lonLat = std::get_if<Point>(&point.answer);
    if (raster.cells.raster && !node.toPlane)
        node.toPlane.emplace(Crs{}, raster.cells.raster->grid().crs);
    const auto place = lonLat && raster.cells.raster ? (*node.toPlane)(*lonLat) : std::nullopt;
    const auto cell = place ? raster.cells.raster->grid().cellAt(*place) : std::nullopt;
    if (!cell || std::isnan(raster.cells.raster->at(*cell)))
        return {};
    const Raster& cells = *raster.cells.raster;
    if (!operation.region)
        return {{nullptr, cells.at(*cell)}, raster.classes};

    Frame frame;
    frame.field = cells.shared();
    frame.passing = cellsPassing(cells);
    const ApplyPredicate& predicate = *m_plan.find<ApplyPredicate>(id);
    frame.condition = predicate.condition;
    frame.predicateText = predicate.text;
    frame.textSeeksLows = predicate.textSeeksLows;
    if (!node.ground || node.ground->grid() != cells.grid())
        node.ground.emplace(cells.grid());
    return {.answer = PlacedRegion{
                findRegions(frame, *node.ground, true).at(regionHolding(frame.passing, cells.grid(), *cell)),
                cells.grid()}};
}

} // namespace isofield
