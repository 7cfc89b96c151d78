#include "ui/console/track_marks.h"

#include "ui/map/map_view.h"
#include "ui/models/session.h"
#include "ui/theme.h"

#include <QPainter>

namespace isofield {

TrackMarks::TrackMarks(MapView& map, const Session& session) : QWidget{&map}, m_map{map}, m_session{session} {
    setObjectName("tracks");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    lower();
    hide();
    const auto forget = [this] {
        m_toPlane.reset();
        m_tracks.clear();
    };
    connect(&session.document, &Document::planChanged, this, forget);
    connect(&session.layerModel, &LayerModel::layersChanged, this, forget);
    connect(&session.layerModel, &LayerModel::drawingChanged, this, &TrackMarks::collect);
    connect(&map, &MapView::changed, this, [this] {
        resize(m_map.size());
        update();
    });
}

void TrackMarks::setTracksShown(bool shown) {
    m_tracksShown = shown;
    m_tracks.clear();
    collect();
}

void TrackMarks::collect() {
    const DrawingPtr drawing = m_session.layerModel.drawing();
    std::map<int, Polyline> tracks;
    m_unobserved.clear();
    if (drawing && (m_tracksShown || !drawing->frame->unobserved.empty())) {
        const Frame& frame = *drawing->frame;
        if (!m_toPlane)
            m_toPlane.emplace(Crs{}, m_session.document.plan().grid().crs);
        for (const Region& region : frame.unobserved)
            if (const auto place = (*m_toPlane)(region.peakLonLat))
                m_unobserved.push_back(*place);
        for (const Region& region : m_tracksShown ? std::span{frame.regions} : std::span<const Region>{}) {
            const auto place = region.areaKm2 >= m_session.document.plan().minAreaKm2
                                   ? (*m_toPlane)(region.centroidLonLat)
                                   : std::nullopt;
            if (!place)
                continue;
            // After a seek, ids start again.
            Polyline& track = tracks[region.id] = frame.end >= m_latest && frame.end - region.age <= m_latest
                                                      ? std::move(m_tracks[region.id])
                                                      : Polyline{};
            if (!track.empty() && (frame.end == m_latest || track.size() == longestTrack))
                track.erase(frame.end == m_latest ? track.end() - 1 : track.begin());
            track.push_back(*place);
        }
        m_latest = frame.end;
    }
    m_tracks = std::move(tracks);
    setVisible(!m_tracks.empty() || !m_unobserved.empty());
    update();
}

void TrackMarks::paintEvent(QPaintEvent*) {
    constexpr std::size_t mostLabels = 40;
    QPainter painter{this};
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(themeFont(11, QFont::Bold));
    const Viewport& view = m_map.picture().viewport;
    const auto badge = [&](QPointF centre, const QString& text, const QColor& colour) {
        const double half = std::max(8.0, painter.fontMetrics().horizontalAdvance(text) / 2.0 + 4);
        const QRectF area{centre.x() - half, centre.y() - 8, 2 * half, 16};
        painter.setPen({colour, 1.2});
        painter.setBrush(theme::casing);
        painter.drawRoundedRect(area, 8, 8);
        painter.drawText(area, Qt::AlignCenter, text);
    };
    for (const auto& [id, track] : m_tracks) {
        QPolygonF pixels;
        for (const Point point : track)
            pixels.push_back(view.pixelOf(point));
        for (const QPen& pen : {QPen{theme::casing, 4}, QPen{theme::outline, 1.6}}) {
            painter.setPen(pen);
            painter.drawPolyline(pixels);
        }
        if (m_tracks.size() <= mostLabels)
            badge(pixels.back(), QString::number(id), theme::outline);
    }
    for (const Point place : std::span{m_unobserved}.first(std::min(m_unobserved.size(), mostLabels)))
        badge(view.pixelOf(place), "?", theme::caution);
}

} // namespace isofield
