#pragma once

#include "engine/alerts/cell_list.h"
#include "engine/geo/area.h"
#include "engine/model/alert.h"

namespace isofield {

/// The polygons of a vector file, by their names. Polygons of one name are one zone. Throws IoError.
[[nodiscard]] std::vector<Zone> readZones(const std::string& path);
/// The zones of the rule's file, and its drawn zones. Throws IoError.
[[nodiscard]] std::vector<Zone> zonesOf(const Rule& rule);

/// A rule's zones on the grid of its layer. One thread at a time.
class ZoneMap {
public:
    explicit ZoneMap(std::vector<Zone> zones);

    void setGrid(const Grid& grid);

    [[nodiscard]] const std::vector<Zone>& zones() const { return m_zones; }
    /// The cells whose centres are in a zone or, if it is too small to hold any, the cells under its corners.
    [[nodiscard]] const CellList& cellsOf(std::size_t zone) const { return m_cells[zone]; }
    /// The zones that hold a position or, with `reachMetres`, whose bounds come that near. A point holds what lies
    /// within 50 m.
    [[nodiscard]] std::vector<std::size_t> zonesAt(Point lonLat, double reachMetres) const;

private:
    struct Part {
        Box bounds;
        std::size_t zone = 0;
        bool isPoint = false;
    };

    std::vector<Zone> m_zones;
    std::vector<Area> m_areas;
    std::vector<CellList> m_cells;
    std::vector<Part> m_parts; // by their southern edges
    double m_tallest = 0;
};

} // namespace isofield
