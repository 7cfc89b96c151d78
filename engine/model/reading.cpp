#include "engine/model/reading.h"

#include "engine/base/text.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

namespace isofield {

void ReadingBatch::addExtra(std::span<const double> cells) {
    if (extra.size() < cells.size())
        extra.resize(cells.size(), std::vector<double>(size() - 1, NAN));
    for (std::size_t column = 0; column < extra.size(); ++column)
        extra[column].push_back(column < cells.size() ? cells[column] : NAN);
}

SensorData ReadingBatch::row(std::size_t i) const {
    SensorData data{(*this)[i]};
    for (const std::vector<double>& column : extra)
        data.extra.push_back(column[i]);
    return data;
}

void ReadingBatch::append(const ReadingBatch& other, std::size_t begin, std::size_t end) {
    if (extra.size() < other.extra.size())
        extra.resize(other.extra.size(), std::vector<double>(size(), NAN));
    for (std::size_t column = 0; column < extra.size(); ++column)
        if (column < other.extra.size())
            extra[column].insert(extra[column].end(), other.extra[column].data() + begin,
                                 other.extra[column].data() + end);
        else
            extra[column].resize(size() + end - begin, NAN);
    forEachColumn([&](auto column) {
        const auto* from = (other.*column).data();
        (this->*column).insert((this->*column).end(), from + begin, from + end);
    });
}

void ReadingBatch::reserve(std::size_t count) {
    forEachColumn([&](auto column) { (this->*column).reserve(count); });
}

ReadingBatch ReadingBatch::picked(std::span<const std::uint32_t> places) const {
    ReadingBatch result;
    forEachColumn([&](auto column) {
        (result.*column).resize(places.size());
        std::transform(places.begin(), places.end(), (result.*column).begin(),
                       [&](std::uint32_t place) { return (this->*column)[place]; });
    });
    for (const std::vector<double>& column : extra)
        std::transform(places.begin(), places.end(), result.extra.emplace_back(places.size()).begin(),
                       [&](std::uint32_t place) { return column[place]; });
    return result;
}

void ReadingBatch::sortByTime() {
    if (std::is_sorted(time.begin(), time.end()))
        return;
    std::vector<std::uint32_t> order(size());
    std::iota(order.begin(), order.end(), 0U);
    std::stable_sort(order.begin(), order.end(), [&](std::uint32_t a, std::uint32_t b) { return time[a] < time[b]; });
    *this = picked(order);
}

std::size_t ReadingBatch::countUpTo(Time limit) const {
    return std::size_t(std::upper_bound(time.begin(), time.end(), limit) - time.begin());
}

std::size_t sizeOf(const std::vector<PaneSlice>& slices) {
    std::size_t total = 0;
    for (const PaneSlice& slice : slices)
        total += slice.end - slice.begin;
    return total;
}

std::vector<PaneSlice> partsBeyond(const std::vector<PaneSlice>& slices, const std::vector<PaneSlice>& others) {
    std::unordered_map<const ReadingBatch*, const PaneSlice*> byPane;
    for (const PaneSlice& other : others)
        byPane.emplace(other.pane.get(), &other);
    std::vector<PaneSlice> parts;
    for (const PaneSlice& slice : slices) {
        const auto found = byPane.find(slice.pane.get());
        if (found == byPane.end()) {
            parts.push_back(slice);
            continue;
        }
        if (slice.begin < found->second->begin)
            parts.push_back({slice.pane, slice.begin, std::min(slice.end, found->second->begin)});
        if (slice.end > found->second->end)
            parts.push_back({slice.pane, std::max(slice.begin, found->second->end), slice.end});
    }
    return parts;
}

std::unordered_set<SensorId> silentAmong(std::unordered_set<SensorId> sensors, const std::vector<PaneSlice>& slices) {
    // A sieve, which counts the silent sensors by the low bits of their ids, spares most readings the look-up.
    std::vector<std::uint32_t> sieve(std::bit_ceil(16 * sensors.size() + 1));
    const auto slotOf = [&](SensorId id) -> std::uint32_t& { return sieve[std::size_t(id) & (sieve.size() - 1)]; };
    for (const SensorId id : sensors)
        ++slotOf(id);
    for (const PaneSlice& slice : std::views::reverse(slices))
        for (std::size_t i = slice.end; i > slice.begin && !sensors.empty(); --i)
            if (const SensorId id = slice.pane->id[i - 1]; slotOf(id) > 0)
                slotOf(id) -= std::uint32_t(sensors.erase(id));
    return sensors;
}

std::vector<Reading> readingsIn(const std::vector<PaneSlice>& slices) {
    std::vector<Reading> readings;
    readings.reserve(sizeOf(slices));
    for (const PaneSlice& slice : slices)
        for (std::size_t i = slice.begin; i < slice.end; ++i)
            readings.push_back((*slice.pane)[i]);
    return readings;
}

std::vector<SensorId> idsOf(const std::vector<std::string>& sensors, const SensorNames& names) {
    std::vector<SensorId> ids(sensors.size());
    std::transform(sensors.begin(), sensors.end(), ids.begin(),
                   [&](const std::string& name) { return names.idOf(name); });
    return ids;
}

std::size_t dropSensors(ReadingBatch& batch, const std::vector<SensorId>& ids) {
    const std::size_t before = batch.size();
    if (!ids.empty())
        batch.keepIf([&](std::size_t i) { return std::find(ids.begin(), ids.end(), batch.id[i]) == ids.end(); });
    return before - batch.size();
}

std::string describeUnused(const RowCounts& counts) {
    std::vector<std::string> parts;
    for (const auto& [count, fate] : {std::pair{counts.filtered, " filtered out"},
                                      {counts.rejected, " rejected"},
                                      {counts.missing, " without a value"},
                                      {counts.late, " late"},
                                      {counts.dropped, " dropped"}})
        if (count > 0)
            parts.push_back(formatCount(count) + fate);
    return join(parts);
}

} // namespace isofield
