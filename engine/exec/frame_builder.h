#pragma once

#include "engine/exec/frame_sources.h"
#include "engine/exec/tracks.h"
#include "engine/geo/ground.h"
#include "engine/operators/predicate/algorithm.h"

namespace isofield {

/// Makes the frames of one output from the results of a graph: applies the outermost predicate, and tracks its regions.
class FrameBuilder {
public:
    /// Tells `graph`, which must outlive this, what the output needs.
    FrameBuilder(Graph& graph, Output output);
    /// Takes over what `old`, which is of the graph's predecessor, remembers of the same nodes.
    void takeOver(const FrameBuilder& old);

    [[nodiscard]] const Output& output() const { return m_output; }
    [[nodiscard]] const OutputTracks& tracks() const { return m_tracks; }
    [[nodiscard]] OutputTracks& tracks() { return m_tracks; }
    /// The clock of the query's fastest column. Columns of rows and of time do not lead each other.
    [[nodiscard]] const std::vector<std::size_t>& queryClock() const { return m_queryClock; }
    [[nodiscard]] bool isRaster() const { return m_graph->plan()[m_output.node].flow == Flow::Raster; }
    [[nodiscard]] bool hasFrameAt(Time now) const { return m_algorithm || m_graph->resultOf(m_wanted, now).present; }

    /// A frame with only what the plan and the window say.
    [[nodiscard]] Frame blank(const Window& window, std::size_t number) const;
    /// Fills a blank frame. With `mayReuse`, the cells that an earlier plan found for the same window serve again.
    [[nodiscard]] Frame complete(Frame frame, const Workers& workers, bool mayReuse);
    /// A frame of the rows of an image that have come so far, if there are some.
    [[nodiscard]] std::optional<Frame> arriving(const Window& window, std::size_t number);
    /// The value of an output that is no raster.
    [[nodiscard]] NamedAnswer answerAt(Time now) const;

private:
    /// What no threshold changes of the latest frame, for another frame of the same window.
    struct WholeField {
        std::size_t serial = 0;
        /// A threshold can bring back a reading that the sensor checks left out.
        std::size_t leftOut = 0;
        Raster field;
        std::shared_ptr<const Uncertainty> uncertainty;
        std::optional<FrameSources::Sensors> sensors{};
    };

    void search(Frame& frame, const Workers& workers, bool mayReuse);
    void copyCells(Frame& frame) const;
    /// Adds what a kriged field has beyond its estimates.
    void completeKriged(Frame& frame, const GridSampler& sampler, const std::vector<Reading>& passing,
                        const Workers& workers) const;
    void trackRegions(Frame& frame, FrameSources::DirectReadings readings, const Workers& workers);

    const Graph* m_graph;
    Output m_output;
    /// Null if the output has no predicate.
    const ApplyPredicate* m_predicate;
    /// What goes into the predicate.
    NodeId m_subject;
    /// What the graph must work out: the subject, if thresholds are all that the predicate has.
    NodeId m_wanted;
    /// The output has a grid of its own, or its values are colours.
    bool m_isImage;
    std::vector<std::size_t> m_queryClock;
    FrameSources m_sources;
    /// Set if the output searches its field directly.
    std::shared_ptr<PredicateAlgorithm> m_algorithm;
    std::optional<Ground> m_ground;
    OutputTracks m_tracks;
    std::optional<ValueRange> m_range;
    std::shared_ptr<WholeField> m_whole;
};

} // namespace isofield
