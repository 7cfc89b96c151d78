#pragma once

#include "engine/geo/crs.h"
#include <QWidget>

namespace isofield {

class MapView;
class Probe;
class Session;
struct NamedAnswer;

/// Draws over a map everything but rasters: the points, tracks and regions that queries select, and the probe with the
/// readings behind it.
class MapMarks final : public QWidget {
public:
    MapMarks(MapView& map, const Session& session, const Probe& probe);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    struct Mark {
        /// The lines, on the map's plane. The last point of a track gets a dot.
        std::vector<Polyline> lines;
        bool isTrack = false;
        QColor colour;
        QString name;
    };

    void collect();
    void add(const NamedAnswer& answer, const QColor& colour);
    void paintProbe(QPainter& painter) const;

    MapView& m_map;
    const Session& m_session;
    const Probe& m_probe;
    std::vector<Mark> m_marks;
    std::optional<Projection> m_toPlane;
};

} // namespace isofield
