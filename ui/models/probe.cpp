#include "ui/models/probe.h"

#include "ui/models/session.h"
#include "ui/models/wording.h"

#include <utility>

namespace isofield {

Probe::Probe(Session& session, QObject* parent) : QObject{parent}, m_session{session} {
    connect(&session.document, &Document::opened, this, &Probe::remove);
    connect(&session.document, &Document::planChanged, this, &Probe::follow);
    connect(&session.layerModel, &LayerModel::layersChanged, this, &Probe::follow);
    connect(&session.layerModel, &LayerModel::drawingChanged, this, &Probe::refresh);
}

Probe::~Probe() {
    m_running.request_stop();
}

void Probe::pin(Point point) {
    const DrawingPtr drawing = m_session.layerModel.drawing();
    if (!drawing)
        return;
    const Grid& grid = drawing->frame->field.grid();
    const auto own = Projection{drawing->grid().crs, grid.crs}(point);
    const auto cell = own ? grid.cellAt(*own) : std::nullopt;
    if (const auto lonLat = cell ? Projection{grid.crs, Crs{}}(grid.centreOf(*cell)) : std::nullopt) {
        m_lonLat = Point{wrappedLongitude(lonLat->x), lonLat->y};
        follow();
    }
}

void Probe::remove() {
    std::exchange(m_running, {}).request_stop();
    m_lonLat.reset();
    m_plan = {};
    m_feeds.clear();
    Q_EMIT changed();
}

/// The history stands for as long as the cell is worked out the same way.
void Probe::follow() {
    if (!m_lonLat)
        return;
    const Layer& layer = m_session.layerModel.layers().shown();
    const Plan plan = layer.isRaster ? cellPlan(m_session.document.plan(), layer.output, *m_lonLat) : Plan{};
    m_point = Projection{Crs{}, m_session.document.plan().grid().crs}(*m_lonLat).value_or(Point{NAN, NAN});
    m_placed.reset();
    if (plan != m_plan || m_session.document.feeds() != m_feeds) {
        std::exchange(m_running, {}).request_stop();
        m_plan = plan;
        m_feeds = m_session.document.feeds();
        m_history.clear();
        m_problem.clear();
        m_working = layer.isRaster && !m_session.document.isLive();
        if (m_working)
            runThrough();
    }
    refresh();
}

void Probe::runThrough() {
    m_background.run([this, plan = m_plan, feeds = m_feeds, stop = m_running.get_token()] {
        std::vector<CellSample> samples;
        const auto handOver = [&](bool more, const QString& problem) {
            m_background.deliver(
                [this, more, problem, some = std::exchange(samples, {})] {
                    for (const CellSample& sample : some)
                        m_history[sample.time] = sample;
                    m_working = more;
                    m_problem = problem;
                    Q_EMIT changed();
                },
                stop);
        };
        try {
            QElapsedTimer timer;
            timer.start();
            followCell(feeds, plan, m_session.context.pool, stop, [&](CellSample sample) {
                samples.push_back(std::move(sample));
                if (timer.hasExpired(150)) {
                    handOver(true, {});
                    timer.restart();
                }
            });
            handOver(false, {});
        } catch (const std::exception&) {
            handOver(false, showFailure(std::current_exception()));
        }
    });
}

Point Probe::placeOn(const Frame& frame) {
    if (const Crs& crs = frame.field.grid().crs; !m_placed || m_placed->first != crs)
        m_placed = {crs, Projection{Crs{}, crs}(*m_lonLat).value_or(Point{NAN, NAN})};
    return m_placed->second;
}

void Probe::refresh() {
    if (!m_lonLat)
        return;
    const Layer& layer = m_session.layerModel.layers().shown();
    m_current = layer.drawing ? sampleAt(*layer.drawing->frame, placeOn(*layer.drawing->frame)) : std::nullopt;
    m_neighbors.clear();
    if (m_current && !layer.isImage) {
        const Grid& grid = layer.drawing->frame->field.grid();
        m_neighbors = neighborsAt(*layer.drawing->frame, grid.centreOf(grid.cellAt(m_point).value()));
    }
    for (const FramePtr& frame : m_session.history.recentFrames())
        if (frame->plan == 0 && frame->query == layer.output.query && frame->name == layer.output.name &&
            !frame->preview)
            if (const auto sample = sampleAt(*frame, placeOn(*frame)))
                m_history[sample->time] = *sample;
    while (m_session.document.isLive() && m_history.size() > mostSamples)
        m_history.erase(m_history.begin());
    Q_EMIT changed();
}

} // namespace isofield
