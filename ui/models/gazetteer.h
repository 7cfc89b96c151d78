#pragma once

#include "engine/geo/grid.h"
#include "engine/model/scene.h"
#include "ui/models/background_thread.h"

namespace isofield {

class Session;

/// The named places round a session's map: the user's own, and the basemap's towns. GUI thread only.
class Gazetteer final : public QObject {
    Q_OBJECT
public:
    Gazetteer(const Session& session, QObject* parent) : QObject{parent}, m_session{session} {}

    /// The places in lon/lat, the user's first. On a new map, the towns are read in the background, and `changed`
    /// follows.
    [[nodiscard]] std::vector<Town> places();

Q_SIGNALS:
    void changed();

private:
    const Session& m_session;
    std::vector<Town> m_towns;
    Grid m_grid;
    BackgroundThread m_background;
};

} // namespace isofield
