#include "ui/map/card_layout.h"

#include <QStyle>

namespace isofield {

CardLayout::CardLayout(QWidget* map) : QLayout{map} {
    setSizeConstraint(SetNoConstraint);
}

CardLayout::~CardLayout() {
    qDeleteAll(m_items);
}

void CardLayout::setGeometry(const QRect& area) {
    constexpr int margin = 12, gap = 8;
    QLayout::setGeometry(area);
    const QRect inner = area.adjusted(margin, margin, -margin, -margin);
    QRect free = inner;
    for (int i = 0; i < count(); ++i) {
        if (m_items[i]->isEmpty())
            continue;
        const bool isLegend = i == 1 || i == 2;
        QSize size = m_items[i]->sizeHint();
        if (m_items[i]->hasHeightForWidth())
            size.setHeight(m_items[i]->heightForWidth(size.width()));
        const bool fits = i < 3 || size.height() <= free.height();
        const QRect place = QStyle::alignedRect(
            Qt::LeftToRight, (fits ? Qt::AlignLeft : Qt::AlignRight) | (isLegend ? Qt::AlignBottom : Qt::AlignTop),
            size, fits ? free : inner);
        m_items[i]->setGeometry(place);
        isLegend ? free.setBottom(place.top() - gap - 1) : free.setTop(place.bottom() + gap + 1);
    }
}

} // namespace isofield
