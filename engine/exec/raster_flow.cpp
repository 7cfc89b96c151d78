#include "engine/exec/raster_flow.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/model/plan/explain.h"
#include "engine/operators/raster/warp.h"

#include <map>

namespace isofield {

RasterFlow::RasterFlow(const Plan& plan, std::vector<Node> given, Check check)
    : m_plan{plan}, m_nodes{std::move(given)}, m_check{std::move(check)} {
    std::vector<NodeId> ids;
    for (std::size_t i = 0; i < m_nodes.size(); ++i) {
        place(NodeId{i});
        if (m_check)
            m_check(NodeId{i}, m_nodes[i]);
        if (m_nodes[i].wanted)
            ids.push_back(NodeId{i});
    }
    for (const NodeId id : ids) {
        Node& node = at(id);
        node.held = node.streams && (node.selected || !std::all_of(node.users.begin(), node.users.end(),
                                                                   [&](NodeId user) { return runsWith(id, user); }));
        node.fused = plan.streamlined && fusing(id) && !node.held && node.users.size() == 1 && fusing(node.users[0]) &&
                     node.grid == at(node.users[0]).grid;
    }
    std::for_each(ids.rbegin(), ids.rend(), [&](NodeId id) { demand(id); });
    for (const NodeId id : ids)
        if (at(id).streams && !at(id).fused && !at(id).box.empty())
            join(id);
        else if (traitsOf(plan[id].operation).keepsHistory())
            at(id).box = at(plan[id].inputs[0]).box;
}

bool RasterFlow::runsWith(NodeId a, NodeId b) const {
    const Node &first = (*this)[a], &second = (*this)[b];
    return first.streams && second.streams && first.level == second.level && isSameClock(first.clock, second.clock);
}

const FusingOperator* RasterFlow::fusing(NodeId id) const {
    return m_plan[id].flow == Flow::Raster ? dynamic_cast<const FusingOperator*>((*this)[id].physical.get()) : nullptr;
}

Grid RasterFlow::gridOf(NodeId id) {
    const PlanNode& planned = m_plan[id];
    std::vector<Grid> grids;
    for (const NodeId input : planned.inputs)
        if (at(input).grid)
            grids.push_back(*at(input).grid);
    if (grids.size() == 2 && grids[0] != grids[1] && !traitsOf(planned.operation).choosesGrid() && m_plan.isImage(id) &&
        !overlap(grids[0], grids[1]))
        throw UsageError{"",
                         "the rasters " + labelOf(planned.inputs[0]) + " and " + labelOf(planned.inputs[1]) +
                             " of the plan do not overlap",
                         "check that the bands are of one scene; isofield inspect gives each one's extent"};
    return at(id).physical->gridFrom(grids);
}

/// Finds the grid and the level of a node.
void RasterFlow::place(NodeId id) {
    Node& node = at(id);
    const PlanNode& planned = m_plan[id];
    if (!node.physical)
        node.physical = makePhysical(planned.operation);
    const auto* image = std::get_if<ReadImage>(&planned.operation);
    node.streams = image || fusing(id) || dynamic_cast<const StreamingOperator*>(node.physical.get());
    node.moves = image && image->schema.moves;
    bool hasGrids = planned.flow == Flow::Raster;
    for (const NodeId each : planned.inputs) {
        Node& input = at(each);
        node.level = std::max(node.level,
                              input.level + (input.streams && !(node.streams && isSameClock(input.clock, node.clock))));
        node.moves = node.moves || input.moves;
        hasGrids = hasGrids && (input.grid || m_plan[each].flow != Flow::Raster);
        if (node.wanted && std::count(input.users.begin(), input.users.end(), id) == 0)
            input.users.push_back(id);
    }
    m_levels = std::max(m_levels, node.level + 1);
    try {
        node.grid = hasGrids ? std::optional{gridOf(id)} : std::nullopt;
    } catch (const UsageError& error) {
        if (!node.moves)
            throw;
        node.fault = error.what();
    }
}

/// Passes on to a node's inputs which cells and times its users need.
void RasterFlow::demand(NodeId id) {
    Node& node = at(id);
    const PlanNode& planned = m_plan[id];
    const bool accumulates = traitsOf(planned.operation).keepsHistory() && planned.flow == Flow::Raster && !node.moves;
    // What is held may meet the grids of later scans.
    if (node.grid &&
        (node.selected || !m_plan.streamlined || (node.held && node.moves) || !(node.streams || accumulates)))
        node.box = node.grid->cells();
    if (m_check)
        m_check(id, node);
    checkImageSize(node.box, "the raster " + labelOf(id) + " of the plan");

    if (!node.streams || node.held)
        node.times = {};
    if (const auto* limiting = dynamic_cast<const FusingOperator*>(node.physical.get())) {
        const CascadeTree::Span kept = limiting->times();
        node.times = {std::max(node.times.low, kept.low), std::min(node.times.high, kept.high)};
    }
    for (const NodeId each : planned.inputs) {
        Node& input = at(each);
        input.times = {std::min(input.times.low, node.times.low), std::max(input.times.high, node.times.high)};
        if (!node.streams && input.grid)
            input.box = input.box.with(accumulates ? node.box : input.grid->cells());
    }

    if (!node.streams || node.fused || node.box.empty() || planned.inputs.empty())
        return;
    makeStage(id);
    for (std::size_t i = 0; i < node.leaves.size(); ++i)
        at(node.leaves[i]).box = at(node.leaves[i]).box.with(node.stage->needs()[i]);
}

void RasterFlow::makeStage(NodeId id) {
    if (fusing(id))
        return makeChain(id);
    Node& node = at(id);
    node.leaves = {m_plan[id].inputs[0]};
    node.stage =
        dynamic_cast<StreamingOperator&>(*node.physical).makeStage(*at(node.leaves[0]).grid, *node.grid, node.box);
}

void RasterFlow::makeChain(NodeId id) {
    Node& root = at(id);
    const auto chain = std::make_shared<Cellwise>(*root.grid, root.box);
    std::map<NodeId, Cellwise::Step> steps;
    const std::function<Cellwise::Step(NodeId)> stepFor = [&](NodeId part) {
        const PlanNode& planned = m_plan[part];
        if (const auto known = steps.find(part); known != steps.end())
            return known->second;
        if (planned.flow == Flow::Value)
            return steps[part] = m_numbers.emplace_back(Number{part, id, chain, chain->number()}).step;
        if (part != id && !at(part).fused) {
            root.leaves.push_back(part);
            return steps[part] = chain->input(*at(part).grid);
        }
        std::vector<Cellwise::Step> inputs(planned.inputs.size());
        std::transform(planned.inputs.begin(), planned.inputs.end(), inputs.begin(), std::cref(stepFor));
        return steps[part] = fusing(part)->addTo(*chain, inputs);
    };
    stepFor(id);
    root.stage = chain;
}

void RasterFlow::join(NodeId id) {
    Node& node = at(id);
    const auto found = std::find_if(m_groups.begin(), m_groups.end(),
                                    [&](const Group& each) { return runsWith(each.members[0], id); });
    Group& group = found == m_groups.end() ? m_groups.emplace_back() : *found;
    group.members.push_back(id);
    std::vector<Pass::Slot> slots;
    for (const NodeId leaf : node.leaves) {
        auto import = std::find_if(group.imports.begin(), group.imports.end(),
                                   [&](const auto& each) { return each.first == leaf; });
        const bool isInPass = runsWith(leaf, id) && !at(leaf).box.empty();
        if (!isInPass && import == group.imports.end())
            import = group.imports.insert(import, {leaf, group.pass.addSource(at(leaf).box)});
        slots.push_back(isInPass ? at(leaf).slot : import->second);
    }
    node.slot = node.stage ? group.pass.add(node.stage, slots, node.times)
                           : group.pass.addSource(node.box, !m_plan.streamlined);
}

std::string RasterFlow::remarkOn(NodeId id) const {
    const Node& node = (*this)[id];
    const PlanNode& planned = m_plan[id];
    if (!node.grid || !node.wanted)
        return {};
    if (node.fused)
        return "in one pass with " + labelOf(node.users[0]) + ", holds no rows";
    const CellBox& box = node.box;
    const std::string cells =
        box.empty() ? "no cell"
        : box == node.grid->cells()
            ? "all " + std::to_string(box.width()) + " x " + std::to_string(box.height()) + " cells"
            : "columns " + std::to_string(box.left) + " to " + std::to_string(box.right - 1) + " of rows " +
                  std::to_string(box.top) + " to " + std::to_string(box.bottom - 1);
    int rows = 0;
    for (int row = box.top; node.stage && row < box.bottom; ++row)
        rows = std::max(rows, node.stage->rowsFor(0, row).end - node.stage->rowsFor(0, row).first);
    const std::string holds =
        traitsOf(planned.operation).keepsHistory() ? "the frames of its span"
        : !node.streams                            ? "a frame"
        : node.leaves.size() > 1                   ? "only the lag between its inputs"
        : rows > 1 ? (dynamic_cast<const Warp*>(node.stage.get()) ? "up to " : "") + countOf(std::uint64_t(rows), "row")
                   : "no rows";
    const bool isAsOf = node.held && std::any_of(node.users.begin(), node.users.end(), [&](NodeId user) {
                            return (*this)[user].streams && !runsWith(id, user);
                        });
    return (planned.inputs.empty() ? "reads " : "makes ") + cells + ", holds " +
           (isAsOf ? "a frame for a later pass" : holds);
}

} // namespace isofield
