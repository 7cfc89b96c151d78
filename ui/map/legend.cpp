#include "ui/map/legend.h"

#include "engine/core/text.h"
#include "ui/map/map_renderer.h"
#include "ui/theme.h"
#include "ui/wording.h"

#include <QPainter>

namespace isofield {
namespace {

constexpr QRect bar{14, 32, 288, 12};
constexpr int firstKey = 72, keyHeight = 19;

} // namespace

Legend::Legend(QWidget* parent) : QWidget{parent} {
    setObjectName("legend");
    setAttribute(Qt::WA_TransparentForMouseEvents);
    hide();
}

void Legend::describe(const MapPicture& picture, const std::vector<double>& levels) {
    setVisible(picture.drawing != nullptr);
    if (!picture.drawing)
        return;
    const Frame& frame = *picture.drawing->frame;
    m_unit = frame.unit.empty() ? "Value (no unit given)" : QString::fromStdString(printable(frame.unit));
    m_colours = picture.colours;
    m_scale = picture.scale;
    m_condition = frame.condition;
    m_levels = levels;
    m_sensors = picture.sensors;
    m_outlines = picture.outlines && frame.condition.isSet();
    setAccessibleName("Legend: " + showNumber(m_scale.low) + " to " + showNumber(m_scale.high) + ", " + m_unit);
    setFixedSize(bar.right() + bar.left(), firstKey + keyHeight * (m_outlines ? 2 : 1) + 8);
    update();
}

void Legend::paintEvent(QPaintEvent*) {
    QPainter painter{this};
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::cardEdge);
    painter.setBrush(theme::card);
    painter.drawRoundedRect(QRectF{rect()}.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

    const QRect heading{bar.left(), 8, bar.width(), 18};
    painter.setPen(theme::text);
    painter.setFont(themeFont(12, QFont::DemiBold));
    painter.drawText(heading, Qt::AlignVCenter, painter.fontMetrics().elidedText(m_unit, Qt::ElideRight, 200));
    painter.setPen(theme::mutedText);
    painter.setFont(themeFont(11));
    painter.drawText(heading, Qt::AlignVCenter | Qt::AlignRight, m_scale.logarithmic ? "logarithmic" : "linear");
    paintScale(painter);
    paintKeys(painter);
}

void Legend::paintScale(QPainter& painter) const {
    const QImage colours{&m_colours->colours[0].red, ColourMap::steps, 1, QImage::Format_RGBA8888};
    painter.drawImage(bar, colours.mirrored(m_scale.reversed, false));

    // Marks come in order of importance, and each is left out if an earlier one has its place.
    std::vector<QRectF> taken;
    const auto mark = [&](double value, const QString& text, bool threshold) {
        painter.setFont(themeFont(11, threshold ? QFont::Bold : QFont::Normal));
        const double x = bar.left() + m_scale.positionOf(value) * bar.width(),
                     width = painter.fontMetrics().horizontalAdvance(text);
        const QRectF area{std::max<double>(bar.left(), std::min(x - width / 2, bar.right() + 1 - width)),
                          bar.bottom() + 6.0, width, 15};
        const bool free = std::none_of(taken.begin(), taken.end(), [&](const QRectF& other) {
            return other.adjusted(-7, 0, 7, 0).intersects(area);
        });
        painter.setPen({threshold ? theme::outline : theme::mutedText, threshold ? 2.0 : 1.0});
        if (free || threshold)
            painter.drawLine(QLineF{x, threshold ? bar.top() - 2.0 : bar.bottom() + 1.0, x, bar.bottom() + 4.0});
        if (free) {
            painter.drawText(area, Qt::AlignCenter | Qt::TextDontClip, text);
            taken.push_back(area);
        }
    };
    for (const auto& threshold : {m_condition.above, m_condition.below})
        if (threshold)
            mark(*threshold, QString::fromStdString(formatNumber(*threshold)), true);
    const auto spelled = [](double value) { return QString::fromStdString(formatNumber(float(value))); };
    mark(m_scale.low, "≤ " + spelled(m_scale.low), false);
    mark(m_scale.high, "≥ " + spelled(m_scale.high), false);
    for (const std::vector<double>& values : {m_levels, m_scale.ticks()})
        for (const double value : values)
            if (value > m_scale.low && value < m_scale.high)
                mark(value, spelled(value), false);
}

void Legend::paintKeys(QPainter& painter) const {
    painter.setFont(themeFont(11));
    const auto key = [&](int column, int row, const char* text) {
        const QRectF swatch(bar.left() + column * 112, firstKey + row * keyHeight + 3, 20, 12);
        painter.setPen(theme::mutedText);
        painter.drawText(swatch.adjusted(27, -3, 200, 3), Qt::AlignVCenter, text);
        return swatch;
    };
    const auto across = [](const QRectF& swatch) {
        return QLineF{swatch.left(), swatch.center().y(), swatch.right(), swatch.center().y()};
    };

    const QRectF hatched = key(0, 0, "No data");
    painter.fillRect(hatched, theme::land);
    painter.fillRect(hatched, QBrush{theme::land.lighter(240), Qt::BDiagPattern});
    if (m_sensors) {
        const QPointF centre = key(1, 0, "Sensor, in its reading's colour").center();
        painter.setPen({theme::text, 1.2});
        painter.setBrush(theme::land);
        painter.drawEllipse(centre, 3.5, 3.5);
    }
    if (m_outlines) {
        const QLineF solid = across(key(0, 1, "Region")), dashed = across(key(1, 1, "Edge where data ends"));
        painter.setPen({theme::outline, 1.6});
        painter.drawLine(solid);
        painter.setPen({theme::outline, 1.6, Qt::DashLine, Qt::FlatCap});
        painter.drawLine(dashed);
    }
}

} // namespace isofield
