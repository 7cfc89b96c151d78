#include "engine/operators/window/sensor_averages.h"

#include "engine/model/sensor_order.h"

#include <cmath>
#include <ranges>

namespace isofield {
namespace {

struct AveragedRow {
    std::uint64_t sensor;
    const ReadingBatch* pane;
    std::size_t index;

    [[nodiscard]] Reading reading() const { return (*pane)[index]; }
    [[nodiscard]] double extra(std::size_t column) const {
        return column < pane->extra.size() ? pane->extra[column][index] : NAN;
    }
    /// The latest first. The rest makes sums independent of the order of rows.
    [[nodiscard]] auto rank() const {
        return std::tuple{-pane->time[index].time_since_epoch().count(),
                          std::bit_cast<std::uint32_t>(pane->value[index]),
                          std::bit_cast<std::uint64_t>(pane->x[index]), std::bit_cast<std::uint64_t>(pane->y[index])};
    }
};

/// The mean of one hour or day, and how many of those lie between it and the end.
struct PartMean {
    std::int64_t age;
    double sum = 0;
    double count = 0;

    [[nodiscard]] double mean() const { return sum / count; }
};

double nowCastOf(const std::vector<PartMean>& hours, bool truncates) {
    if (hours.size() < 2 || hours[1].age > 2)
        return NAN;
    const auto [lowest, highest] = std::minmax_element(
        hours.begin(), hours.end(), [](const PartMean& a, const PartMean& b) { return a.mean() < b.mean(); });
    const double factor = highest->mean() > 0 ? std::max(lowest->mean() / highest->mean(), 0.5) : 1;
    double sum = 0, weights = 0;
    for (const PartMean& hour : hours) {
        const double weight = std::pow(factor, double(hour.age));
        sum += weight * hour.mean();
        weights += weight;
    }
    // As a float, 12.7 lies just under 12.7.
    return truncates ? std::trunc(sum / weights * 10 * (1 + 1e-7)) / 10 : sum / weights;
}

/// `rows` are those of one sensor at one place, the latest first.
template <class ValueOf>
double averageOf(const std::vector<AveragedRow>& rows, ValueOf valueOf, Time end, const AverageSettings& settings) {
    const Averaging& average = settings.average;
    const Duration part = average.part();
    std::vector<PartMean> parts;
    for (const AveragedRow& row : rows) {
        const double value = valueOf(row);
        const Duration age = end - row.pane->time[row.index];
        if (std::isnan(value) || age >= average.span)
            continue;
        if (parts.empty() || age >= (parts.back().age + 1) * part)
            parts.push_back({age / part});
        parts.back().sum += value;
        ++parts.back().count;
    }
    if (average.kind == Averaging::Kind::NowCast)
        return nowCastOf(parts, settings.truncates);
    double sum = 0;
    for (const PartMean& each : parts)
        sum += each.mean();
    return std::ssize(parts) >= average.fewestParts() ? sum / double(parts.size()) : NAN;
}

void addAverages(const std::vector<AveragedRow>& rows, Time end, const AverageSettings& settings, ReadingBatch& out) {
    SensorData made = rows[0].pane->row(rows[0].index);
    made.time = end;
    made.value = float(averageOf(
        rows, [](const AveragedRow& row) { return row.pane->value[row.index]; }, end, settings));
    bool hasAny = !std::isnan(made.value);
    made.extra.resize(std::max(made.extra.size(), settings.columns.size()), NAN);
    for (std::size_t column = 0; column < settings.columns.size(); ++column)
        if (settings.columns[column]) {
            made.extra[column] = averageOf(
                rows, [&](const AveragedRow& row) { return row.extra(column); }, end, settings);
            hasAny = hasAny || !std::isnan(made.extra[column]);
        }
    if (hasAny)
        out.addRow(made);
}

/// Splits one sensor's rows by place. A station comes back from a stray position, so the last few places stay open.
std::vector<std::vector<AveragedRow>> staysOf(std::span<const AveragedRow> rows, double samePlace) {
    constexpr std::size_t mostOpen = 4;
    std::vector<std::vector<AveragedRow>> stays;
    std::vector<std::size_t> open; // the one that was used last comes last
    for (const AveragedRow& row : rows) {
        const auto found = std::find_if(open.rbegin(), open.rend(), [&](std::size_t stay) {
            const Point here = row.reading().position, there = stays[stay][0].reading().position;
            return std::abs(here.x - there.x) <= samePlace && std::abs(here.y - there.y) <= samePlace;
        });
        if (found != open.rend()) {
            std::rotate(open.rbegin(), found, found + 1);
        } else {
            open.push_back(stays.size());
            stays.emplace_back();
        }
        stays[open.back()].push_back(row);
        if (open.size() > mostOpen)
            open.erase(open.begin());
    }
    return stays;
}

} // namespace

Window averaged(const Window& window, const AverageSettings& settings) {
    std::vector<AveragedRow> rows;
    rows.reserve(window.size());
    Time end = window.preview ? window.end - settings.slide : window.end;
    for (const PaneSlice& slice : std::views::reverse(window.slices))
        for (std::size_t i = slice.end; i-- > slice.begin;) {
            rows.push_back({sensorKeyOf((*slice.pane)[i]), slice.pane.get(), i});
            end = std::max(end, slice.pane->time[i]);
        }
    sortBySensor(rows, [](const AveragedRow& a, const AveragedRow& b) { return a.rank() < b.rank(); });

    const auto averages = std::make_shared<ReadingBatch>();
    for (auto first = rows.begin(), next = first; first != rows.end(); first = next) {
        next = std::find_if(first, rows.end(), [&](const AveragedRow& row) { return row.sensor != first->sensor; });
        for (const std::vector<AveragedRow>& stay : staysOf({first, next}, settings.samePlace))
            addAverages(stay, end, settings, *averages);
    }
    Window made = window;
    made.untimely.clear();
    made.slices.assign(averages->empty() ? 0 : 1, {averages, 0, averages->size()});
    return made;
}

} // namespace isofield
