#include "ui/theme.h"

#include "engine/carto/colour_map.h"
#include <QApplication>
#include <QFile>
#include <QPainter>
#include <QPalette>

namespace isofield {

void applyTheme(QApplication& application) {
    QApplication::setStyle("Fusion");
    QApplication::setFont(themeFont(13));
    QPalette palette{QColor{29, 35, 45}, QColor{23, 28, 36}};
    for (const QPalette::ColorRole role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, theme::text);
        palette.setColor(QPalette::Disabled, role, theme::mutedText.darker(140));
    }
    palette.setColor(QPalette::Base, {14, 18, 25});
    palette.setColor(QPalette::PlaceholderText, theme::mutedText);
    palette.setColor(QPalette::Highlight, {47, 104, 173});
    palette.setColor(QPalette::HighlightedText, Qt::white);
    QApplication::setPalette(palette);
    if (QFile sheet{":/resources/theme.qss"}; sheet.open(QFile::ReadOnly))
        application.setStyleSheet(sheet.readAll());
}

QFont themeFont(int pixels, QFont::Weight weight) {
    QFont font{"Inter"};
    font.setStyleHint(QFont::SansSerif, QFont::NoSubpixelAntialias);
    font.setPixelSize(pixels);
    font.setWeight(weight);
    return font;
}

QFont codeFont(int pixels) {
    QFont font{"DejaVu Sans Mono"};
    font.setStyleHint(QFont::Monospace, QFont::NoSubpixelAntialias);
    font.setPixelSize(pixels);
    return font;
}

QColor theme::layerColour(std::size_t index) {
    constexpr std::array<QColor, 5> colours{
        {{80, 225, 255}, {130, 255, 150}, {255, 120, 200}, {255, 235, 90}, {190, 160, 255}}};
    return colours[index % colours.size()];
}

QColor theme::classColour(std::size_t index) {
    const Colour colour = classColours[index % classColours.size()];
    return {colour.red, colour.green, colour.blue};
}

void paintCard(QPainter& painter, const QRect& area, const QString& title, const QString& note) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::cardEdge);
    painter.setBrush(theme::card);
    painter.drawRoundedRect(QRectF{area}.adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);

    const QRect heading{area.left() + 14, area.top() + 8, area.width() - 28, 18};
    painter.setPen(theme::text);
    painter.setFont(themeFont(12, QFont::DemiBold));
    painter.drawText(heading, Qt::AlignVCenter, painter.fontMetrics().elidedText(title, Qt::ElideRight, 200));
    painter.setPen(theme::mutedText);
    painter.setFont(themeFont(11));
    if (heading.width() >= 270)
        painter.drawText(heading, Qt::AlignVCenter | Qt::AlignRight, note);
}

QIcon iconOf(Symbol symbol) {
    QPixmap pixmap{64, 64};
    pixmap.fill(Qt::transparent);
    QPainter painter{&pixmap};
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::text);
    const auto arrow = [&](int base, int tip) { painter.drawPolygon(QPolygon{{base, 12}, {tip, 32}, {base, 52}}); };
    const auto bar = [&](int left, int width) { painter.drawRoundedRect(left, 12, width, 40, 2, 2); };
    switch (symbol) {
    case Symbol::Play: arrow(18, 54); break;
    case Symbol::Pause:
        bar(16, 12);
        bar(36, 12);
        break;
    case Symbol::Step:
        arrow(12, 42);
        bar(44, 8);
        break;
    case Symbol::Restart:
        bar(12, 8);
        arrow(52, 22);
        break;
    }
    return pixmap;
}

} // namespace isofield
