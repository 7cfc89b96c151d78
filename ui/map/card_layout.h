#pragma once

#include <QLayout>

namespace isofield {

/// Lays cards over a map: the first at the top left, the next two from the bottom left up, and the fourth between them.
/// Cards that have no room there go in columns from the top right.
class CardLayout final : public QLayout {
public:
    explicit CardLayout(QWidget* map);
    ~CardLayout() override;

    void addItem(QLayoutItem* item) override { m_items.push_back(item); }
    [[nodiscard]] int count() const override { return int(m_items.size()); }
    [[nodiscard]] QLayoutItem* itemAt(int index) const override { return m_items.value(index); }
    QLayoutItem* takeAt(int index) override { return index >= 0 && index < count() ? m_items.takeAt(index) : nullptr; }
    [[nodiscard]] QSize sizeHint() const override { return {}; }
    void setGeometry(const QRect& area) override;

private:
    QList<QLayoutItem*> m_items;
};

} // namespace isofield
