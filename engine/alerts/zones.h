#pragma once

#include "engine/alerts/cell_list.h"
#include "engine/model/alert.h"

namespace isofield {

/// The polygons of a vector file, by their names. Those of one name are one zone. Throws IoError.
[[nodiscard]] std::vector<Zone> readZones(const std::string& path);
/// Those of its file, and those that are drawn. Throws IoError.
[[nodiscard]] std::vector<Zone> zonesOf(const Rule& rule);

/// Those whose centres are in it or, if it is too small to hold any, those under its corners.
[[nodiscard]] CellList cellsOf(const Zone& zone, const Grid& grid);

} // namespace isofield
