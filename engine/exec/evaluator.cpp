#include "engine/exec/evaluator.h"

#include "engine/exec/field_inputs.h"
#include "engine/exec/graph.h"
#include "engine/exec/sensor_counts.h"
#include "engine/operators/predicate/algorithm.h"
#include "engine/operators/regions/regions.h"
#include "engine/operators/regions/tracker.h"
#include "engine/sources/value_census.h"

#include <utility>

namespace isofield {

namespace {

const std::vector<std::string> truthNames{"false", "true"};

NodeId beneathRestrictions(const Plan& plan, NodeId id) {
    while (std::holds_alternative<Restrict>(plan[id].operation) ||
           std::holds_alternative<KeepTimes>(plan[id].operation))
        id = plan[id].inputs[0];
    return id;
}

/// Of a large raster, some of its rows. Nullopt if they have no value.
std::optional<ValueRange> rangeOf(const Frame& frame) {
    const Raster& raster = frame.field;
    const Grid& grid = raster.grid();
    ValueCensus census;
    bool hasValue = false;
    for (int row = 0; row < grid.rows; row += int(grid.cellCount() >> 22) + 1) {
        const std::span cells{raster.row(row), std::size_t(grid.columns)};
        census.add(cells);
        hasValue = hasValue || std::any_of(cells.begin(), cells.end(), [](float cell) { return !std::isnan(cell); });
        raster.passed(row);
    }
    return hasValue ? std::optional{census.range(frame.map ? 10 : 2)} : std::nullopt;
}

Raster rasterOf(const Cells& cells, const Grid& grid) {
    return cells.raster ? onGrid(cells, grid).raster->shared() : filledWith(grid, cells.number);
}

/// The clock that a column has its frames by at this moment. `lead` is that of its query.
const std::vector<std::size_t>& clockFor(Graph& graph, NodeId column, const std::vector<std::size_t>& lead,
                                         const WindowBatch& windowBatch) {
    const std::vector<std::size_t>& own = graph[column].clock;
    // Live streams that are as fast close their windows apart, and none is a clock for another.
    if (!own.empty() && std::count(lead.begin(), lead.end(), own[0]) > 0 && graph.isLive(lead))
        return own;
    // A faster stream that falls silent must not silence a slower column.
    return !Graph::tickOf(lead, windowBatch) && Graph::tickOf(own, windowBatch) &&
                   graph.isOverdue(lead, windowBatch.end())
               ? own
               : lead;
}

} // namespace

struct Evaluator::Selection {
    Output output;
    /// Null if it has none.
    const ApplyPredicate* predicate = nullptr;
    /// What goes into the predicate.
    NodeId subject{};
    /// That of the query's fastest column. Columns of rows and of time do not lead each other.
    std::vector<std::size_t> clock{};
    /// The nodes behind it that cut windows, and those that interpolate grids.
    std::vector<NodeId> cuts{};
    std::vector<NodeId> fields{};
    std::vector<NodeId> images{};
    /// Its grid is its own, or its values are colours.
    bool isImage = false;
    /// What must be worked out: its subject, if thresholds are all that its predicate has.
    NodeId wanted{};
    /// Set if it searches its field directly.
    std::shared_ptr<PredicateAlgorithm> algorithm{};
    std::optional<Ground> ground{};
    Tracker tracker{};
    std::optional<ValueRange> range{};
    std::optional<Projection> toPlane{};
    /// What no threshold changes of its latest frame, for another one at the same moment.
    struct Whole {
        std::size_t serial = 0;
        Raster field;
        std::optional<std::pair<std::vector<Reading>, std::size_t>> sensors{};
    };
    std::shared_ptr<Whole> whole{};
};

Evaluator::Evaluator(const Plan& plan, Evaluator* earlier)
    : m_graph{std::make_unique<Graph>(plan, earlier ? earlier->m_graph.get() : nullptr)} {
    Graph& graph = *m_graph;
    const Plan& own = graph.plan();
    std::ignore = own.grid();
    std::map<std::size_t, std::vector<NodeId>> queries;
    for (const Output& output : own.outputs())
        queries[output.query].push_back(output.node);
    m_skipped.resize(queries.rbegin()->first + 1);

    for (const Output& output : own.outputs()) {
        Selection& selection =
            m_selections.emplace_back(Selection{output, std::get_if<ApplyPredicate>(&own[output.node].operation)});
        selection.subject = selection.predicate ? own[output.node].inputs[0] : output.node;
        std::vector<NodeId> peers = queries[output.query];
        if (const auto& clock = graph[output.node].clock; !clock.empty())
            std::erase_if(peers,
                          [&](NodeId id) { return graph.countsRows(graph[id].clock) != graph.countsRows(clock); });
        selection.clock = graph.clockOf(peers);
        for (const NodeId id : own.behind(output.node))
            if (own[id].flow == Flow::Windows || graph[id].sampler)
                (graph[id].sampler ? selection.fields : selection.cuts).push_back(id);
            else if (graph[id].scanGrid)
                selection.images.push_back(id);
        selection.isImage = output.isColour || own.isImage(output.node);
        selection.wanted = own[output.node].inputs.size() == 1 ? selection.subject : output.node;

        const auto* field = std::get_if<Interpolate>(&own[selection.subject].operation);
        const bool direct = field && field->field.type == ValueType::Float &&
                            graph[selection.subject].clock == selection.clock &&
                            (selection.predicate ? own[output.node].inputs.size() == 1 : own.outputs().size() == 1);
        if (direct)
            selection.algorithm = makeAlgorithm(selection.predicate ? selection.predicate->algorithm : Algorithm::Auto,
                                                selection.predicate ? selection.predicate->tileSide : 4);
        for (const NodeId id : {selection.subject, selection.wanted})
            direct ? graph.keepIndexed(id) : graph.want(id);
        for (Selection& old : earlier ? std::span{earlier->m_selections} : std::span<Selection>{}) {
            if (graph.predecessorOf(selection.subject) == old.subject) {
                selection.ground = old.ground;
                selection.range = old.range;
                selection.whole = old.whole;
                if (old.output.name == output.name && old.output.query == output.query)
                    selection.tracker = old.tracker;
            }
            if (graph.predecessorOf(output.node) == old.output.node && direct && old.algorithm)
                selection.algorithm = old.algorithm;
        }
    }
    graph.prepare();
}

Evaluator::~Evaluator() = default;

bool Evaluator::lacksHistory() const {
    return m_graph->lacksHistory();
}

RegionTracks Evaluator::tracks() const {
    RegionTracks all;
    for (const Selection& selection : m_selections)
        all[{selection.output.query, selection.output.name}] = selection.tracker;
    return all;
}

void Evaluator::adoptTracks(const RegionTracks& tracks) {
    for (Selection& selection : m_selections)
        if (const auto found = tracks.find({selection.output.query, selection.output.name}); found != tracks.end())
            selection.tracker.adopt(found->second);
}

std::vector<Notice> Evaluator::takeNotices() {
    return m_graph->takeNotices();
}

std::vector<std::string> Evaluator::remarks() const {
    std::vector<std::string> all(m_graph->plan().nodes().size());
    for (std::size_t i = 0; i < all.size(); ++i)
        all[i] = m_graph->flow().remarkOn(NodeId{i});
    return all;
}

void Evaluator::remember(const WindowBatch& windowBatch, const Workers& workers) {
    m_graph->advance(windowBatch, workers, true);
}

Frame Evaluator::evaluate(const Window& window, const Workers& workers, std::optional<std::size_t> number) {
    const std::size_t own = number.value_or(m_nextNumber);
    return std::move(evaluate(WindowBatch{{window}, {}, own}, workers, own).at(0));
}

Frame Evaluator::blankFrame(const Selection& selection, const Window& window, std::size_t number) {
    Frame frame;
    frame.number = number - std::min(m_skipped[selection.output.query], number);
    frame.query = selection.output.query;
    frame.name = selection.output.name;
    frame.start = window.start;
    frame.end = window.end;
    frame.slide = m_graph->slideOf((*m_graph)[selection.output.node].clock);
    frame.preview = window.preview;
    frame.isColour = selection.output.isColour;
    if (selection.isImage)
        frame.map = m_graph->plan().grid();
    if (selection.predicate) {
        frame.condition = selection.predicate->condition;
        frame.predicateText = selection.predicate->text;
        frame.textSeeksLows = selection.predicate->textSeeksLows;
    }
    return frame;
}

std::vector<Frame> Evaluator::arrivingFrames(const WindowBatch& windowBatch, std::size_t number) {
    std::vector<Frame> frames;
    for (Selection& selection : m_selections) {
        const Window* window = Graph::tickOf(selection.clock, windowBatch);
        std::optional<Raster> rows =
            window && selection.isImage ? m_graph->arrivingOf(selection.subject) : std::nullopt;
        if (!rows || selection.output.type != ValueType::Float)
            continue;
        Frame& frame = frames.emplace_back(blankFrame(selection, *window, number));
        frame.arriving = frame.preview = true;
        frame.field = std::move(*rows);
        frame.passing = CellMask{frame.field.grid()};
        describeSources(selection, frame);
        frame.range = selection.range ? *selection.range : rangeOf(frame).value_or(ValueRange{});
    }
    return frames;
}

std::vector<Frame> Evaluator::evaluate(const WindowBatch& windowBatch, const Workers& workers, std::size_t number,
                                       const RowListener& rows) {
    Stopwatch stopwatch;
    double listeningMs = 0;
    const auto progress = [&](double share) {
        Stopwatch listening;
        if (rows)
            rows(share, [&] { return arrivingFrames(windowBatch, number); });
        listeningMs += listening.lapMs();
    };
    const double indexMs = m_graph->advance(windowBatch, workers, false, progress),
                 fieldMs = stopwatch.lapMs() - indexMs - listeningMs;
    const bool isNew = !windowBatch.isPreview() && std::exchange(m_nextNumber, number + 1) != number + 1;
    std::vector<Frame> frames;
    for (std::size_t query = 0; query < m_skipped.size(); ++query) {
        const std::size_t first = frames.size();
        std::vector<NamedAnswer> values;
        std::optional<Frame> bare;
        for (Selection& selection : m_selections) {
            if (selection.output.query != query)
                continue;
            const std::vector<std::size_t>& clock =
                clockFor(*m_graph, selection.output.node, selection.clock, windowBatch);
            const Window* window = Graph::tickOf(clock, windowBatch);
            if (!window && !m_hasEvaluated)
                window = m_graph->latestOf(clock, windowBatch.end());
            if (!window || (!selection.algorithm && !m_graph->resultOf(selection.wanted, window->end).present))
                continue;
            Frame frame = blankFrame(selection, *window, number);
            frame.ms = {indexMs, fieldMs};
            if (m_graph->plan()[selection.output.node].flow == Flow::Raster) {
                frames.push_back(frameOf(selection, std::move(frame), workers));
                continue;
            }
            values.push_back(answerOf(selection, window->end));
            if (!bare)
                bare = frameOf(selection, std::move(frame), workers);
        }
        if (frames.size() == first && bare)
            frames.push_back(std::move(*bare));
        if (frames.size() > first)
            frames[first].values = std::move(values);
        else
            m_skipped[query] += isNew;
    }
    m_hasEvaluated = true;
    return frames;
}

Frame Evaluator::frameOf(Selection& selection, Frame frame, const Workers& workers) {
    const FrameNeeds& needs = m_graph->plan().needs;
    frame.hasRaster = m_graph->plan()[selection.output.node].flow == Flow::Raster;
    if (selection.algorithm) {
        search(selection, frame, workers);
    } else if (frame.hasRaster) {
        copyCells(selection, frame);
    } else if (needs.sensors) {
        frame.field = filledWith(m_graph->plan().grid(), noData);
        frame.passing = CellMask{frame.field.grid()};
    }
    if (frame.hasRaster && frame.hasPredicate())
        findRegionsOf(selection, frame);
    if (frame.trace)
        frame.trace->missedRegions = countMissedRegions(frame.passing, frame.trace->missed, frame.field.grid());
    describeSources(selection, frame);
    if (needs.sensors && frame.hasRaster)
        frame.fieldInputs = fieldInputsOf(*m_graph, selection.fields, frame);

    if (!selection.output.inStreamsRange && frame.hasRaster && needs.everyCell && !frame.isColour) {
        if (const std::optional<ValueRange> own = rangeOf(frame))
            selection.range = selection.range ? widened(*selection.range, *own) : *own;
        frame.range = selection.range.value_or(ValueRange{});
    }
    return frame;
}

void Evaluator::findRegionsOf(Selection& selection, Frame& frame) {
    // In a denser window, a few sensors more or less say nothing.
    constexpr std::size_t mostReadings = 50'000;
    const Grid& grid = frame.field.grid();
    if (frame.passingCells > 0 && (!selection.ground || selection.ground->grid() != grid))
        selection.ground.emplace(grid);
    Stopwatch stopwatch;
    Graph& graph = *m_graph;
    const Labelling labelling = labelRegions(frame.passing, grid);
    if (labelling.regions > 0)
        frame.regions = findRegions(frame, labelling, *selection.ground, graph.plan().needs.outlines);

    const NodeId source = beneathRestrictions(graph.plan(), selection.subject);
    const auto hasData = [&](Cell cell) {
        if (const float value = frame.field.at(cell); !selection.algorithm || !std::isnan(value) || isNoData(value))
            return !isNoData(value);
        const Cell within{cell.column % patchSide, cell.row % patchSide};
        PatchCells patch;
        graph[selection.subject].sampler->evaluate(
            {cell.column - within.column, cell.row - within.row},
            blocksOf({within.column, within.row, within.column + 1, within.row + 1}), patch, 0);
        return !std::isnan(patch.row(within.row)[within.column]);
    };
    const auto readings = [&] {
        const auto* field = std::get_if<Interpolate>(&graph.plan()[source].operation);
        const auto* observations = field && field->field.type == ValueType::Float && frame.condition.isSet()
                                       ? &graph[graph.plan()[source].inputs[0]].observations
                                       : nullptr;
        return observations && *observations && (*observations)->window().size() <= mostReadings
                   ? readingsIn((*observations)->component({field->field.value, field->field.type}).window)
                   : std::vector<Reading>{};
    };
    selection.tracker.follow(frame, labelling, {hasData, readings}, graph.plan().minAreaKm2);
    frame.ms.regions = stopwatch.lapMs();
}

void Evaluator::search(Selection& selection, Frame& frame, const Workers& workers) {
    Stopwatch stopwatch;
    const FrameNeeds& needs = m_graph->plan().needs;
    const Graph::Node& subject = (*m_graph)[selection.subject];
    const bool isWhole = needs.everyCell && !needs.trace && !frame.preview && selection.predicate &&
                         selection.predicate->algorithm == Algorithm::Auto;
    if (isWhole && !m_hasEvaluated && selection.whole && selection.whole->serial == subject.serial) {
        frame.field = selection.whole->field.shared();
        frame.passing = cellsPassing(frame.field, frame.condition);
        frame.passingCells = frame.passing.count();
        frame.interpolatedCells = frame.field.grid().cellCount();
        frame.ms.field += stopwatch.lapMs();
        return;
    }
    selection.whole.reset();
    Search search{*subject.sampler, workers, needs, frame};
    search.trace.algorithm = selection.predicate ? selection.predicate->algorithm : Algorithm::Auto;
    selection.algorithm->run(search);
    search.trace.ms = frame.ms.index + (frame.ms.field += stopwatch.lapMs());
    search.finish();
    if (isWhole)
        selection.whole = std::make_shared<Selection::Whole>(Selection::Whole{subject.serial, frame.field.shared()});
    frame.ms.field += stopwatch.lapMs();
}

void Evaluator::copyCells(const Selection& selection, Frame& frame) {
    Stopwatch stopwatch;
    Graph& graph = *m_graph;
    const Grid grid = graph.flow()[selection.wanted].grid.value_or(graph.plan().grid());
    const Graph::Result& subject = graph.resultOf(selection.subject, frame.end);
    frame.field = rasterOf(subject.cells, grid);
    frame.classes = selection.output.type == ValueType::Bool ? truthNames : subject.classes;
    if (selection.wanted == selection.subject) {
        frame.passing = selection.predicate ? cellsPassing(frame.field, frame.condition) : CellMask{grid};
    } else {
        const Raster judged = rasterOf(graph.resultOf(selection.wanted, frame.end).cells, grid),
                     values = std::exchange(frame.field, Raster{grid});
        frame.passing = cellsPassing(judged);
        // Where the predicate cannot be judged, nothing may look safe.
        std::transform(judged.cells().begin(), judged.cells().end(), values.cells().begin(),
                       frame.field.cells().begin(),
                       [](float verdict, float cell) { return isNoData(verdict) ? noData : cell; });
    }
    frame.passingCells = selection.predicate ? frame.passing.count() : 0;
    for (const NodeId field : selection.fields)
        frame.interpolatedCells += graph[field].interpolatedCells;
    frame.ms.field += stopwatch.lapMs();
}

void Evaluator::describeSources(Selection& selection, Frame& frame) {
    Graph& graph = *m_graph;
    const Plan& plan = graph.plan();
    for (const NodeId cut : selection.cuts) {
        const Graph::Node& node = graph[cut];
        if (!node.observations || frame.end - node.window->end > 2 * node.interval)
            continue;
        frame.samples += node.observations->window().size();
        frame.simulated = frame.simulated || (node.feed && node.feed->info().scene.simulated);
        const auto field = std::find_if(selection.fields.begin(), selection.fields.end(),
                                        [&](NodeId id) { return plan[id].inputs[0] == cut; });
        if (field != selection.fields.end() && graph[*field].indexed)
            frame.offGrid += graph[*field].indexed->offGrid();
    }
    for (const NodeId image : selection.images)
        frame.simulated = frame.simulated || (graph[image].feed && graph[image].feed->info().scene.simulated);
    frame.unit = unitOf(selection);
    if (selection.cuts.empty())
        return;
    const Graph::Node& first =
        graph[selection.fields.empty() ? selection.cuts[0] : plan[selection.fields[0]].inputs[0]];
    if (first.feed)
        frame.range = first.feed->range();
    if (selection.fields.empty() || !graph[selection.fields[0]].indexed || selection.isImage)
        return;

    const NodeId id = selection.fields[0];
    const auto& field = std::get<Interpolate>(plan[id].operation);
    const ReadSensors& read = *plan.find<ReadSensors>(id);
    const bool ofValue = field.field.value == Formula{};
    const std::string column = read.options.value.empty() && first.feed ? first.feed->quantity() : read.options.value;
    frame.provenance = {field.field.interpolator,
                        field.method,
                        read.stream,
                        ofValue && !column.empty() ? column : field.field.value.describe(),
                        first.window->start,
                        first.window->end,
                        id == beneathRestrictions(plan, selection.subject) && field.field.type == ValueType::Float,
                        first.feed ? std::shared_ptr<const SensorNames>{first.feed, &first.feed->names()} : nullptr,
                        field.field.type == ValueType::Bool ? truthNames : graph[id].readingClasses,
                        ofValue};
    if (!plan.needs.sensors)
        return;
    Selection::Whole* whole = selection.algorithm ? selection.whole.get() : nullptr;
    if (whole && whole->sensors) {
        std::tie(frame.readings, frame.sensorsReporting) = *whole->sensors;
    } else {
        frame.readings = graph[id].sharesIndex
                             ? readingsIn(first.observations->component({field.field.value, field.field.type}).window)
                             : graph[id].indexed->readings();
        frame.sensorsReporting = countSensors(frame.readings);
        if (whole)
            whole->sensors = {frame.readings, frame.sensorsReporting};
    }
    if (frame.offGrid > 0 && frame.provenance->direct && first.feed && first.feed->info().live)
        frame.outside = readingsOutside(first.observations->component({field.field.value, field.field.type}).window,
                                        frame.field.grid().extent());
    if (first.feed)
        findSilentStations(*first.feed, first.observations->window(), selection.toPlane, frame);
}

std::string Evaluator::unitOf(const Selection& selection) {
    std::string unit = selection.output.unit;
    if (unit.starts_with(Output::streamsUnit) && !selection.cuts.empty()) {
        const NodeId cut =
            selection.fields.empty() ? selection.cuts[0] : m_graph->plan()[selection.fields[0]].inputs[0];
        const auto& feed = (*m_graph)[cut].feed;
        unit = feed && !feed->unit().empty() ? feed->unit() + unit.substr(1) : "";
    }
    for (const std::string_view cancelled : {"/h·h", "/min·min", "/s·s"})
        if (unit.ends_with(cancelled))
            unit.erase(unit.size() - cancelled.size());
    return unit;
}

NamedAnswer Evaluator::answerOf(const Selection& selection, Time now) {
    const Graph::Result& result = m_graph->resultOf(selection.output.node, now);
    NamedAnswer answer{selection.output.name, unitOf(selection), result.answer};
    if (const float number = result.cells.number; !std::isnan(number))
        answer.value = selection.output.type == ValueType::String ? Answer{result.classes.at(std::size_t(number))}
                       : selection.output.type == ValueType::Bool ? Answer{number != 0}
                                                                  : Answer{number};
    return answer;
}

} // namespace isofield
