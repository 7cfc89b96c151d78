#pragma once

#include "engine/core/grid.h"
#include "engine/core/method.h"
#include "engine/core/read_options.h"

#include <array>
#include <variant>
#include <vector>

namespace isofield {

/// What flows along an edge of a plan.
enum class Flow { Readings, Windows, Raster };

// Each operator declares what it takes and what it gives.

struct ReadSensors {
    static constexpr std::array<Flow, 0> takes{};
    static constexpr Flow gives = Flow::Readings;
    std::vector<std::string> sources;
    ReadOptions options;
    friend bool operator==(const ReadSensors&, const ReadSensors&) = default;
};

struct CutWindows {
    static constexpr std::array takes{Flow::Readings};
    static constexpr Flow gives = Flow::Windows;
    WindowShape shape;
    friend bool operator==(const CutWindows&, const CutWindows&) = default;
};

struct InterpolateIdw {
    static constexpr std::array takes{Flow::Windows};
    static constexpr Flow gives = Flow::Raster;
    Grid grid;
    IdwMethod method;
    friend bool operator==(const InterpolateIdw&, const InterpolateIdw&) = default;
};

struct ApplyPredicate {
    static constexpr std::array takes{Flow::Raster};
    static constexpr Flow gives = Flow::Raster;
    Condition condition;
    Algorithm algorithm = Algorithm::Auto;
    int tileSide = 4;
    friend bool operator==(const ApplyPredicate&, const ApplyPredicate&) = default;
};

using Operator = std::variant<ReadSensors, CutWindows, InterpolateIdw, ApplyPredicate>;

/// A node's place in its plan.
enum class NodeId : std::size_t {};

struct PlanNode {
    Operator operation;
    std::vector<NodeId> inputs;
    friend bool operator==(const PlanNode&, const PlanNode&) = default;
};

/// A typed graph of operators with every default filled in: a plain value, with no view state and nothing open.
class Plan {
public:
    /// Inputs come before their users, so there are no cycles. Throws std::invalid_argument for inputs of a wrong kind.
    NodeId add(Operator operation, std::vector<NodeId> inputs = {});

    [[nodiscard]] const PlanNode& operator[](NodeId id) const { return m_nodes.at(std::size_t(id)); }
    /// The last node, whose frames are published.
    [[nodiscard]] NodeId output() const { return NodeId{m_nodes.size() - 1}; }

    /// The nearest operator of this kind on the way from the output through first inputs, or null.
    template <class Kind>
    [[nodiscard]] const Kind* find() const {
        for (const PlanNode* node = &(*this)[output()];; node = &(*this)[node->inputs[0]])
            if (const Kind* found = std::get_if<Kind>(&node->operation); found || node->inputs.empty())
                return found;
    }

    Needs needs;
    friend bool operator==(const Plan&, const Plan&) = default;

private:
    std::vector<PlanNode> m_nodes;
};

} // namespace isofield
