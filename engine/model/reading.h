#pragma once

#include "engine/base/time.h"
#include "engine/geo/geometry.h"
#include "engine/model/sensor_names.h"

#include <bit>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <unordered_set>
#include <vector>

namespace isofield {

/// The largest magnitude of a reading's value. The limit keeps float32 sums of many values finite.
inline constexpr double largestValue = 1e30;

struct Reading {
    SensorId id = SensorId::None;
    Time time{};
    Point position{};
    float value = 0;
    friend bool operator==(const Reading&, const Reading&) = default;
};

/// A reading with its further columns, as `ColumnSpec` describes them.
struct SensorData : Reading {
    std::vector<double> extra{};
};

/// A sensor that stays in one place.
struct Station {
    SensorId id = SensorId::None;
    Point position{};
};

/// Readings as typed columns of one length.
struct ReadingBatch {
    std::vector<SensorId> id;
    std::vector<Time> time;
    std::vector<double> x;
    std::vector<double> y;
    std::vector<float> value;
    /// The further columns. Batches may have different numbers of them, and a missing column reads as null.
    std::vector<std::vector<double>> extra;

    /// Calls `visit` with a pointer to each column member, so that code which only moves columns names none.
    template <class Visit>
    static void forEachColumn(Visit visit) {
        visit(&ReadingBatch::id);
        visit(&ReadingBatch::time);
        visit(&ReadingBatch::x);
        visit(&ReadingBatch::y);
        visit(&ReadingBatch::value);
    }

    /// Calls `visit` with each column of a batch, the further ones too.
    template <class Batch, class Visit>
    static void forEachArray(Batch& batch, Visit visit) {
        forEachColumn([&](auto column) { visit(batch.*column); });
        for (auto& column : batch.extra)
            visit(column);
    }

    [[nodiscard]] std::size_t size() const { return time.size(); }
    [[nodiscard]] bool empty() const { return time.empty(); }
    [[nodiscard]] Reading operator[](std::size_t i) const { return {id[i], time[i], {x[i], y[i]}, value[i]}; }

    void add(const Reading& reading) {
        id.push_back(reading.id);
        time.push_back(reading.time);
        x.push_back(reading.position.x);
        y.push_back(reading.position.y);
        value.push_back(reading.value);
    }
    /// Sets the further columns of the reading that was added last.
    void addExtra(std::span<const double> cells);
    void addRow(const SensorData& data) {
        add(data);
        addExtra(data.extra);
    }
    [[nodiscard]] SensorData row(std::size_t i) const;
    void append(const ReadingBatch& other, std::size_t begin, std::size_t end);
    void reserve(std::size_t count);
    /// The readings at the given indices, in that order.
    [[nodiscard]] ReadingBatch picked(std::span<const std::uint32_t> places) const;
    /// Keeps, in their order, the readings for whose indices `keeps` is true.
    template <class Keeps>
    void keepIf(Keeps keeps) {
        std::vector<std::uint32_t> places;
        for (std::uint32_t i = 0; i < size(); ++i)
            if (keeps(i))
                places.push_back(i);
        if (places.size() < size())
            *this = picked(places);
    }
    /// Sorts by time. Readings with equal times keep their order.
    void sortByTime();
    /// Counts the readings at or before `limit`, in a batch that is sorted by time.
    [[nodiscard]] std::size_t countUpTo(Time limit) const;
};

/// A batch that is sorted by time and lies on the grid's plane. All windows that overlap it share it, so a slide
/// copies, reads and projects nothing.
using Pane = std::shared_ptr<const ReadingBatch>;

struct PaneSlice {
    Pane pane;
    std::size_t begin = 0;
    std::size_t end = 0;
};

/// The clocks that a live feed has found to be wrong. Each offset is the clock's time less the right one.
struct ClockOffsets {
    /// By `sensorKeyOf`. These sensors' readings have the time at which they arrived in the feed.
    std::map<std::uint64_t, Duration> sensors;
    /// Set if all the times of a source are whole hours from the present.
    std::optional<Duration> feed;
};

[[nodiscard]] std::size_t sizeOf(const std::vector<PaneSlice>& slices);
[[nodiscard]] std::vector<Reading> readingsIn(const std::vector<PaneSlice>& slices);
/// The parts of `slices` that `others` lack. Neither has a pane twice.
[[nodiscard]] std::vector<PaneSlice> partsBeyond(const std::vector<PaneSlice>& slices,
                                                 const std::vector<PaneSlice>& others);
/// Those of the sensors that have no reading in the slices.
[[nodiscard]] std::unordered_set<SensorId> silentAmong(std::unordered_set<SensorId> sensors,
                                                       const std::vector<PaneSlice>& slices);

/// The ids of sensors with these names.
[[nodiscard]] std::vector<SensorId> idsOf(const std::vector<std::string>& sensors, const SensorNames& names);
/// Removes the readings of these sensors, and returns how many were removed.
std::size_t dropSensors(ReadingBatch& batch, const std::vector<SensorId>& ids);

/// Mixes every bit of `seed` into every bit of the result (SplitMix64's finaliser).
[[nodiscard]] constexpr std::uint64_t scrambled(std::uint64_t seed) {
    seed = (seed ^ (seed >> 30)) * 0xBF58'476D'1CE4'E5B9;
    seed = (seed ^ (seed >> 27)) * 0x94D0'49BB'1331'11EB;
    return seed ^ (seed >> 31);
}

/// A hash of an id and a position. Adding zero turns -0 into 0.
[[nodiscard]] inline std::uint64_t hashOf(SensorId id, Point position) {
    return scrambled(std::bit_cast<std::uint64_t>(position.x + 0.0) +
                     std::rotl(std::bit_cast<std::uint64_t>(position.y + 0.0), 29) +
                     std::uint64_t(id) * 0x9E37'79B9'7F4A'7C15);
}

/// A key that tells sensors apart by id, or by position if they have no id.
[[nodiscard]] inline std::uint64_t sensorKeyOf(const Reading& reading) {
    return reading.id != SensorId::None ? std::uint64_t(reading.id) : hashOf(SensorId::None, reading.position);
}

/// Where the rows of a source went. Each row lands in exactly one count.
struct RowCounts {
    std::uint64_t used = 0;
    std::uint64_t filtered = 0;
    std::uint64_t rejected = 0;
    std::uint64_t missing = 0;
    std::uint64_t late = 0;
    std::uint64_t dropped = 0;

    [[nodiscard]] std::uint64_t rows() const { return used + filtered + rejected + missing + late + dropped; }
    RowCounts& operator+=(const RowCounts& more) {
        return *this = {used + more.used,       filtered + more.filtered, rejected + more.rejected,
                        missing + more.missing, late + more.late,         dropped + more.dropped};
    }
    friend bool operator==(const RowCounts&, const RowCounts&) = default;
};

/// Describes the counts other than `used` that are not zero: "2 rejected, 1 without a value".
[[nodiscard]] std::string describeUnused(const RowCounts& counts);

} // namespace isofield
