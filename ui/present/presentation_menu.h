#pragma once

#include "engine/model/presentation.h"
#include <QMenu>

namespace isofield {

class MapView;
class Session;
class DrawTool;

/// Adds markers, captions and bookmarks to the Presentation, removes them, and goes from one bookmark to the next.
class PresentationMenu final : public QMenu {
public:
    PresentationMenu(Session& session, MapView& map, DrawTool& drawTool, QAction* fullScreen, QWidget* window);

    void goToBookmark(bool next);

private:
    void addMarker(Point lonLat);
    void addCaption();
    void addBookmark();
    void goTo(const Bookmark& bookmark);
    void list();

    Session& m_session;
    MapView& m_map;
    QMenu* m_bookmarks;
    QMenu* m_remove;
    /// The time of the bookmark that is being sought but is not on show yet. Further steps count from it.
    std::optional<Time> m_heading;
};

} // namespace isofield
