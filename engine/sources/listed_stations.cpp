#include "engine/sources/listed_stations.h"

namespace isofield {

std::vector<Station> listedStations(const StationList& list, SensorNames& names) {
    std::vector<Station> stations;
    if (const auto places = list.places())
        for (const auto& [name, position] : *places)
            stations.push_back({names.idOf(name), position});
    for (const auto& [name, title] : list.titles())
        names.setTitle(names.idOf(name), title);
    return stations;
}

} // namespace isofield
