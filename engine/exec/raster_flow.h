#pragma once

#include "engine/model/plan/plan.h"
#include "engine/operators/raster/cellwise.h"
#include "engine/operators/raster/pass.h"
#include "engine/operators/raster/warp.h"

namespace isofield {

/// How the rasters of a plan are worked out while its scans keep their grids: which cells of each are needed, and which
/// operators run together in one pass.
class RasterFlow {
public:
    struct Node {
        // These are given.
        std::vector<std::size_t> clock;
        bool wanted = false;
        /// All its cells are a result.
        bool selected = false;
        /// Given for a scan. Nullopt for what is no raster, or has a fault.
        std::optional<Grid> grid;
        /// They take long to make, so those that still fit are used again.
        std::shared_ptr<const Clip> clip;
        std::shared_ptr<const Warp> warp;

        /// Why it has no grid with these scans, in a stream that moves.
        std::string fault{};
        bool moves = false;
        /// The cells that are worked out.
        CellBox box{};
        /// It is made in a pass, and not whole.
        bool streams = false;
        /// A level's passes run after its other nodes, and before the next level.
        int level = 0;
        /// It streams, and its box is kept in a raster too.
        bool held = false;
        /// It is a step of its one user's stage.
        bool fused = false;
        std::vector<NodeId> users{};
        CascadeTree::Span times{INT64_MAX, INT64_MIN};
        std::shared_ptr<const Stage> stage{};
        /// The stage's inputs.
        std::vector<NodeId> leaves{};
        Pass::Slot slot{};
    };
    /// A value that goes into a stage.
    struct Number {
        NodeId value;
        NodeId user;
        std::shared_ptr<Cellwise> stage;
        Cellwise::Step step;
    };
    /// The nodes of one level and one clock.
    struct Group {
        Pass pass;
        std::vector<NodeId> members;
        /// The whole rasters that it takes.
        std::vector<std::pair<NodeId, Pass::Slot>> imports;
    };

    /// Sees a node once it has its grid, and again once it has its box. It may throw, which spares the work on those.
    using Check = std::function<void(NodeId, const Node&)>;

    /// Throws UsageError for an operator that cannot work on its grids, unless those move.
    RasterFlow(const Plan& plan, std::vector<Node> given, Check check = {});

    [[nodiscard]] const Node& operator[](NodeId id) const { return m_nodes[std::size_t(id)]; }
    [[nodiscard]] int levels() const { return m_levels; }
    [[nodiscard]] std::deque<Group>& groups() { return m_groups; }
    [[nodiscard]] const std::vector<Number>& numbers() const { return m_numbers; }

    /// What a node reads or holds, for people.
    [[nodiscard]] std::string remarkOn(NodeId id) const;

private:
    [[nodiscard]] Node& at(NodeId id) { return m_nodes[std::size_t(id)]; }
    [[nodiscard]] bool runsWith(NodeId a, NodeId b) const;
    [[nodiscard]] Grid gridOf(NodeId id);
    void place(NodeId id);
    void demand(NodeId id);
    void makeStage(NodeId id);
    void makeWarp(NodeId id, Resampling resampling, std::optional<AffineTransform> affinity = {});
    void makeChain(NodeId id);
    void join(NodeId id);

    const Plan& m_plan;
    std::vector<Node> m_nodes;
    Check m_check;
    std::deque<Group> m_groups;
    std::vector<Number> m_numbers;
    int m_levels = 1;
};

[[nodiscard]] inline bool isSameClock(const std::vector<std::size_t>& a, const std::vector<std::size_t>& b) {
    return std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
}

} // namespace isofield
