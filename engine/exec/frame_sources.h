#pragma once

#include "engine/exec/graph.h"
#include "engine/model/frame.h"

namespace isofield {

/// What the classes of a field of bools stand for.
inline const std::vector<std::string> truthNames{"false", "true"};

/// The streams and fields behind one output of a graph, and what the output's frames say of them.
class FrameSources {
public:
    /// The readings behind a frame, and how many sensors they are of.
    using Sensors = std::pair<std::vector<Reading>, std::size_t>;

    /// `subject` is what goes into the output's predicate. `graph` must outlive this.
    FrameSources(const Graph& graph, const Output& output, NodeId subject);

    /// Sets a frame's unit, range, counts, provenance and readings. `known`, unless null, keeps the readings for
    /// another frame of the same window.
    void describe(Frame& frame, std::optional<Sensors>* known);
    /// The readings of each quantity that is interpolated or binned, with its widest radius.
    [[nodiscard]] std::vector<FieldInputs> fieldInputsOf(const Frame& frame) const;

    struct DirectReadings {
        std::vector<PaneSlice> all;
        /// The current readings that pass the frame's thresholds, within any place that the subject is restricted to.
        std::vector<Reading> passing;
    };
    /// The readings whose values the subject's cells have, if thresholds are all of the frame's predicate.
    [[nodiscard]] DirectReadings directReadings(const Frame& frame, const Workers& workers) const;
    /// The sampler whose estimates the subject's cells are, if it knows their uncertainty; otherwise null.
    [[nodiscard]] const GridSampler* uncertainSampler() const;
    /// How many readings the sensor checks have left out of the first field's window.
    [[nodiscard]] std::size_t leftOut() const;
    [[nodiscard]] std::string unit() const;
    [[nodiscard]] std::size_t interpolatedCells() const;

private:
    [[nodiscard]] NodeId windowsOf(NodeId field) const { return m_graph->plan()[field].inputs[0]; }
    /// The windows of the first field, or else the first windows. There must be some.
    [[nodiscard]] NodeId firstWindows() const { return m_fields.empty() ? m_windows[0] : windowsOf(m_fields[0]); }
    void describeFirstField(Frame& frame, std::optional<Sensors>* known);

    const Graph* m_graph;
    std::string m_unit;
    /// The node beneath the subject's restrictions in space and time.
    NodeId m_origin;
    bool m_isCropped = false;
    Duration m_memory;
    std::vector<NodeId> m_windows;
    std::vector<NodeId> m_fields;
    std::vector<NodeId> m_bins;
    std::vector<NodeId> m_images;
    std::optional<Projection> m_toPlane;
};

} // namespace isofield
