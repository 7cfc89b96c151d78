#include "engine/runtime/graph.h"

#include <algorithm>

namespace isofield {
namespace {

bool holdTheSameReadings(const Window& a, const Window& b) {
    const auto isWholePane = [](const Window& window) {
        return window.slices.size() == 1 && window.size() == window.slices[0].pane->size();
    };
    if (!isWholePane(a) || !isWholePane(b))
        return false;
    const ReadingBatch &first = *a.slices[0].pane, &second = *b.slices[0].pane;
    return std::tie(first.id, first.time, first.x, first.y) == std::tie(second.id, second.time, second.x, second.y);
}

BlockSet blocksWith(const CellMask& cells, CellBox patch) {
    BlockSet blocks = 0;
    for (int row = patch.top; row < patch.bottom; ++row)
        for (int left = 0; left < patchSide; left += blockSide)
            if (cells.row(row)[std::size_t(patch.left / patchSide)] >> left & 0xF)
                blocks |= blocksOf({left, row - patch.top, left + 1, row - patch.top + 1});
    return blocks;
}

/// Turns a window's places of classes into those of a list that only grows, so that a class keeps its colour.
void renumberClasses(Raster& raster, const std::vector<std::string>& own, std::vector<std::string>& known) {
    if (known.size() > 4096)
        known.clear();
    const std::size_t before = known.size();
    std::vector<float> places;
    for (const std::string& name : own) {
        const auto place =
            std::size_t(std::find(known.begin(), known.begin() + std::ptrdiff_t(before), name) - known.begin());
        places.push_back(float(place < before ? place : known.size()));
        if (place == before)
            known.push_back(name);
    }
    for (float& cell : raster.cells())
        cell = std::isnan(cell) ? cell : places[std::size_t(cell)];
}

} // namespace

CellMask cellsWithValues(const Raster& raster) {
    CellMask mask{raster.grid()};
    for (int row = 0; row < raster.grid().rows; ++row)
        for (int column = 0; column < raster.grid().columns; ++column)
            if (!std::isnan(raster.at({column, row})))
                mask.set({column, row});
    return mask;
}

Graph::Graph(Plan plan, Graph* earlier)
    : m_plan{std::move(plan)}, m_cuts{cutsOf(m_plan)}, m_nodes(m_plan.nodes().size()) {
    for (const PlanNode& node : m_plan.nodes()) {
        const auto isTheSame = [&](const PlanNode& old) {
            const auto follows = [&](NodeId input, NodeId oldInput) { return predecessorOf(input) == oldInput; };
            const auto* read = std::get_if<ReadSensors>(&node.operation);
            const auto* oldRead = std::get_if<ReadSensors>(&old.operation);
            // A live stream that gains a column is still the same stream.
            if (read && oldRead)
                return read->stream == oldRead->stream && read->options.exclude == oldRead->options.exclude &&
                       read->options.where == oldRead->options.where;
            return std::equal(node.inputs.begin(), node.inputs.end(), old.inputs.begin(), old.inputs.end(), follows) &&
                   node.operation == old.operation;
        };
        std::optional<NodeId>& predecessor = m_predecessors.emplace_back();
        if (const auto& old = earlier ? earlier->m_plan.nodes() : m_plan.nodes();
            earlier && std::any_of(old.begin(), old.end(), isTheSame))
            predecessor = NodeId(std::find_if(old.begin(), old.end(), isTheSame) - old.begin());
    }
    std::size_t cuts = 0;
    for (std::size_t i = 0; i < m_nodes.size(); ++i) {
        const PlanNode& node = m_plan.nodes()[i];
        if (m_predecessors[i])
            m_nodes[i] = (*earlier)[*m_predecessors[i]];
        else
            setUp(NodeId{i});
        m_nodes[i].wanted = m_nodes[i].searched = false;
        if (m_nodes[i].sharesIndex)
            m_nodes[i].indexed = nullptr;
        m_nodes[i].clock = node.flow == Flow::Windows ? std::vector{cuts++} : clockOf(node.inputs);
        m_lacksHistory = m_lacksHistory || (!m_predecessors[i] && (m_nodes[i].recent || m_cuts.size() > 1));
    }
}

void Graph::setUp(NodeId id) {
    Node& node = (*this)[id];
    const PlanNode& planned = m_plan[id];
    const auto* combination = std::get_if<Combine>(&planned.operation);
    for (const NodeId input : planned.inputs)
        if (const auto& grid = (*this)[input].grid; grid && planned.flow == Flow::Raster)
            node.grid = !node.grid    ? *grid
                        : combination ? gridFor(combination->op, *node.grid, *grid)
                                      : finerOf(*node.grid, *grid);
    std::visit(Overloaded{[&](const Interpolate& field) {
                              const Interpolator& interpolator = interpolatorCalled(field.field.interpolator);
                              node.grid = field.grid;
                              node.sampler = interpolator.samplerFor(field.grid, interpolator.adapted(field.method));
                              if (field.only)
                                  node.clip.emplace(field.grid, *field.only);
                          },
                          [&](const Resample& resample) { node.grid = resample.grid; },
                          [&](const Restrict& restriction) {
                              node.grid = node.clip.emplace(*node.grid, restriction.place).cropped();
                          },
                          [&](const Accumulate& accumulate) { node.recent.emplace(accumulate.operation); },
                          [&](const Constant& constant) {
                              std::visit(Overloaded{[&](float number) { node.result.cells.number = number; },
                                                    [&](Point point) { node.result.answer = point; }},
                                         constant.value);
                          },
                          [](const auto&) {}},
               planned.operation);
    if (const Operator& op = planned.operation; std::holds_alternative<InterpolateAt>(op) ||
                                                std::holds_alternative<FollowSensor>(op) ||
                                                std::holds_alternative<PickCell>(op)) {
        node.toPlane.emplace(Crs{}, m_plan.grid().crs);
        node.toLonLat.emplace(m_plan.grid().crs, Crs{});
    }
}

std::vector<std::size_t> Graph::clockOf(const std::vector<NodeId>& ids) const {
    std::vector<std::size_t> clock;
    Duration shortest = Duration::max();
    for (const NodeId id : ids)
        for (const std::size_t cut : m_nodes[std::size_t(id)].clock) {
            shortest = std::min(shortest, m_cuts[cut].slide());
            if (std::count(clock.begin(), clock.end(), cut) == 0)
                clock.push_back(cut);
        }
    std::erase_if(clock, [&](std::size_t cut) { return m_cuts[cut].slide() > shortest; });
    return clock;
}

const Window* Graph::tickOf(const std::vector<std::size_t>& clock, const Moment& moment) {
    for (const std::size_t cut : clock)
        for (const Window& window : moment.windows)
            if (window.cut == cut)
                return &window;
    return nullptr;
}

void Graph::want(NodeId id) {
    for (const NodeId part : m_plan.behind(id))
        (*this)[part].wanted = true;
}

const Graph::Result& Graph::resultOf(NodeId id, Time now) const {
    static const Result none;
    const Node& node = m_nodes[std::size_t(id)];
    if (node.clock.empty())
        return node.result;
    return node.window && now - node.window->end <= 2 * node.interval && node.window->end - now <= node.interval
               ? node.result
               : none;
}

const Window* Graph::latestOf(const std::vector<std::size_t>& clock, Time now) const {
    for (std::size_t i = 0; i < m_nodes.size(); ++i)
        if (const Node& node = m_nodes[i]; m_plan.nodes()[i].flow == Flow::Windows && node.window &&
                                           std::count(clock.begin(), clock.end(), node.clock[0]) > 0 &&
                                           now - node.window->end <= 2 * node.interval)
            return &*node.window;
    return nullptr;
}

double Graph::advance(const Moment& moment, const Workers& workers, bool mayBePast) {
    static const SensorNames noNames;
    m_indexMs = 0;
    m_done.assign(m_nodes.size(), false);
    for (std::size_t i = 0; i < m_nodes.size(); ++i) {
        Node& node = m_nodes[i];
        const Window* window = tickOf(node.clock, moment);
        if (!window || (mayBePast && node.window && moment.serial < node.serial))
            continue;
        workers.throwIfStopped();
        if (node.window && node.serial != moment.serial && !node.window->preview)
            node.previousEnd = node.window->end;
        node.serial = moment.serial;
        node.window = Window{window->start, window->end, {}, window->preview};
        const Duration slide = m_cuts[window->cut].slide();
        node.interval = slide > Duration{}
                            ? slide
                            : window->end - (node.previousEnd > dawnOfTime ? node.previousEnd : window->start);

        if (const PlanNode& planned = m_plan.nodes()[i]; planned.flow == Flow::Windows) {
            node.feed = window->cut < moment.feeds.size() ? moment.feeds[window->cut] : nullptr;
            node.observations.emplace(*window, node.feed ? node.feed->names() : noNames,
                                      m_plan.find<ReadSensors>(NodeId{i})->options.valuesMayBeNull());
        } else if (node.sampler && !m_done[i]) {
            interpolate(NodeId{i}, workers);
        } else if (node.wanted && !node.sampler) {
            node.result = step(NodeId{i}, window->end, moment);
        }
    }
    return m_indexMs;
}

/// Fields of the same readings that differ only in their values share one index and one search.
void Graph::interpolate(NodeId id, const Workers& workers) {
    const auto& own = std::get<Interpolate>(m_plan[id].operation);
    const ObservationField& observations = *(*this)[m_plan[id].inputs[0]].observations;
    Stopwatch stopwatch;
    std::vector<NodeId> ids{id};
    std::vector<Component> components{observations.component({own.field.value, own.field.type})};
    GridSampler& sampler = *(*this)[id].sampler;
    sampler.prepare(components[0].window, workers);

    std::vector<std::span<const float>> values;
    for (std::size_t i = std::size_t(id) + 1; i < m_nodes.size() && (*this)[id].wanted; ++i) {
        const auto* other = std::get_if<Interpolate>(&m_plan.nodes()[i].operation);
        if (!other || !m_nodes[i].wanted || m_nodes[i].searched || m_done[i] ||
            m_plan.nodes()[i].inputs != m_plan[id].inputs ||
            std::tie(other->grid, other->method, other->field.interpolator, other->only) !=
                std::tie(own.grid, own.method, own.field.interpolator, own.only))
            continue;
        if (Component component = observations.component({other->field.value, other->field.type});
            holdTheSameReadings(component.window, components[0].window)) {
            values.emplace_back(component.window.slices[0].pane->value);
            components.push_back(std::move(component));
            ids.push_back(NodeId{i});
        }
    }
    if (!values.empty() && !sampler.attach(values))
        ids.resize(1);
    m_indexMs += stopwatch.lapMs();
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Node& member = (*this)[ids[i]];
        member.indexed = &sampler;
        member.sharesIndex = i > 0;
        member.readingClasses = components[i].classes;
    }
    if ((*this)[id].wanted)
        sample(ids, components, workers);
}

void Graph::sample(const std::vector<NodeId>& ids, const std::vector<Component>& components, const Workers& workers) {
    const Node& first = (*this)[ids[0]];
    const Patches patches{*first.grid};
    std::vector<std::shared_ptr<Raster>> rasters(ids.size());
    std::generate(rasters.begin(), rasters.end(), [&] { return std::make_shared<Raster>(*first.grid); });
    std::vector<PatchCells> buffers(workers.threads() * ids.size());
    workers.parallelFor(patches.count(), [&](std::size_t index, unsigned worker) {
        const CellBox patch = patches[index];
        const std::span<PatchCells> out = std::span{buffers}.subspan(worker * ids.size(), ids.size());
        const BlockSet blocks =
            first.clip ? blocksWith(first.clip->kept(), patch) : blocksOf({0, 0, patch.width(), patch.height()});
        for (PatchCells& cells : first.clip ? out : out.first(0))
            cells.cells.fill(noData);
        if (blocks)
            first.sampler->evaluateAll({patch.left, patch.top}, blocks, out, worker);
        for (std::size_t i = 0; i < ids.size(); ++i)
            for (int row = 0; row < patch.height(); ++row)
                std::copy_n(out[i].row(row), patch.width(), rasters[i]->row(patch.top + row) + patch.left);
    });
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Node& node = (*this)[ids[i]];
        if (components[i].type == ValueType::String)
            renumberClasses(*rasters[i], components[i].classes, node.result.classes);
        node.result.cells = {rasters[i]};
        node.interpolatedCells = first.clip ? first.clip->kept().count() : first.grid->cellCount();
        m_done[std::size_t(ids[i])] = true;
    }
}

} // namespace isofield
