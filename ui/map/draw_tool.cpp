#include "ui/map/draw_tool.h"

#include "engine/geo/ground.h"
#include "ui/map/map_view.h"
#include "ui/panels/labels.h"
#include "ui/theme.h"

#include <QKeyEvent>
#include <QPainter>
#include <QVBoxLayout>
#include <utility>

namespace isofield {

DrawTool::DrawTool(MapView& map) : QWidget{&map}, m_map{map}, m_hint{plainLabel("sketchHint")} {
    setObjectName("sketch");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
    auto* layout = new QVBoxLayout{this};
    layout->setContentsMargins(12, 12, 12, 12);
    layout->addWidget(m_hint, 0, Qt::AlignTop | Qt::AlignRight);
    map.installEventFilter(this);
    connect(&map, &MapView::changed, this, [this] {
        resize(m_map.size());
        update();
    });
}

void DrawTool::askForPoint(const QString& hint, Take take) {
    m_isPolygon = false;
    begin(hint + " Esc cancels.", std::move(take));
}

void DrawTool::askForPolygon(Take take) {
    m_isPolygon = true;
    begin("Click each corner, then the first again or Enter.\nBackspace takes one back, and Esc cancels.",
          std::move(take));
}

void DrawTool::begin(const QString& hint, Take take) {
    m_take = std::move(take);
    m_corners.clear();
    m_hint->setText(hint);
    resize(m_map.size());
    raise();
    show();
    m_map.setFocus();
}

void DrawTool::end() {
    m_take = nullptr;
    m_corners.clear();
    hide();
}

bool DrawTool::add(Point point) {
    if (!m_take)
        return false;
    const Viewport& view = m_map.picture().viewport;
    const bool closes = m_corners.size() >= 3 && QLineF{view.pixelOf(point), view.pixelOf(m_corners[0])}.length() < 9;
    if (!closes && m_map.lonLatOf(point))
        m_corners.push_back(point);
    if (closes || !m_isPolygon)
        finish();
    update();
    return true;
}

void DrawTool::finish() {
    if (m_corners.size() < (m_isPolygon ? 3U : 1U))
        return;
    Polyline places;
    for (const Point corner : m_corners)
        if (const auto place = m_map.lonLatOf(corner))
            places.push_back(*place);
    if (places.size() == m_corners.size()) {
        const auto [west, east] =
            std::minmax_element(places.begin(), places.end(), [](Point a, Point b) { return a.x < b.x; });
        if (east->x - west->x > 180)
            for (Point& place : places)
                place.x += place.x < 0 ? 360 : 0;
        // The call is queued, because the click that ends the drawing is still being handled.
        QMetaObject::invokeMethod(
            this, [take = m_take, places] { take(places); }, Qt::QueuedConnection);
    }
    QMetaObject::invokeMethod(
        this, [this] { end(); }, Qt::QueuedConnection);
}

bool DrawTool::eventFilter(QObject*, QEvent* event) {
    if (!m_take || (event->type() != QEvent::KeyPress && event->type() != QEvent::ShortcutOverride))
        return m_take && event->type() == QEvent::MouseButtonDblClick;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key != Qt::Key_Escape && key != Qt::Key_Backspace && key != Qt::Key_Return && key != Qt::Key_Enter)
        return false;
    event->accept();
    if (event->type() == QEvent::ShortcutOverride)
        return true;
    if (key == Qt::Key_Escape)
        end();
    else if (key != Qt::Key_Backspace)
        finish();
    else if (!m_corners.empty())
        m_corners.pop_back();
    update();
    return true;
}

void DrawTool::paintEvent(QPaintEvent*) {
    QPainter painter{this};
    painter.setRenderHint(QPainter::Antialiasing);
    QPolygonF pixels;
    for (const Point corner : m_corners)
        pixels.push_back(m_map.picture().viewport.pixelOf(corner));
    painter.setBrush(QColor{255, 255, 255, 24});
    for (const QPen& pen : {QPen{theme::casing, 4}, QPen{theme::caution, 2}}) {
        painter.setPen(pen);
        painter.drawPolygon(pixels);
    }
    painter.setPen({theme::casing, 1.5});
    painter.setBrush(theme::caution);
    for (const QPointF& pixel : pixels)
        painter.drawEllipse(pixel, 4.5, 4.5);
}

} // namespace isofield
