// What each operator of a Graph does with its inputs.

#include "engine/regions/regions.h"
#include "engine/runtime/graph.h"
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

/// A cell that fails is skipped. One that cannot be judged is no data.
Cells passing(const Grid& grid, const Cells& values, const Cells& truths, const Condition& condition) {
    const Cells value = onGrid(values, grid), truth = onGrid(truths, grid);
    const float floor = condition.floor(), ceiling = condition.ceiling();
    return generate(&grid, [&](std::size_t i) {
        const float cell = value.at(i);
        return std::isnan(cell) || std::isnan(truth.at(i))          ? noData
               : truth.at(i) != 0 && cell > floor && cell < ceiling ? cell
                                                                    : skipped;
    });
}

} // namespace

Graph::Result Graph::step(NodeId id, Time now, const Moment& moment) {
    Node& node = (*this)[id];
    const std::vector<NodeId>& inputs = m_plan[id].inputs;
    const auto input = [&](std::size_t i) -> const Result& { return resultOf(inputs[i], now); };
    if (std::any_of(inputs.begin(), inputs.end(), [&](NodeId each) { return !resultOf(each, now).present; }))
        return {.present = false};
    const auto likeInput = [&](Cells cells) {
        return Result{node.grid ? onGrid(cells, *node.grid) : std::move(cells), input(0).classes};
    };

    return std::visit(
        Overloaded{
            [&](const InterpolateAt& field) { return valueAt(id, field, input(1)); },
            [&](const FollowSensor& sensor) { return follow(id, sensor); },
            [&](const PickCell& cell) { return pick(id, cell, input(0), input(1)); },
            [&](const Combine& each) {
                return Result{likeInput(combine(each.op, input(0).cells, input(inputs.size() - 1).cells)).cells};
            },
            [&](const MatchClasses& match) { return Result{matching(input(0), match.classes)}; },
            [&](const Accumulate&) {
                return Result{node.recent->add({input(0).cells, now, node.interval, moment.serial, node.window->preview,
                                                m_cuts[node.clock[0]].slide() > Duration{}})};
            },
            [&](const Restrict&) { return likeInput(node.clip->apply(input(0).cells)); },
            [&](const KeepTimes& times) { return keeps(times, now) ? input(0) : Result{.present = false}; },
            [&](const ApplyPredicate& predicate) {
                return likeInput(passing(*node.grid, input(0).cells,
                                         inputs.size() == 2 ? input(1).cells : Cells{nullptr, 1}, predicate.condition));
            },
            [&](const CollectSeries& series) {
                std::vector<Datum> data;
                data.reserve(series.instants.size());
                for (const Centre instant : series.instants)
                    data.push_back({instant.within(node.window->start, now), input(data.size()).cells.number});
                return Result{.answer = data};
            },
            [&](const auto&) { return likeInput(input(0).cells); }},
        m_plan[id].operation);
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
    const auto place = lonLat && raster.cells.raster ? (*node.toPlane)(*lonLat) : std::nullopt;
    const auto cell = place ? raster.cells.raster->grid().cellAt(*place) : std::nullopt;
    if (!cell || std::isnan(raster.cells.raster->at(*cell)))
        return {};
    const Raster& cells = *raster.cells.raster;
    if (!operation.region)
        return {{nullptr, cells.at(*cell)}, raster.classes};

    Frame frame;
    frame.field = copyOf(raster.cells, cells.grid());
    frame.passing = cellsWithValues(cells);
    frame.condition = m_plan.find<ApplyPredicate>(id)->condition;
    if (!node.ground)
        node.ground.emplace(cells.grid());
    return {.answer = PlacedRegion{
                findRegions(frame, *node.ground, true).at(regionHolding(frame.passing, cells.grid(), *cell)),
                cells.grid()}};
}

} // namespace isofield
