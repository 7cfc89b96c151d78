#include "engine/exec/frame_sources.h"

#include "engine/exec/lead_in.h"
#include "engine/exec/sensor_counts.h"
#include "engine/model/profile.h"
#include "engine/model/quantities.h"
#include "engine/operators/field/kriging/variogram.h"

namespace isofield {
namespace {

bool isDifference(const Plan& plan, NodeId id) {
    const PlanNode& node = plan[id];
    const auto* combine = std::get_if<Combine>(&node.operation);
    const auto* overTime = std::get_if<Accumulate>(&node.operation);
    return (combine && combine->op == Op::Subtract && plan[node.inputs[0]].flow == plan[node.inputs[1]].flow) ||
           (overTime && overTime->operation.kind == OverTime::Kind::Delta);
}

/// Beside readings, which are the profile's, an image or a further column must bear the quantity's name.
bool isOfProfile(const Frame& frame, const Profile& profile, bool planHasReadings) {
    const bool isOther = frame.provenance ? !frame.provenance->isOfValue : frame.map && planHasReadings;
    return !frame.isDifference && !frame.isColour && frame.classes.empty() &&
           profile.levels.objectionTo(frame.unit).empty() &&
           (!isOther || isQuantityAmong(frame.provenance ? frame.provenance->measurand : frame.name, profile.names));
}

bool hasReadings(const Plan& plan) {
    return std::any_of(plan.nodes().begin(), plan.nodes().end(),
                       [](const PlanNode& node) { return node.flow == Flow::Readings; });
}

} // namespace

FrameSources::FrameSources(const Graph& graph, const Output& output, NodeId subject)
    : m_graph{&graph}, m_unit{output.unit}, m_origin{subject}, m_memory{leadInOf(graph.plan()).forScans} {
    const Plan& plan = graph.plan();
    while (traitsOf(plan[m_origin].operation).cells == CellRule::Masked) {
        m_isCropped = m_isCropped || std::holds_alternative<Restrict>(plan[m_origin].operation);
        m_origin = plan[m_origin].inputs[0];
    }
    if (const auto* field = std::get_if<Interpolate>(&plan[m_origin].operation))
        m_isCropped = m_isCropped || field->only;
    for (const NodeId id : plan.behind(output.node))
        if (graph.find<CutWindows>(id))
            m_windows.push_back(id);
        else if (graph.find<Interpolate>(id))
            m_fields.push_back(id);
        else if (graph.find<BinReadings>(id))
            m_bins.push_back(id);
        else if (graph.find<ReadImage>(id))
            m_images.push_back(id);
}

void FrameSources::describe(Frame& frame, std::optional<Sensors>* known) {
    const Graph& graph = *m_graph;
    const auto noteFeed = [&](const std::shared_ptr<const Feed>& feed) {
        frame.simulated = frame.simulated || (feed && feed->info().scene.simulated);
    };
    for (const NodeId id : m_windows) {
        if (!graph[id].timing.isFreshAt(frame.end))
            continue;
        const auto& windows = *graph.find<CutWindows>(id);
        frame.samples += windows.observations()->window().size();
        frame.cutShort = frame.cutShort || windows.observations()->window().cutShort;
        noteFeed(windows.feed());
        const auto field =
            std::find_if(m_fields.begin(), m_fields.end(), [&](NodeId each) { return windowsOf(each) == id; });
        if (const GridSampler* indexed = field == m_fields.end() ? nullptr : graph.find<Interpolate>(*field)->indexed())
            frame.offGrid += indexed->offGrid();
    }
    for (const NodeId id : m_images)
        noteFeed(graph.find<ReadImage>(id)->feed());
    frame.unit = unit();
    frame.memory = m_memory;
    frame.isDifference = !frame.map && isDifference(graph.plan(), m_origin);
    if (!m_windows.empty()) {
        const auto& windows = *graph.find<CutWindows>(firstWindows());
        frame.average = windows.descriptor().average;
        if (windows.feed())
            frame.range = windows.feed()->range();
        if (!m_fields.empty() && graph.find<Interpolate>(m_fields[0])->indexed() && !frame.map)
            describeFirstField(frame, known);
    }
    frame.isComputed = !frame.provenance || !frame.provenance->direct;
    if (const Profile* profile = graph.plan().profile;
        profile && isOfProfile(frame, *profile, hasReadings(graph.plan())))
        frame.profile = profile;
    frame.quantity = quantityOf(frame);
}

void FrameSources::describeFirstField(Frame& frame, std::optional<Sensors>* known) {
    const Graph& graph = *m_graph;
    const NodeId id = m_fields[0];
    const auto& interpolation = *graph.find<Interpolate>(id);
    const FieldSpec& field = interpolation.descriptor().field;
    const auto& windows = *graph.find<CutWindows>(windowsOf(id));
    const std::shared_ptr<const Feed>& feed = windows.feed();
    const ObservationField& observations = *windows.observations();
    const ReadSensors& read = *graph.plan().find<ReadSensors>(id);
    const bool ofValue = field.value == Formula{};
    const std::string column = feed && !feed->quantity().empty() ? feed->quantity() : read.options.value;
    const IdwMethod& method = interpolation.descriptor().method;
    frame.health = windows.health();
    frame.provenance = {method.yieldsWhenDense && !interpolation.indexed()->transform() ? idwName : field.interpolator,
                        method,
                        read.stream,
                        ofValue && !column.empty() ? column : field.value.describe(),
                        observations.window().start,
                        observations.window().end,
                        id == m_origin && field.estimatesNumbers(),
                        feed ? std::shared_ptr<const SensorNames>{feed, &feed->names()} : nullptr,
                        field.type == ValueType::Bool ? truthNames : interpolation.readingClasses(),
                        ofValue,
                        m_isCropped};
    if (!graph.plan().needs.sensors)
        return;
    if (known && *known) {
        std::tie(frame.readings, frame.sensorsReporting) = **known;
    } else {
        frame.readings = interpolation.sharesIndex() ? readingsIn(interpolation.componentOf(observations).window.slices)
                                                     : interpolation.indexed()->readings();
        frame.sensorsReporting = countSensors(frame.readings);
        if (known)
            known->emplace(frame.readings, frame.sensorsReporting);
    }
    if (feed)
        findSilentStations(*feed, observations.window(), m_toPlane, frame);
}

std::vector<FieldInputs> FrameSources::fieldInputsOf(const Frame& frame) const {
    const Graph& graph = *m_graph;
    std::vector<FieldInputs> all;
    std::vector<std::string> quantities;
    const auto add = [&](NodeId id, const FieldSpec& field, double radiusMetres, double reachMetres) {
        const std::string quantity = graph.plan().find<ReadSensors>(id)->stream + "." + field.value.describe();
        const auto place = std::size_t(std::find(quantities.begin(), quantities.end(), quantity) - quantities.begin());
        if (place < all.size()) {
            all[place].radiusMetres = std::max(all[place].radiusMetres, radiusMetres);
            all[place].reachMetres = std::max(all[place].reachMetres, reachMetres);
            return;
        }
        quantities.push_back(quantity);
        FieldInputs& inputs = all.emplace_back(FieldInputs{place == 0 ? "" : quantity, radiusMetres});
        inputs.reachMetres = reachMetres;
        const auto& windows = *graph.find<CutWindows>(windowsOf(id));
        if (!windows.feed() || !graph[windowsOf(id)].timing.isFreshAt(frame.end))
            return;
        const ObservationField& observations = *windows.observations();
        inputs.start = observations.window().start;
        inputs.end = observations.window().end;
        inputs.names = {windows.feed(), &windows.feed()->names()};
        inputs.slices = observations.component({field.value, field.type}).window.slices;
        inputs.clocks = observations.window().clocks;
        inputs.health = field.value == Formula{} ? windows.health() : nullptr;
        if (const std::vector<PaneSlice>& untimely = observations.window().untimely; !untimely.empty())
            inputs.untimely = ObservationField{{inputs.start, inputs.end, untimely}, *inputs.names, true}
                                  .component({field.value, field.type})
                                  .window.slices;
    };
    for (const NodeId id : m_fields) {
        const Interpolate& own = graph.find<Interpolate>(id)->descriptor();
        // A kriged cell may be filled in from the corners of its block.
        add(id, own.field, own.method.radiusMetres,
            own.field.interpolator == krigingName
                ? kriging::reachInRadii * own.method.radiusMetres + 1.5 * blockSide * own.grid.cellMetres()
                : 0);
    }
    for (const NodeId id : m_bins)
        add(id, graph.find<BinReadings>(id)->descriptor().field, 0, 0);
    return all;
}

FrameSources::DirectReadings FrameSources::directReadings(const Frame& frame, const Workers& workers) const {
    const auto* field = m_graph->find<Interpolate>(m_origin);
    if (!field || !field->descriptor().field.estimatesNumbers() || !field->indexed() || !frame.condition.isSet() ||
        !frame.predicateText.empty())
        return {};
    const Window window = field->componentOf(*m_graph->find<CutWindows>(windowsOf(m_origin))->observations()).window;
    const Grid& grid = frame.field.grid();
    std::vector<Reading> passing;
    if (field->sharesIndex()) // the index has another field's values
        passing = latestPassingOutside(window, Box{}, frame.condition);
    else
        passing = field->indexed()->readingsThatPass(frame.condition, workers);
    if (m_isCropped) {
        std::erase_if(passing, [&](const Reading& reading) {
            const std::optional<Cell> cell = grid.cellAt(reading.position);
            return !cell || std::isnan(frame.field.at(*cell));
        });
    } else if (field->indexed()->offGrid() > 0) {
        std::erase_if(passing, [&](const Reading& reading) { return !grid.extent().contains(reading.position); });
        const std::vector<Reading> outside = latestPassingOutside(window, grid.extent(), frame.condition);
        passing.insert(passing.end(), outside.begin(), outside.end());
    }
    return {window.slices, std::move(passing)};
}

const GridSampler* FrameSources::uncertainSampler() const {
    const auto* field = m_graph->find<Interpolate>(m_origin);
    return field && field->indexed() && field->indexed()->transform() ? field->indexed() : nullptr;
}

std::size_t FrameSources::leftOut() const {
    const auto& health = m_windows.empty() ? nullptr : m_graph->find<CutWindows>(firstWindows())->health();
    return health ? health->leftOut() : 0;
}

std::string FrameSources::unit() const {
    std::string text = m_unit;
    if (text.starts_with(Output::streamsUnit) && !m_windows.empty()) {
        const auto& feed = m_graph->find<CutWindows>(firstWindows())->feed();
        const Profile* profile = m_graph->plan().profile;
        const std::string own = feed && !feed->unit().empty() ? feed->unit() : profile ? profile->levels.unit : "";
        text = own.empty() ? "" : own + text.substr(1);
    }
    for (const std::string_view cancelled : {"/h·h", "/min·min", "/s·s"})
        if (text.ends_with(cancelled))
            text.erase(text.size() - cancelled.size());
    return text;
}

std::size_t FrameSources::interpolatedCells() const {
    std::size_t cells = 0;
    for (const NodeId id : m_fields)
        cells += m_graph->find<Interpolate>(id)->interpolatedCells();
    return cells;
}

} // namespace isofield
