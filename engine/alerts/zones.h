#pragma once

#include "engine/alerts/cell_list.h"
#include "engine/model/alert.h"

namespace isofield {

/// The polygons of a vector file, by their names. Polygons of one name are one zone. Throws IoError.
[[nodiscard]] std::vector<Zone> readZones(const std::string& path);
/// The zones of the rule's file, and its drawn zones. Throws IoError.
[[nodiscard]] std::vector<Zone> zonesOf(const Rule& rule);

/// The cells whose centres are in the zone or, if it is too small to hold any, the cells under its corners.
[[nodiscard]] CellList cellsOf(const Zone& zone, const Grid& grid);

} // namespace isofield
