#pragma once

#include "engine/base/time.h"
#include "engine/geo/crs.h"

#include <QWidget>

#include <map>

namespace isofield {

class MapView;
class Session;

/// Draws over a map the tracks of the shown layer's regions, if wanted, and always a mark on each unobserved region.
class TrackMarks final : public QWidget {
public:
    TrackMarks(MapView& map, const Session& session);

    void setTracksShown(bool shown);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    static constexpr std::size_t longestTrack = 500;

    void collect();

    MapView& m_map;
    const Session& m_session;
    bool m_tracksShown = false;
    /// Each region's centroids in the frames that were shown, on the map's plane, by region id.
    std::map<int, Polyline> m_tracks;
    Polyline m_unobserved;
    Time m_latest = dawnOfTime;
    std::optional<Projection> m_toPlane;
};

} // namespace isofield
