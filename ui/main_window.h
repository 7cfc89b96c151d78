#pragma once

#include "ui/map/map_style.h"

#include <QMainWindow>

#include "ui/models/background.h"
#include "ui/models/user_backdrop.h"
#include <functional>

class QGridLayout;

namespace isofield {

class CompareView;
class FileMenu;
class MapView;
class NoticeBar;
class Session;

/// Arranges the map, the panels and the menus round a session.
class MainWindow final : public QMainWindow {
public:
    explicit MainWindow(Session& session);

    /// Calls `action` once the map is complete, backdrop included.
    void whenDrawn(std::function<void()> action);
    /// Of the project that is about to be opened.
    void setProjectPath(const std::string& path);
    /// It stays when other sources are opened. Throws an Error.
    void addBackdrop(const std::string& path);

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addMenus(const QList<QAction*>& playback, NoticeBar& notices);
    void addQueryTools(QWidget* panel);
    void addConsole(QGridLayout& layout);
    void addBackdropActions(QMenu& menu, NoticeBar& notices);
    void showBackdrops();
    [[nodiscard]] std::shared_ptr<const Scene> sceneWithBackdrops() const;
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
    QAction* m_listing;
    QAction* m_tracking;
    FileMenu* m_files;
    MapStyle m_style;
    std::function<void()> m_whenDrawn;
    std::vector<UserBackdrop> m_backdrops;
    Background m_background;
};

} // namespace isofield
