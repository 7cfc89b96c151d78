#include "engine/exec/sensor_counts.h"

#include <bit>
#include <unordered_set>
#include <utility>

namespace isofield {

std::vector<Reading> latestPassingOutside(const Window& window, const Box& box, const Condition& condition) {
    std::unordered_map<std::uint64_t, Reading> latest;
    const auto forEachOutside = [&](const auto& visit) {
        for (const auto& [pane, begin, end] : window.slices)
            for (std::size_t i = begin; i < end; ++i)
                if (const Point position{pane->x[i], pane->y[i]}; !box.contains(position))
                    visit(hashOf(pane->id[i], position), (*pane)[i]);
    };
    forEachOutside([&](std::uint64_t key, const Reading& reading) {
        if (condition.passes(reading.value))
            if (Reading& own = latest.try_emplace(key, reading).first->second;
                std::pair{reading.time, reading.value} > std::pair{own.time, own.value})
                own = reading;
    });
    if (!latest.empty())
        forEachOutside([&](std::uint64_t key, const Reading& reading) {
            if (const auto own = latest.find(key); own != latest.end() && reading.time > own->second.time)
                latest.erase(own);
        });
    std::vector<Reading> readings;
    readings.reserve(latest.size());
    for (const auto& [key, reading] : latest)
        readings.push_back(reading);
    return readings;
}

std::size_t countSensors(const std::vector<Reading>& readings) {
    std::vector<SensorId> seen(std::bit_ceil(2 * readings.size() + 1), SensorId::None);
    std::size_t count = 0;
    for (const Reading& reading : readings) {
        if (reading.id == SensorId::None)
            continue;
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
    std::unordered_set<SensorId> silent;
    for (const Station& station : *stations)
        silent.insert(station.id);
    silent = silentAmong(std::move(silent), window.slices);
    if (!toPlane)
        toPlane.emplace(feed.info().crs, frame.field.grid().crs);
    for (const Station& station : *stations)
        if (const auto place = silent.contains(station.id) ? (*toPlane)(station.position) : std::nullopt)
            frame.silentStations.push_back({station.id, *place});
    frame.stationsKnown = stations->size();
}

} // namespace isofield
