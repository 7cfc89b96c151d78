#pragma once

#include "engine/geo/geometry.h"

#include <QWidget>
#include <functional>

class QLabel;

namespace isofield {

class MapView;

/// Takes the clicks on a map for a while, as a point or as the corners of a polygon.
class DrawTool final : public QWidget {
public:
    /// The callback that receives the clicked points, in lon/lat.
    using Take = std::function<void(const Polyline&)>;

    explicit DrawTool(MapView& map);

    void askForPoint(const QString& hint, Take take);
    /// Asks for three or more corners, and does not repeat the first. Across 180°, longitudes run on past it.
    void askForPolygon(Take take);
    /// Takes a click at a point on the plane. Returns false if the tool is not asking for one.
    bool add(Point point);
    [[nodiscard]] bool isAsking() const { return m_take != nullptr; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void begin(const QString& hint, Take take);
    void finish();
    void end();

    MapView& m_map;
    QLabel* m_hint;
    Take m_take;
    bool m_isPolygon = false;
    Polyline m_corners;
};

} // namespace isofield
