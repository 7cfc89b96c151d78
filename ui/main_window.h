#pragma once

#include "ui/map/map_style.h"

#include <QMainWindow>

#include <functional>

namespace isofield {

class CompareView;
class FileMenu;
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
    void addQueryTools(QWidget* panel);
    void showFrames();
    void applyStyle(const MapStyle& style);
    void updateStudy();
    /// The one that the menus steer; any others follow it.
    [[nodiscard]] MapView& leadingMap() const;

    Session& m_session;
    MapView* m_map;
    CompareView* m_compare;
    QAction* m_comparing;
    QAction* m_querying;
    FileMenu* m_files;
    MapStyle m_style;
    std::function<void()> m_whenDrawn;
};

} // namespace isofield
