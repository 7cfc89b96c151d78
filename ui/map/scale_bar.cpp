#include "ui/map/scale_bar.h"

#include "engine/core/text.h"
#include "ui/theme.h"
#include "ui/wording.h"

#include <QPainter>

namespace isofield {
namespace {

constexpr double longestPixels = 140;
constexpr int margin = 10;

} // namespace

ScaleBar::ScaleBar(QWidget* parent) : QWidget{parent} {
    setObjectName("scaleBar");
    setAttribute(Qt::WA_TransparentForMouseEvents);
}

void ScaleBar::setMetresPerPixel(double metresPerPixel) {
    if (!(metresPerPixel > 0))
        return;
    const double metres = roundDownTo125(std::min(longestPixels, parentWidget()->width() / 4.0) * metresPerPixel);
    m_pixels = metres / metresPerPixel;
    setAccessibleName(metres >= 1000 ? showNumber(metres / 1000) + " km" : showNumber(metres) + " m");
    resize(std::max(int(m_pixels), 44) + 2 * margin, 32);
    update();
}

void ScaleBar::paintEvent(QPaintEvent*) {
    QPainter painter{this};
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(theme::card);
    painter.drawRoundedRect(rect(), 5, 5);
    painter.setPen({theme::text, 1.2});
    const double left = (width() - m_pixels) / 2, right = left + m_pixels;
    painter.drawPolyline(QPolygonF{{{left, 19}, {left, 24.5}, {right, 24.5}, {right, 19}}});
    painter.setFont(themeFont(11));
    painter.drawText(QRect{0, 4, width(), 18}, Qt::AlignCenter, accessibleName());
}

} // namespace isofield
