#pragma once

#include <QWidget>

class QListWidget;
class QToolButton;

namespace isofield {

class Session;

/// Picks the layer that is shown in colour, and those that are outlined over it. Hidden while there is no query.
class LayerList final : public QWidget {
public:
    explicit LayerList(Session& session);

private:
    void refresh();

    Session& m_session;
    QListWidget* m_list;
    QToolButton* m_remove;
};

} // namespace isofield
