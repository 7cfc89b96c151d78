#pragma once

#include "engine/io/formats/rows/stations.h"
#include "engine/model/reading.h"

namespace isofield {

/// The stations of `--stations`, under the ids that the readings use. Empty until a table has been joined to the list.
/// Also gives `names` the stations' titles.
[[nodiscard]] std::vector<Station> listedStations(const StationList& list, SensorNames& names);

} // namespace isofield
