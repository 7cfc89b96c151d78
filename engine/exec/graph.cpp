#include "engine/exec/graph.h"

#include "engine/base/text.h"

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

BlockSet blocksWith(const Clip& clip, CellBox patch) {
    BlockSet blocks = 0;
    for (int row = patch.top; row < patch.bottom; ++row)
        for (const Clip::Run run : clip.runsIn(row))
            if (const CellBox kept = patch.within({run.left, row, run.right, row + 1}); !kept.empty())
                blocks |=
                    blocksOf({kept.left - patch.left, row - patch.top, kept.right - patch.left, row - patch.top + 1});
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

Graph::Graph(Plan plan, Graph* earlier)
    : m_plan{std::move(plan)}, m_cuts{windowSpecsOf(m_plan)}, m_nodes(m_plan.nodes().size()) {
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
        m_nodes[i].wanted = m_nodes[i].selected = m_nodes[i].searched = false;
        if (m_nodes[i].sharesIndex)
            m_nodes[i].indexed = nullptr;
        m_nodes[i].clock = node.flow == Flow::Windows ? std::vector{cuts} : clockOf(node.inputs);
        for (std::size_t cut = 0; m_nodes[i].scanGrid && cut < m_cuts.size(); ++cut)
            if (m_cuts[cut].scanner == m_cuts[cuts].scanner)
                m_nodes[i].clock.push_back(cut);
        if (node.flow == Flow::Windows || m_nodes[i].scanGrid)
            m_nodes[i].cut = cuts++;
        m_lacksHistory = m_lacksHistory || (!m_predecessors[i] && (m_nodes[i].recent || m_cuts.size() > 1));
    }
}

void Graph::setUp(NodeId id) {
    Node& node = (*this)[id];
    const PlanNode& planned = m_plan[id];
    std::visit(Overloaded{[&](const Interpolate& field) {
                              const Interpolator& interpolator = interpolatorCalled(field.field.interpolator);
                              node.sampler = interpolator.samplerFor(field.grid, interpolator.adapted(field.method));
                              if (field.only)
                                  node.clip = std::make_shared<const Clip>(field.grid, *field.only);
                          },
                          [&](const ReadImage& image) { node.scanGrid = image.schema.grid; },
                          [&](const Accumulate& accumulate) { node.recent.emplace(accumulate.operation); },
                          [&](const Constant& constant) {
                              std::visit(Overloaded{[&](float number) { node.result.cells.number = number; },
                                                    [&](Point point) { node.result.answer = point; }},
                                         constant.value);
                          },
                          [](const auto&) {}},
               planned.operation);
    if (std::holds_alternative<InterpolateAt>(planned.operation) ||
        std::holds_alternative<FollowSensor>(planned.operation)) {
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
    // Streams that are as fast, but out of step, would each make a frame. Sensors lead, or else the first scanner.
    const auto leader =
        std::find_if(clock.begin(), clock.end(), [&](std::size_t cut) { return !m_cuts[cut].isImage(); });
    if (!clock.empty() && shortest < longestDuration)
        std::erase_if(clock, [&, scanner = leader == clock.end() ? m_cuts[clock[0]].scanner : ""](std::size_t cut) {
            return m_cuts[cut].scanner != scanner;
        });
    return clock;
}

const Window* Graph::tickOf(const std::vector<std::size_t>& clock, const WindowBatch& windowBatch) {
    for (const std::size_t cut : clock)
        for (const Window& window : windowBatch.windows)
            if (window.cut == cut)
                return &window;
    return nullptr;
}

bool Graph::countsRows(const std::vector<std::size_t>& clock) const {
    return !clock.empty() && !m_cuts[clock[0]].isImage() && m_cuts[clock[0]].slide() == Duration{};
}

const Feed* Graph::feedOf(std::size_t cut) const {
    for (std::size_t i = 0; i < m_nodes.size(); ++i)
        if (m_plan.nodes()[i].flow == Flow::Windows && m_nodes[i].cut == cut)
            return m_nodes[i].feed.get();
    return nullptr;
}

bool Graph::isLive(const std::vector<std::size_t>& clock) const {
    return std::any_of(clock.begin(), clock.end(), [&](std::size_t cut) {
        const Feed* feed = feedOf(cut);
        return feed && feed->info().live;
    });
}

Duration Graph::slideOf(const std::vector<std::size_t>& clock) const {
    for (std::size_t i = 0; i < m_nodes.size() && !clock.empty(); ++i)
        if (const auto* image = std::get_if<ReadImage>(&m_plan.nodes()[i].operation);
            image && m_nodes[i].cut == clock[0] && !image->schema.knowsInterval)
            return {};
    return clock.empty() ? Duration{} : m_cuts[clock[0]].slide();
}

bool Graph::isOverdue(const std::vector<std::size_t>& clock, Time now) const {
    const Window* latest = latestOf(clock, now);
    return !countsRows(clock) && (!latest || now - latest->end >= m_cuts[clock[0]].slide());
}

void Graph::want(NodeId id) {
    (*this)[id].selected = true;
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
        if (const Node& node = m_nodes[i]; (m_plan.nodes()[i].flow == Flow::Windows || node.scanGrid) && node.window &&
                                           std::count(clock.begin(), clock.end(), node.cut) > 0 &&
                                           now - node.window->end <= 2 * node.interval)
            return &*node.window;
    return nullptr;
}

void Graph::tick(NodeId id, const Window& window, const WindowBatch& windowBatch) {
    static const SensorNames noNames;
    Node& node = (*this)[id];
    if (node.window && node.serial != windowBatch.serial && !node.window->preview)
        node.previousEnd = node.window->end;
    node.serial = windowBatch.serial;
    node.window = Window{window.start, window.end, {}, window.preview};
    const Duration slide = m_cuts[window.cut].slide();
    node.interval =
        slide > Duration{} ? slide : window.end - (node.previousEnd > dawnOfTime ? node.previousEnd : window.start);
    const std::optional<Duration> gap = window.scan ? window.scan->leastGap : std::nullopt;
    node.guessesInterval = gap == Duration{};
    node.interval = gap > Duration{} ? *gap : node.interval;
    if (m_plan[id].flow == Flow::Windows) {
        node.feed = window.cut < windowBatch.feeds.size() ? windowBatch.feeds[window.cut] : nullptr;
        node.observations.emplace(window, node.feed ? node.feed->names() : noNames,
                                  m_plan.find<ReadSensors>(id)->options.valuesMayBeNull());
    }
}

/// Stored streams of one slide have their windows together, so one that has none has ended. Its last is no reading of
/// the present.
void Graph::expireEnded(const WindowBatch& windowBatch) {
    const auto hasEnded = [&](std::size_t cut) {
        const auto isInStep = [&](const Window& other) {
            return !m_cuts[other.cut].isImage() && m_cuts[other.cut].slide() == m_cuts[cut].slide();
        };
        const Feed* feed = feedOf(cut);
        return feed && !feed->info().live && m_cuts[cut].slide() > Duration{} &&
               std::any_of(windowBatch.windows.begin(), windowBatch.windows.end(), isInStep);
    };
    for (Node& node : m_nodes)
        if (!windowBatch.isPreview() && node.window && node.window->end < windowBatch.end() &&
            std::all_of(node.clock.begin(), node.clock.end(), hasEnded))
            node.interval = {};
}

void Graph::warnIfOutOfStep(const Node& node, const Window& window) {
    if (node.clock.size() > 1 && node.window && !node.window->preview && window.end < node.window->end &&
        isLive(node.clock) && !std::exchange(m_hasWarnedOfStep, true))
        m_notices.push_back({Notice::Level::Warning, "the stream " + inQuotes(m_cuts[window.cut].stream) +
                                                         " is behind another that it is "
                                                         "combined with, so that layer lacks data from " +
                                                         formatTime(window.end) +
                                                         "; give each stream a layer and a rule of its own as well"});
}

double Graph::advance(const WindowBatch& windowBatch, const Workers& workers, bool mayBePast,
                      const std::function<void(double)>& progress) {
    m_indexMs = 0;
    m_due.assign(m_nodes.size(), false);
    for (std::size_t i = 0; i < m_nodes.size(); ++i)
        if (const Window* window = tickOf(m_nodes[i].clock, windowBatch);
            window && !(mayBePast && m_nodes[i].window && windowBatch.serial < m_nodes[i].serial)) {
            warnIfOutOfStep(m_nodes[i], *window);
            tick(NodeId{i}, *window, windowBatch);
            m_due[i] = m_plan.nodes()[i].flow != Flow::Windows;
        }
    expireEnded(windowBatch);
    takeScans(windowBatch);
    for (int level = 0; level < m_flow->levels(); ++level) {
        for (std::size_t i = 0; i < m_nodes.size(); ++i) {
            if (!m_due[i] || (*m_flow)[NodeId{i}].level != level)
                continue;
            workers.throwIfStopped();
            if (m_nodes[i].sampler)
                interpolate(NodeId{i}, workers);
            else if (m_nodes[i].wanted)
                m_nodes[i].result = step(NodeId{i}, workers);
        }
        for (RasterFlow::Group& group : m_flow->groups())
            if (const NodeId first = group.members[0]; m_due[std::size_t(first)] && (*m_flow)[first].level == level)
                runPass(group, workers, progress);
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
        if (!other || !m_nodes[i].wanted || m_nodes[i].searched || !m_due[i] ||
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
    const Grid& grid = *(*m_flow)[ids[0]].grid;
    const Patches patches{grid};
    std::vector<std::shared_ptr<Raster>> rasters(ids.size());
    std::generate(rasters.begin(), rasters.end(), [&] { return std::make_shared<Raster>(grid); });
    std::vector<PatchCells> buffers(workers.threads() * ids.size());
    workers.parallelFor(patches.count(), [&](std::size_t index, unsigned worker) {
        const CellBox patch = patches[index];
        const std::span<PatchCells> out = std::span{buffers}.subspan(worker * ids.size(), ids.size());
        const BlockSet blocks =
            first.clip ? blocksWith(*first.clip, patch) : blocksOf({0, 0, patch.width(), patch.height()});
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
        node.interpolatedCells = first.clip ? first.clip->count() : grid.cellCount();
        m_due[std::size_t(ids[i])] = false;
    }
}

} // namespace isofield
