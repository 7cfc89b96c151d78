#pragma once

#include "engine/io/formats/rows/stations.h"
#include "engine/model/reading.h"

namespace isofield {

/// Learns a feed's fixed stations: the sensors that have reported twice, always from the same place.
class StationRoll {
public:
    /// A feed with more sensors than this has no known stations.
    static constexpr std::size_t mostSensors = 20'000;

    /// False once it has given up.
    bool add(const ReadingBatch& batch);
    [[nodiscard]] std::vector<Station> stations() const;

private:
    struct Sightings {
        Point position;
        Time first;
        bool again = false;
        bool moved = false;
    };

    std::unordered_map<SensorId, Sightings> m_sensors;
    bool m_gaveUp = false;
};

/// Those of `--stations`, under the ids that the readings use. Empty until a table has been joined to them.
[[nodiscard]] std::vector<Station> listedStations(const StationList& list, SensorNames& names);

} // namespace isofield
