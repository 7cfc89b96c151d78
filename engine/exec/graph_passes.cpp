// The part of Graph that streams rasters through the passes of its flow.

#include "engine/base/text.h"
#include "engine/exec/graph.h"

namespace isofield {

void Graph::layOut() {
    std::vector<RasterFlow::Node> given;
    given.reserve(m_nodes.size());
    for (const Node& node : m_nodes)
        given.push_back({node.clock, node.wanted, node.selected, node.scanGrid, node.clip, node.warp});
    m_flow.emplace(m_plan, std::move(given));
    for (std::size_t i = 0; i < m_nodes.size(); ++i) {
        m_nodes[i].clip = (*m_flow)[NodeId{i}].clip;
        m_nodes[i].warp = (*m_flow)[NodeId{i}].warp;
    }
}

void Graph::prepare() {
    layOut();
    // What is taken over is of use only if it has the cells that are needed now.
    for (std::size_t i = 0; i < m_nodes.size(); ++i) {
        Node& node = m_nodes[i];
        const RasterFlow::Node& flow = (*m_flow)[NodeId{i}];
        const CellBox kept = flow.held || (node.recent && flow.grid) ? flow.box : CellBox{};
        if (m_predecessors[i] && !flow.moves && !kept.empty() && kept != node.keptBox) {
            node.result.cells = {};
            if (node.recent)
                node.recent.emplace(std::get<Accumulate>(m_plan.nodes()[i].operation).operation);
            m_lacksHistory = m_lacksHistory || node.recent || m_cuts.size() > 1;
        }
        node.keptBox = kept;
    }
}

void Graph::takeScans(const WindowBatch& windowBatch) {
    bool hasMoved = false;
    for (std::size_t i = 0; i < m_nodes.size(); ++i) {
        Node& node = m_nodes[i];
        if (!node.scanGrid || !m_due[i])
            continue;
        const Window* own = tickOf({node.cut}, windowBatch);
        node.scan = own ? own->scan : nullptr;
        node.feed = node.cut < windowBatch.feeds.size() ? windowBatch.feeds[node.cut] : nullptr;
        if (node.scan)
            hasMoved = std::exchange(node.scanGrid, node.scan->grid) != node.scan->grid || hasMoved;
    }
    if (hasMoved)
        layOut();
}

Graph::Result Graph::lose(const std::string& reason, Time now) {
    const Notice notice{Notice::Level::Warning, "the scan of " + formatTime(now) + " is lost: " + reason};
    if (std::none_of(m_notices.begin(), m_notices.end(), [&](const Notice& told) { return told.text == notice.text; }))
        m_notices.push_back(notice);
    return {.present = false, .lost = true};
}

void Graph::runPass(RasterFlow::Group& group, const Workers& workers, const std::function<void(double)>& progress) {
    const RasterFlow& flow = *m_flow;
    const Time now = (*this)[group.members[0]].window->end;
    std::vector<NodeId> kept;
    for (const NodeId id : group.members) {
        Node& node = (*this)[id];
        if (node.scan)
            group.pass.feed(flow[id].slot, node.scan);
        if (!flow[id].held || !node.result.present)
            continue;
        const auto raster = std::make_shared<Raster>(flow[id].grid->part(flow[id].box));
        group.pass.keep(flow[id].slot, raster);
        node.result.cells = {raster};
        kept.push_back(id);
    }
    for (const auto& [id, slot] : group.imports)
        if (!flow[id].box.empty())
            group.pass.feed(slot, onGrid(resultOf(id, now).cells, flow[id].grid->part(flow[id].box)));
    for (const RasterFlow::Number& number : flow.numbers())
        if (std::binary_search(group.members.begin(), group.members.end(), number.user))
            number.stage->setNumber(number.step, resultOf(number.value, now).cells.number);

    m_running = &group;
    try {
        group.pass.run(now, workers, progress);
    } catch (...) { // no later plan may take over a raster that is half made
        m_running = nullptr;
        for (const NodeId id : kept)
            (*this)[id].result.cells = {};
        throw;
    }
    m_running = nullptr;
    for (const NodeId id : kept)
        if (const std::string& failure = group.pass.failureOf(flow[id].slot); !failure.empty())
            (*this)[id].result = lose(failure, now);
}

std::optional<Raster> Graph::arrivingOf(NodeId id) const {
    const RasterPtr& raster = m_nodes[std::size_t(id)].result.cells.raster;
    if (!m_running || !raster || !std::binary_search(m_running->members.begin(), m_running->members.end(), id))
        return std::nullopt;
    const int rows = m_running->pass.rowsMade((*m_flow)[id].slot);
    return rows > 0 ? std::optional{raster->firstRows(rows)} : std::nullopt;
}

} // namespace isofield
