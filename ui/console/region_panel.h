#pragma once

#include "engine/core/grid.h"
#include "engine/core/scene.h"
#include "ui/models/background.h"

#include <QWidget>

class QLabel;
class QTableView;

namespace isofield {

class MapView;
class RegionModel;
class Session;

/// Lists the shown layer's regions. A click on one zooms the map to it.
class RegionPanel final : public QWidget {
public:
    RegionPanel(Session& session, MapView& map);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void findTowns();
    void refresh();
    void zoomTo(int row);

    Session& m_session;
    MapView& m_map;
    RegionModel* m_model;
    QTableView* m_table;
    QLabel* m_note;
    std::optional<int> m_chosen;
    /// The basemap's on that grid, in lon/lat.
    std::vector<Town> m_towns;
    Grid m_grid;
    Background m_background;
};

} // namespace isofield
