#pragma once

#include "engine/exec/operators/physical_operator.h"
#include "engine/operators/raster/pass.h"

namespace isofield {

/// How the rasters of a plan are worked out while its scans keep their grids: which cells of each are needed, and which
/// operators run together in one pass.
class RasterFlow {
public:
    struct Node {
        // The caller gives the first four members.
        std::vector<std::size_t> clock;
        bool wanted = false;
        /// All the node's cells are a result.
        bool selected = false;
        /// The node's operator. If it is null, the flow makes one.
        std::shared_ptr<PhysicalOperator> physical;

        /// Nullopt for a node that is no raster, or has a fault.
        std::optional<Grid> grid{};
        /// Why the node has no grid with these scans, in a stream that moves.
        std::string fault{};
        /// The node's grid may differ from scan to scan.
        bool moves = false;
        /// The cells that are worked out.
        CellBox box{};
        /// The raster is made in a pass, and not whole.
        bool streams = false;
        /// A level's passes run after its other nodes, and before the next level.
        int level = 0;
        /// The node streams, and its box is kept in a raster too.
        bool held = false;
        /// The node is a step of its one user's stage.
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
        /// The whole rasters that the pass takes.
        std::vector<std::pair<NodeId, Pass::Slot>> imports;
    };

    /// Sees a node once it has its grid, and again once it has its box. A check may throw to stop the layout.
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
    /// The operator of a node that is a step of a `Cellwise` stage; null for any other node.
    [[nodiscard]] const FusingOperator* fusing(NodeId id) const;
    [[nodiscard]] Grid gridOf(NodeId id);
    void place(NodeId id);
    void demand(NodeId id);
    void makeStage(NodeId id);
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
