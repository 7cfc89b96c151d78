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
    QRect left = inner, right = inner;
    int rightColumn = inner.right(); // the column's left edge
    for (int i = 0; i < count(); ++i) {
        if (m_items[i]->isEmpty())
            continue;
        QSize size = m_items[i]->sizeHint();
        if (m_items[i]->hasHeightForWidth())
            size.setHeight(m_items[i]->heightForWidth(size.width()));
        const bool fits = i == 0 || size.height() <= left.height(), isLow = fits && (i == 1 || i == 2);
        if (!fits && size.height() > right.height() && right.top() != inner.top())
            right.setCoords(inner.left(), inner.top(), rightColumn - gap - 1, inner.bottom());
        QRect& free = fits ? left : right;
        const QRect place = QStyle::alignedRect(
            Qt::LeftToRight, (fits ? Qt::AlignLeft : Qt::AlignRight) | (isLow ? Qt::AlignBottom : Qt::AlignTop), size,
            free);
        m_items[i]->setGeometry(place);
        isLow ? free.setBottom(place.top() - gap - 1) : free.setTop(place.bottom() + gap + 1);
        rightColumn = fits ? rightColumn : std::min(rightColumn, place.left());
    }
}

} // namespace isofield
