#pragma once

#include <QMainWindow>

#include <functional>

namespace isofield {

class MapView;
class Session;

/// Arranges the map, the panels and the menus round a session.
class MainWindow final : public QMainWindow {
public:
    explicit MainWindow(Session& session);

    /// Calls `action` once the map is complete, backdrop included.
    void whenDrawn(std::function<void()> action);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addMenus(const QList<QAction*>& playback);
    void openFiles(const QStringList& paths);

    Session& m_session;
    MapView* m_map;
    std::function<void()> m_whenDrawn;
};

} // namespace isofield
