#pragma once

#include <QWidget>

class QListWidget;
class QToolButton;

namespace isofield {

class Session;

/// Picks the layer that is shown, and the layers that are drawn with it. Images can be added and put in order. Hidden
/// while there is no query.
class LayerList final : public QWidget {
public:
    explicit LayerList(Session& session);

private:
    void addImageTools();
    void refresh();

    Session& m_session;
    QListWidget* m_list;
    QToolButton* m_remove;
    QWidget* m_imageTools;
};

} // namespace isofield
