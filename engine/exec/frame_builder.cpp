#include "engine/exec/frame_builder.h"

#include "engine/exec/stopwatch.h"
#include "engine/operators/field/uncertain_field.h"
#include "engine/operators/regions/regions.h"
#include "engine/sources/value_census.h"

namespace isofield {
namespace {

/// The range of a frame's values, which for a large raster comes of some of its rows. Nullopt if those have no value.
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

} // namespace

FrameBuilder::FrameBuilder(Graph& graph, Output output)
    : m_graph{&graph}, m_output{std::move(output)},
      m_predicate{std::get_if<ApplyPredicate>(&graph.plan()[m_output.node].operation)},
      m_subject{m_predicate ? graph.plan()[m_output.node].inputs[0] : m_output.node},
      m_wanted{graph.plan()[m_output.node].inputs.size() == 1 ? m_subject : m_output.node},
      m_isImage{m_output.isColour || graph.plan().isImage(m_output.node)}, m_sources{graph, m_output, m_subject} {
    const std::vector<Output> outputs = graph.plan().outputs();
    const std::vector<std::size_t>& clock = graph[m_output.node].clock;
    std::vector<NodeId> peers;
    for (const Output& other : outputs)
        if (other.query == m_output.query &&
            (clock.empty() || graph.countsRows(graph[other.node].clock) == graph.countsRows(clock)))
            peers.push_back(other.node);
    m_queryClock = graph.clockOf(peers);

    const auto* field = graph.find<Interpolate>(m_subject);
    if (field && field->descriptor().field.type == ValueType::Float && graph[m_subject].clock == m_queryClock &&
        (m_predicate ? m_wanted == m_subject : outputs.size() == 1))
        m_algorithm = makeAlgorithm(m_predicate ? m_predicate->algorithm : Algorithm::Auto,
                                    m_predicate ? m_predicate->tileSide : 4);
    for (const NodeId id : {m_subject, m_wanted})
        m_algorithm ? graph.keepIndexed(id) : graph.want(id);
}

void FrameBuilder::takeOver(const FrameBuilder& old) {
    if (m_graph->predecessorOf(m_subject) == old.m_subject) {
        m_ground = old.m_ground;
        m_range = old.m_range;
        m_whole = old.m_whole;
    }
    // A map that has grown has the same regions.
    const auto* field = m_graph->find<Interpolate>(m_subject);
    const auto* oldField = old.m_graph->find<Interpolate>(old.m_subject);
    const bool hasGrown =
        field && oldField && field->descriptor().grid != oldField->descriptor().grid &&
        field->descriptor().grid.crs == oldField->descriptor().grid.crs &&
        field->descriptor().field == oldField->descriptor().field &&
        m_graph->predecessorOf(m_graph->plan()[m_subject].inputs[0]) == old.m_graph->plan()[old.m_subject].inputs[0];
    if ((hasGrown || m_graph->predecessorOf(m_subject) == old.m_subject) && old.m_output.name == m_output.name &&
        old.m_output.query == m_output.query)
        m_tracks = old.m_tracks;
    if (m_graph->predecessorOf(m_output.node) == old.m_output.node && m_algorithm && old.m_algorithm)
        m_algorithm = old.m_algorithm;
}

Frame FrameBuilder::blank(const Window& window, std::size_t number) const {
    Frame frame;
    frame.number = number;
    frame.query = m_output.query;
    frame.name = m_output.name;
    frame.start = window.start;
    frame.end = window.end;
    frame.slide = m_graph->slideOf((*m_graph)[m_output.node].clock);
    frame.preview = window.preview;
    frame.isColour = m_output.isColour;
    if (m_isImage)
        frame.map = m_graph->plan().grid();
    if (m_predicate) {
        frame.condition = m_predicate->condition;
        frame.predicateText = m_predicate->text;
        frame.textSeeksLows = m_predicate->textSeeksLows;
    }
    return frame;
}

std::optional<Frame> FrameBuilder::arriving(const Window& window, std::size_t number) {
    std::optional<Raster> rows = m_isImage ? m_graph->arrivingOf(m_subject) : std::nullopt;
    if (!rows || m_output.type != ValueType::Float)
        return std::nullopt;
    Frame frame = blank(window, number);
    frame.arriving = frame.preview = true;
    frame.field = std::move(*rows);
    frame.passing = CellMask{frame.field.grid()};
    m_sources.describe(frame, nullptr);
    frame.range = m_range ? *m_range : rangeOf(frame).value_or(ValueRange{});
    return frame;
}

Frame FrameBuilder::complete(Frame frame, const Workers& workers, bool mayReuse) {
    const FrameNeeds& needs = m_graph->plan().needs;
    frame.hasRaster = isRaster();
    if (m_algorithm) {
        search(frame, workers, mayReuse);
    } else if (frame.hasRaster) {
        copyCells(frame);
    } else if (needs.sensors) {
        frame.field = filledWith(m_graph->plan().grid(), noData);
        frame.passing = CellMask{frame.field.grid()};
    }
    Stopwatch stopwatch;
    FrameSources::DirectReadings readings =
        frame.hasRaster ? m_sources.directReadings(frame, workers) : FrameSources::DirectReadings{};
    frame.ms.regions = stopwatch.lapMs();
    if (const GridSampler* sampler = frame.hasRaster ? m_sources.uncertainSampler() : nullptr)
        completeKriged(frame, *sampler, readings.passing, workers);
    if (frame.hasRaster && frame.hasPredicate())
        trackRegions(frame, std::move(readings), workers);
    if (frame.trace)
        frame.trace->missedRegions = countMissedRegions(frame.passing, frame.trace->missed, frame.field.grid());
    m_sources.describe(frame, m_algorithm && m_whole ? &m_whole->sensors : nullptr);
    if (needs.sensors && frame.hasRaster)
        frame.fieldInputs = m_sources.fieldInputsOf(frame);

    if (needs.places && frame.hasRaster && !frame.isColour && frame.classes.empty())
        m_tracks.places.follow(frame, m_graph->plan().places);

    if (!m_output.inStreamsRange && frame.hasRaster && needs.everyCell && !frame.isColour) {
        if (const std::optional<ValueRange> own = rangeOf(frame))
            m_range = m_range ? widened(*m_range, *own) : *own;
        frame.range = m_range.value_or(ValueRange{});
    }
    return frame;
}

void FrameBuilder::search(Frame& frame, const Workers& workers, bool mayReuse) {
    Stopwatch stopwatch;
    const FrameNeeds& needs = m_graph->plan().needs;
    const std::size_t serial = (*m_graph)[m_subject].timing.serial;
    const bool isExact = !needs.trace && (!m_predicate || m_predicate->algorithm == Algorithm::Auto),
               isWhole = needs.everyCell && isExact && !frame.preview && m_predicate;
    const GridSampler& sampler = m_graph->find<Interpolate>(m_subject)->sampler();
    const bool isUncertain = needs.uncertainty && sampler.transform();
    if (!isWhole || !mayReuse || !m_whole || m_whole->serial != serial || m_whole->leftOut != m_sources.leftOut() ||
        isUncertain != (m_whole->uncertainty != nullptr))
        m_whole.reset();
    if (m_whole || (isUncertain && isExact)) {
        UncertainField cells = m_whole ? UncertainField{m_whole->field.shared(), m_whole->uncertainty}
                                       : sampleUncertain(sampler, sampler.grid(), workers);
        frame.field = std::move(cells.field);
        frame.uncertainty = std::move(cells.uncertainty);
        frame.passing = frame.condition.isSet() ? cellsPassing(frame.field, frame.condition) : CellMask{sampler.grid()};
        frame.passingCells = frame.passing.count();
        frame.interpolatedCells = sampler.grid().cellCount();
    } else {
        Search search{sampler, workers, needs, frame};
        search.trace.algorithm = m_predicate ? m_predicate->algorithm : Algorithm::Auto;
        m_algorithm->run(search);
        search.trace.ms = frame.ms.index + (frame.ms.field += stopwatch.lapMs());
        search.finish();
    }
    if (isWhole && !m_whole)
        m_whole = std::make_shared<WholeField>(
            WholeField{serial, m_sources.leftOut(), frame.field.shared(), frame.uncertainty});
    frame.ms.field += stopwatch.lapMs();
}

void FrameBuilder::completeKriged(Frame& frame, const GridSampler& sampler, const std::vector<Reading>& passing,
                                  const Workers& workers) const {
    Stopwatch stopwatch;
    const Grid grid = frame.field.grid();
    if (m_graph->plan().needs.uncertainty && !frame.uncertainty && sampler.grid().cellAt(grid.centreOf({0, 0})))
        frame.uncertainty = sampleUncertain(sampler, grid, workers).uncertainty;
    if (frame.uncertainty && frame.condition.isSet())
        frame.chance = statisticOf(frame, Statistic::Probability, &workers);

    // A cell's centre can miss a peak beside it, so a cell takes the worst passing reading that it holds.
    if (!passing.empty() && (m_whole || !m_algorithm)) { // others share these cells
        const Raster shared = std::exchange(frame.field, Raster{grid});
        std::copy(shared.cells().begin(), shared.cells().end(), frame.field.cells().begin());
    }
    for (const Reading& reading : passing) {
        const std::optional<Cell> cell = grid.cellAt(reading.position);
        if (!cell || (!m_algorithm && isNoData(frame.field.at(*cell)))) // a slower stream's window may have expired
            continue;
        float& value = frame.field.row(cell->row)[cell->column];
        if (!frame.condition.passes(value) || (frame.seeksLows() ? reading.value < value : reading.value > value))
            value = reading.value;
        frame.passingCells += !frame.passing.at(*cell);
        frame.passing.set(*cell);
        if (frame.chance)
            frame.chance->row(cell->row)[cell->column] = 1;
    }
    frame.ms.field += stopwatch.lapMs();
}

void FrameBuilder::copyCells(Frame& frame) const {
    Stopwatch stopwatch;
    const Graph& graph = *m_graph;
    const Grid grid = graph.flow()[m_wanted].grid.value_or(graph.plan().grid());
    const NodeResult& subject = graph.resultOf(m_subject, frame.end);
    frame.field = rasterOf(subject.cells, grid);
    frame.classes = m_output.type == ValueType::Bool ? truthNames : subject.classes;
    if (m_wanted == m_subject) {
        frame.passing = m_predicate ? cellsPassing(frame.field, frame.condition) : CellMask{grid};
    } else {
        const Raster judged = rasterOf(graph.resultOf(m_wanted, frame.end).cells, grid),
                     values = std::exchange(frame.field, Raster{grid});
        frame.passing = cellsPassing(judged);
        // Where the predicate cannot be judged, nothing may look safe.
        std::transform(judged.cells().begin(), judged.cells().end(), values.cells().begin(),
                       frame.field.cells().begin(),
                       [](float verdict, float cell) { return isNoData(verdict) ? noData : cell; });
    }
    frame.passingCells = m_predicate ? frame.passing.count() : 0;
    frame.interpolatedCells += m_sources.interpolatedCells();
    frame.ms.field += stopwatch.lapMs();
}

void FrameBuilder::trackRegions(Frame& frame, FrameSources::DirectReadings readings, const Workers& workers) {
    const Plan& plan = m_graph->plan();
    const Grid& grid = frame.field.grid();

    if ((frame.passingCells > 0 || !readings.passing.empty()) && (!m_ground || m_ground->grid() != grid))
        m_ground.emplace(grid);
    Stopwatch stopwatch;
    const Labelling labelling = labelRegions(frame.passing, grid);
    if (labelling.regions > 0)
        frame.regions = findRegions(frame, labelling, *m_ground, plan.needs.outlines);

    const auto hasData = [&](Cell cell) {
        if (const float value = frame.field.at(cell); !m_algorithm || !std::isnan(value) || isNoData(value))
            return !isNoData(value);
        const Cell within{cell.column % patchSide, cell.row % patchSide};
        PatchCells patch;
        m_graph->find<Interpolate>(m_subject)->sampler().evaluate(
            {cell.column - within.column, cell.row - within.row},
            blocksOf({within.column, within.row, within.column + 1, within.row + 1}), patch, 0);
        return !std::isnan(patch.row(within.row)[within.column]);
    };
    Tracker::Sight sight{hasData, std::move(readings.all)};
    if (!readings.passing.empty())
        sight.sensors = placeReadings(frame, labelling, *m_ground, readings.passing, workers);
    m_tracks.regions.follow(frame, labelling, sight, plan.minAreaKm2);
    frame.ms.regions += stopwatch.lapMs();
}

NamedAnswer FrameBuilder::answerAt(Time now) const {
    const NodeResult& result = m_graph->resultOf(m_output.node, now);
    NamedAnswer answer{m_output.name, m_sources.unit(), result.answer};
    if (const float number = result.cells.number; !std::isnan(number))
        answer.value = m_output.type == ValueType::String ? Answer{result.classes.at(std::size_t(number))}
                       : m_output.type == ValueType::Bool ? Answer{number != 0}
                                                          : Answer{number};
    return answer;
}

} // namespace isofield
