#pragma once

#include "engine/geo/geometry.h"
#include <QMenu>

namespace isofield {

class Session;
class DrawTool;

/// Draws zones on the map, and removes them. Drawn zones form a rule of their own, so the other rules are unaffected.
class ZoneMenu final : public QMenu {
public:
    static constexpr const char* ruleName = "drawn zones";

    ZoneMenu(Session& session, DrawTool& drawTool, QWidget* window);

private:
    void name(const std::vector<Point>& corners);
    void listZones(QMenu& menu);

    Session& m_session;
};

} // namespace isofield
