#pragma once

#include "engine/exec/raster_flow.h"
#include "engine/exec/window_batch.h"
#include "engine/geo/ground.h"
#include "engine/model/frame.h"
#include "engine/operators/field/field_types.h"
#include "engine/operators/raster/recent_frames.h"
#include <utility>

namespace isofield {

/// The nodes of a plan at work. Each keeps its latest result, and works it out anew when its fastest stream has a
/// window.
class Graph {
public:
    struct Result {
        Cells cells{};
        /// For strings, what the cells' values stand for.
        std::vector<std::string> classes{};
        /// For a value that is no number.
        Answer answer{};
        /// Outside a temporal restriction there is no frame, which is not the same as no data.
        bool present = true;
        /// There is none because a scan is missing or faulty. To a faster stream, that is no data.
        bool lost = false;
    };

    struct Node {
        /// The cuts with the shortest slide among those behind it; none for a constant.
        std::vector<std::size_t> clock;
        /// Its own, if it cuts windows or reads an image.
        std::size_t cut = 0;
        /// Its result is needed. Otherwise a search works straight on its sampler.
        bool wanted = false;
        /// All of it is.
        bool selected = false;

        Result result;
        /// The latest window that it was worked out for.
        std::optional<Window> window;
        Duration interval{};
        /// That only stands in for the one of a stream that has had one scan.
        bool guessesInterval = false;
        Time previousEnd = dawnOfTime;
        std::size_t serial = 0;

        std::shared_ptr<const Feed> feed;
        std::optional<ObservationField> observations;
        std::shared_ptr<GridSampler> sampler;
        /// The sampler that holds the latest window: its own or, if it shares, another's.
        const GridSampler* indexed = nullptr;
        bool sharesIndex = false;
        /// A search needs its own sampler prepared.
        bool searched = false;
        std::size_t interpolatedCells = 0;
        /// For strings, what the values of the latest window's readings stand for.
        std::vector<std::string> readingClasses;
        /// Of an image: its latest scan, or null if that lacks this band, and the latest grid that it had.
        ScanPtr scan;
        std::optional<Grid> scanGrid;
        /// The cells that a result or its history has.
        CellBox keptBox;
        std::shared_ptr<const Clip> clip;
        std::shared_ptr<const Warp> warp;
        std::optional<RecentFrames> recent;
        std::optional<Projection> toPlane;
        std::optional<Projection> toLonLat;
        std::optional<Ground> ground;
    };

    /// Nodes that `earlier` has too take over its state.
    Graph(Plan plan, Graph* earlier);
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;

    [[nodiscard]] const Plan& plan() const { return m_plan; }
    [[nodiscard]] Node& operator[](NodeId id) { return m_nodes[std::size_t(id)]; }
    /// The place that each node had in the earlier graph, if any.
    [[nodiscard]] std::optional<NodeId> predecessorOf(NodeId id) const { return m_predecessors[std::size_t(id)]; }
    /// Some node depends on earlier moments, and has seen none.
    [[nodiscard]] bool lacksHistory() const { return m_lacksHistory; }
    [[nodiscard]] std::vector<std::size_t> clockOf(const std::vector<NodeId>& ids) const;
    /// The moment's window for a clock, if it has one.
    [[nodiscard]] static const Window* tickOf(const std::vector<std::size_t>& clock, const WindowBatch& windowBatch);

    [[nodiscard]] bool countsRows(const std::vector<std::size_t>& clock) const;
    [[nodiscard]] bool isLive(const std::vector<std::size_t>& clock) const;
    /// Zero for a clock of rows, or of scans whose interval is not known.
    [[nodiscard]] Duration slideOf(const std::vector<std::size_t>& clock) const;
    /// Whether a clock of time should have had another window by now.
    [[nodiscard]] bool isOverdue(const std::vector<std::size_t>& clock, Time now) const;

    /// Marks a node, and all behind it, as needed.
    void want(NodeId id);
    void keepIndexed(NodeId id) { (*this)[id].searched = true; }
    /// Call it once after those. Throws UsageError for an operator that cannot work on its grids.
    void prepare();
    [[nodiscard]] const RasterFlow& flow() const { return *m_flow; }
    /// Works out what is needed, and prepares the other samplers. Returns the milliseconds that indexing took.
    /// With `mayBePast`, nodes that have seen a later moment stay as they are.
    /// `progress` hears what share of a scan has been read.
    double advance(const WindowBatch& windowBatch, const Workers& workers, bool mayBePast = false,
                   const std::function<void(double)>& progress = {});
    /// From within `progress`: the rows that a wanted raster has so far, if it has some.
    [[nodiscard]] std::optional<Raster> arrivingOf(NodeId id) const;
    /// Warnings since the last call: of scans that were lost, and of streams that are out of step.
    [[nodiscard]] std::vector<Notice> takeNotices() { return std::exchange(m_notices, {}); }
    /// The latest window of a clock, unless it is older than two of its intervals.
    [[nodiscard]] const Window* latestOf(const std::vector<std::size_t>& clock, Time now) const;
    /// No data once it is older than two of its intervals.
    [[nodiscard]] const Result& resultOf(NodeId id, Time now) const;

private:
    void setUp(NodeId id);
    void tick(NodeId id, const Window& window, const WindowBatch& windowBatch);
    void expireEnded(const WindowBatch& windowBatch);
    void warnIfOutOfStep(const Node& node, const Window& window);
    /// Of the latest window of a cut of sensors; null before its first.
    [[nodiscard]] const Feed* feedOf(std::size_t cut) const;
    void layOut();
    void takeScans(const WindowBatch& windowBatch);
    void runPass(RasterFlow::Group& group, const Workers& workers, const std::function<void(double)>& progress);
    [[nodiscard]] Result lose(const std::string& reason, Time now);
    void interpolate(NodeId id, const Workers& workers);
    void sample(const std::vector<NodeId>& ids, const std::vector<Component>& components, const Workers& workers);
    [[nodiscard]] Result step(NodeId id, const Workers& workers);
    [[nodiscard]] Result accumulate(NodeId id, const Cells& cells);
    [[nodiscard]] Result bin(NodeId id, const BinReadings& operation);
    [[nodiscard]] Result valueAt(NodeId id, const InterpolateAt& operation, const Result& point);
    [[nodiscard]] Result follow(NodeId id, const FollowSensor& operation);
    [[nodiscard]] Result pick(NodeId id, const PickCell& operation, const Result& raster, const Result& point);

    Plan m_plan;
    std::vector<StreamWindowSpec> m_cuts;
    std::vector<Node> m_nodes;
    std::vector<std::optional<NodeId>> m_predecessors;
    std::optional<RasterFlow> m_flow;
    std::vector<bool> m_due; // in this moment
    const RasterFlow::Group* m_running = nullptr;
    std::vector<Notice> m_notices;
    bool m_lacksHistory = false;
    bool m_hasWarnedOfStep = false;
    double m_indexMs = 0;
};

class Stopwatch {
public:
    /// Since the last lap.
    double lapMs() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>{now - std::exchange(m_last, now)}.count();
    }

private:
    std::chrono::steady_clock::time_point m_last = std::chrono::steady_clock::now();
};

} // namespace isofield
