#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <utility>
#include <vector>

namespace isofield {

/// Sorts rows by their member `sensor`, a key from `sensorKeyOf`, and one sensor's rows by `precedes`. It takes linear
/// time if each sensor has many rows, and those are in order already, as a window's mostly are.
template <class Row, class Precedes>
void sortBySensor(std::vector<Row>& rows, Precedes precedes) {
    constexpr std::size_t fewestEach = 16;
    std::unordered_map<std::uint64_t, std::size_t> counts;
    std::vector<std::size_t*> places;
    places.reserve(rows.size());
    for (auto row = rows.begin(); row != rows.end() && counts.size() * fewestEach <= rows.size(); ++row)
        ++*places.emplace_back(&counts[row->sensor]);
    if (counts.size() * fewestEach <= rows.size()) {
        std::map<std::uint64_t, std::size_t*> inOrder;
        for (auto& [key, count] : counts)
            inOrder.emplace(key, &count);
        std::size_t start = 0;
        for (const auto& [key, count] : inOrder)
            start += std::exchange(*count, start);
        std::vector<Row> grouped(rows.size());
        for (std::size_t i = 0; i < rows.size(); ++i)
            grouped[(*places[i])++] = rows[i];
        rows = std::move(grouped);
    }
    const auto comesFirst = [&](const Row& a, const Row& b) {
        return a.sensor != b.sensor ? a.sensor < b.sensor : precedes(a, b);
    };
    if (!std::is_sorted(rows.begin(), rows.end(), comesFirst))
        std::sort(rows.begin(), rows.end(), comesFirst);
}

} // namespace isofield
