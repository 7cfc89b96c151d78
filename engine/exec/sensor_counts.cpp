#include "engine/exec/sensor_counts.h"

#include <bit>
#include <unordered_set>
#include <utility>

namespace isofield {

std::vector<Reading> readingsIn(const Window& window) {
    std::vector<Reading> readings;
    for (const PaneSlice& slice : window.slices)
        for (std::size_t i = slice.begin; i < slice.end; ++i)
            readings.push_back((*slice.pane)[i]);
    return readings;
}

std::vector<Reading> readingsOutside(const Window& window, const Box& box) {
    std::vector<Reading> readings;
    for (const PaneSlice& slice : window.slices)
        for (std::size_t i = slice.begin; i < slice.end; ++i)
            if (!box.contains({slice.pane->x[i], slice.pane->y[i]}))
                readings.push_back((*slice.pane)[i]);
    return readings;
}

std::size_t countSensors(const std::vector<Reading>& readings) {
    std::vector<SensorId> seen(std::bit_ceil(2 * readings.size() + 1), SensorId::None);
    std::size_t count = 0;
    for (const Reading& reading : readings) {
        std::size_t slot = scrambled(std::uint64_t(reading.id)) & (seen.size() - 1);
        while (seen[slot] != SensorId::None && seen[slot] != reading.id)
            slot = (slot + 1) & (seen.size() - 1);
        count += std::exchange(seen[slot], reading.id) == SensorId::None;
    }
    return count;
}

void findSilentStations(const Feed& feed, const Window& window, std::optional<Projection>& toPlane, Frame& frame) {
    const auto stations = feed.stations();
    if (!stations || stations->empty())
        return;
    std::unordered_set<SensorId> heard;
    for (const PaneSlice& slice : window.slices)
        heard.insert(&slice.pane->id[slice.begin], &slice.pane->id[slice.end - 1] + 1);
    if (!toPlane)
        toPlane.emplace(feed.info().crs, frame.field.grid().crs);
    for (const Station& station : *stations)
        if (const auto place = heard.contains(station.id) ? std::nullopt : (*toPlane)(station.position))
            frame.silentStations.push_back({station.id, *place});
    frame.stationsKnown = stations->size();
}

} // namespace isofield
