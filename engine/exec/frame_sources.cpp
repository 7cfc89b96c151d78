#include "engine/exec/frame_sources.h"

#include "engine/exec/sensor_counts.h"

#include <map>

namespace isofield {

FrameSources::FrameSources(const Graph& graph, const Output& output, NodeId subject)
    : m_graph{&graph}, m_unit{output.unit}, m_origin{subject} {
    const Plan& plan = graph.plan();
    while (traitsOf(plan[m_origin].operation).cells == CellRule::Masked)
        m_origin = plan[m_origin].inputs[0];
    for (const NodeId id : plan.behind(output.node))
        if (graph.find<CutWindows>(id))
            m_windows.push_back(id);
        else if (graph.find<Interpolate>(id))
            m_fields.push_back(id);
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
        noteFeed(windows.feed());
        const auto field =
            std::find_if(m_fields.begin(), m_fields.end(), [&](NodeId each) { return windowsOf(each) == id; });
        if (const GridSampler* indexed = field == m_fields.end() ? nullptr : graph.find<Interpolate>(*field)->indexed())
            frame.offGrid += indexed->offGrid();
    }
    for (const NodeId id : m_images)
        noteFeed(graph.find<ReadImage>(id)->feed());
    frame.unit = unit();
    if (m_windows.empty())
        return;
    if (const auto& feed = graph.find<CutWindows>(firstWindows())->feed())
        frame.range = feed->range();
    if (!m_fields.empty() && graph.find<Interpolate>(m_fields[0])->indexed() && !frame.map)
        describeFirstField(frame, known);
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
    const std::string column = read.options.value.empty() && feed ? feed->quantity() : read.options.value;
    frame.provenance = {field.interpolator,
                        interpolation.descriptor().method,
                        read.stream,
                        ofValue && !column.empty() ? column : field.value.describe(),
                        observations.window().start,
                        observations.window().end,
                        id == m_origin && field.type == ValueType::Float,
                        feed ? std::shared_ptr<const SensorNames>{feed, &feed->names()} : nullptr,
                        field.type == ValueType::Bool ? truthNames : interpolation.readingClasses(),
                        ofValue};
    if (!graph.plan().needs.sensors)
        return;
    if (known && *known) {
        std::tie(frame.readings, frame.sensorsReporting) = **known;
    } else {
        frame.readings = interpolation.sharesIndex() ? readingsIn(interpolation.componentOf(observations).window)
                                                     : interpolation.indexed()->readings();
        frame.sensorsReporting = countSensors(frame.readings);
        if (known)
            known->emplace(frame.readings, frame.sensorsReporting);
    }
    if (frame.offGrid > 0 && frame.provenance->direct && feed && feed->info().live)
        frame.outside = readingsOutside(interpolation.componentOf(observations).window, frame.field.grid().extent());
    if (feed)
        findSilentStations(*feed, observations.window(), m_toPlane, frame);
}

std::vector<FieldInputs> FrameSources::fieldInputsOf(const Frame& frame) const {
    const Graph& graph = *m_graph;
    const auto radiusOf = [&](NodeId id) { return graph.find<Interpolate>(id)->descriptor().method.radiusMetres; };
    const auto quantityOf = [&](NodeId id) {
        return graph.plan().find<ReadSensors>(id)->stream + "." +
               graph.find<Interpolate>(id)->descriptor().field.value.describe();
    };
    std::map<std::string, double> radii; // the widest of each quantity that is not listed yet
    for (const NodeId id : m_fields) {
        double& radius = radii[quantityOf(id)];
        radius = std::max(radius, radiusOf(id));
    }
    std::vector<FieldInputs> all;
    for (const NodeId id : m_fields) {
        const auto widest = radii.extract(quantityOf(id));
        if (!widest || (id == m_fields[0] && frame.provenance && widest.mapped() == radiusOf(id)))
            continue;
        FieldInputs& inputs = all.emplace_back(FieldInputs{id == m_fields[0] ? "" : widest.key(), widest.mapped()});
        const NodeTiming& timing = graph[windowsOf(id)].timing;
        const auto& windows = *graph.find<CutWindows>(windowsOf(id));
        if (!windows.feed() || !timing.isFreshAt(frame.end))
            continue;
        inputs.isHeld = timing.window->end < frame.end;
        inputs.names = {windows.feed(), &windows.feed()->names()};
        inputs.readings = readingsIn(graph.find<Interpolate>(id)->componentOf(*windows.observations()).window);
        inputs.sensors = countSensors(inputs.readings);
    }
    return all;
}

std::vector<Reading> FrameSources::directReadings(std::size_t most) const {
    const auto* field = m_graph->find<Interpolate>(m_origin);
    if (!field || field->descriptor().field.type != ValueType::Float)
        return {};
    const ObservationField* observations = m_graph->find<CutWindows>(windowsOf(m_origin))->observations();
    if (!observations || observations->window().size() > most)
        return {};
    return readingsIn(field->componentOf(*observations).window);
}

std::string FrameSources::unit() const {
    std::string text = m_unit;
    if (text.starts_with(Output::streamsUnit) && !m_windows.empty()) {
        const auto& feed = m_graph->find<CutWindows>(firstWindows())->feed();
        text = feed && !feed->unit().empty() ? feed->unit() + text.substr(1) : "";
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
