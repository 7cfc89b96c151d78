#include "engine/exec/raster_flow.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/operators/raster/reducer.h"

#include <map>

namespace isofield {
namespace {

template <class... Kinds>
bool isOneOf(const PlanNode& node) {
    return (std::holds_alternative<Kinds>(node.operation) || ...);
}

bool isPerCell(const PlanNode& node) {
    return node.flow == Flow::Raster && isOneOf<Combine, ApplyPredicate, KeepTimes>(node);
}

CascadeTree::Span hullOf(CascadeTree::Span a, CascadeTree::Span b) {
    return {std::min(a.low, b.low), std::max(a.high, b.high)};
}

/// "#3", as --explain numbers them.
std::string labelOf(NodeId id) {
    return "#" + std::to_string(std::size_t(id) + 1);
}

} // namespace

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
        node.fused = plan.streamlined && isPerCell(plan[id]) && !node.held && node.users.size() == 1 &&
                     isPerCell(plan[node.users[0]]) && node.grid == at(node.users[0]).grid;
    }
    std::for_each(ids.rbegin(), ids.rend(), [&](NodeId id) { demand(id); });
    for (const NodeId id : ids)
        if (at(id).streams && !at(id).fused && !at(id).box.empty())
            join(id);
        else if (isOneOf<Accumulate>(plan[id]))
            at(id).box = at(plan[id].inputs[0]).box;
}

bool RasterFlow::runsWith(NodeId a, NodeId b) const {
    const Node &first = (*this)[a], &second = (*this)[b];
    return first.streams && second.streams && first.level == second.level && isSameClock(first.clock, second.clock);
}

Grid RasterFlow::gridOf(NodeId id) {
    Node& node = at(id);
    const PlanNode& planned = m_plan[id];
    std::vector<Grid> grids;
    for (const NodeId input : planned.inputs)
        if (at(input).grid)
            grids.push_back(*at(input).grid);
    if (grids.size() == 2 && grids[0] != grids[1] && !isOneOf<Conform>(planned) && m_plan.isImage(id) &&
        !overlap(grids[0], grids[1]))
        throw UsageError{"",
                         "the rasters " + labelOf(planned.inputs[0]) + " and " + labelOf(planned.inputs[1]) +
                             " of the plan do not overlap",
                         "check that the bands are of one scene; isofield inspect gives each one's extent"};
    return std::visit(Overloaded{[&](const ReadImage&) { return *node.grid; },
                                 [&](const Combine& combine) { return gridFor(combine.op, grids[0], grids.back()); },
                                 [&](const Conform&) { return grids[1]; },
                                 [&](const Transform& each) { return gridAfter(each.transform, grids[0]); },
                                 [&](const Restrict& restriction) {
                                     if (!node.clip || node.clip->grid() != grids[0])
                                         node.clip = std::make_shared<const Clip>(grids[0], restriction.place);
                                     return grids[0].part(node.clip->box());
                                 },
                                 [&](const auto& operation) {
                                     if constexpr (requires { operation.grid; })
                                         return operation.grid;
                                     else
                                         return finerOf(grids[0], grids.back());
                                 }},
                      planned.operation);
}

/// Finds its grid and its level.
void RasterFlow::place(NodeId id) {
    Node& node = at(id);
    const PlanNode& planned = m_plan[id];
    node.streams = isPerCell(planned) || isOneOf<ReadImage, Resample, Restrict, Conform, Transform>(planned);
    node.moves = isOneOf<ReadImage>(planned) && std::get<ReadImage>(planned.operation).schema.moves;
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

/// Its users have said what they need of it, and it does the same for its inputs.
void RasterFlow::demand(NodeId id) {
    Node& node = at(id);
    const PlanNode& planned = m_plan[id];
    const bool accumulates = isOneOf<Accumulate>(planned) && planned.flow == Flow::Raster && !node.moves;
    // What is held may meet the grids of later scans.
    if (node.grid &&
        (node.selected || !m_plan.streamlined || (node.held && node.moves) || !(node.streams || accumulates)))
        node.box = node.grid->cells();
    if (m_check)
        m_check(id, node);
    checkImageSize(node.box, "the raster " + labelOf(id) + " of the plan");

    if (!node.streams || node.held)
        node.times = {};
    if (const auto* keep = std::get_if<KeepTimes>(&planned.operation); keep && !keep->dailyIn) {
        CascadeTree::Span kept{INT64_MAX, INT64_MIN};
        for (const auto& [from, to] : keep->spans)
            kept = hullOf(kept, {from.time_since_epoch().count(), to.time_since_epoch().count()});
        node.times = {std::max(node.times.low, kept.low), std::min(node.times.high, kept.high)};
    }
    for (const NodeId each : planned.inputs) {
        Node& input = at(each);
        input.times = hullOf(input.times, node.times);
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
    Node& node = at(id);
    const PlanNode& planned = m_plan[id];
    if (isPerCell(planned))
        return makeChain(id);
    node.leaves = {planned.inputs[0]};
    const Grid& from = *at(planned.inputs[0]).grid;
    if (const auto* each = std::get_if<Transform>(&planned.operation)) {
        if (const auto* onto = std::get_if<Reprojection>(&each->transform))
            return makeWarp(id, onto->resampling);
        if (const auto* affinity = std::get_if<AffineTransform>(&each->transform))
            return makeWarp(id, affinity->resampling, *affinity);
        if (const auto* by = std::get_if<Reduction>(&each->transform)) {
            node.stage = std::make_shared<const Reducer>(from, by->factor, node.box);
            return;
        }
    }
    if (!from.crs.matches(node.grid->crs))
        return makeWarp(id, Resampling::Nearest);
    const auto copy = std::make_shared<Cellwise>(*node.grid, node.box);
    isOneOf<Restrict>(planned) ? copy->input(node.clip) : copy->input(from);
    node.stage = copy;
}

void RasterFlow::makeWarp(NodeId id, Resampling resampling, std::optional<AffineTransform> affinity) {
    Node& node = at(id);
    const Grid& from = *at(node.leaves[0]).grid;
    if (!node.warp || !node.warp->fits(from, *node.grid, node.box))
        node.warp = std::make_shared<const Warp>(from, *node.grid, node.box, resampling, affinity);
    node.stage = node.warp;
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
        const Cellwise::Step first = stepFor(planned.inputs[0]);
        Cellwise::Step second = stepFor(planned.inputs.back());
        if (const auto* combine = std::get_if<Combine>(&planned.operation))
            return steps[part] = chain->operation(combine->op, first, second);
        const auto* predicate = std::get_if<ApplyPredicate>(&planned.operation);
        if (predicate && planned.inputs.size() == 1)
            chain->setNumber(second = chain->number(), 1);
        return steps[part] = predicate ? chain->predicate(predicate->condition, first, second) : first;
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
    const std::string holds = isOneOf<Accumulate>(planned) ? "the frames of its span"
                              : !node.streams              ? "a frame"
                              : node.leaves.size() > 1     ? "only the lag between its inputs"
                              : rows > 1
                                  ? (node.stage == node.warp ? "up to " : "") + countOf(std::uint64_t(rows), "row")
                                  : "no rows";
    const bool isAsOf = node.held && std::any_of(node.users.begin(), node.users.end(), [&](NodeId user) {
                            return (*this)[user].streams && !runsWith(id, user);
                        });
    return (planned.inputs.empty() ? "reads " : "makes ") + cells + ", holds " +
           (isAsOf ? "a frame for a later pass" : holds);
}

} // namespace isofield
