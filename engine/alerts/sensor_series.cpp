#include "engine/alerts/sensor_series.h"

#include "engine/model/sensor_order.h"

#include <compare>

namespace isofield {
namespace {

/// The order of one sensor's readings. It is total, since a position with no image on the plane is not a number.
bool comesBefore(const Reading& a, const Reading& b) {
    if (a.time != b.time || a.value != b.value)
        return std::tie(a.time, a.value) < std::tie(b.time, b.value);
    const std::strong_ordering byX = std::strong_order(a.position.x, b.position.x);
    return std::is_lt(std::is_neq(byX) ? byX : std::strong_order(a.position.y, b.position.y));
}

struct KeyedReading {
    std::uint64_t sensor = 0;
    const Reading* reading = nullptr;
};

/// Visits each sensor's key and its readings in their order, by rising keys.
template <class Visit>
void forEachSensorOf(const std::vector<Reading>& readings, Visit visit) {
    std::vector<KeyedReading> order;
    order.reserve(readings.size());
    for (const Reading& reading : readings)
        order.push_back({sensorKeyOf(reading), &reading});
    sortBySensor(order,
                 [](const KeyedReading& a, const KeyedReading& b) { return comesBefore(*a.reading, *b.reading); });
    std::vector<Reading> own;
    for (std::size_t i = 0; i < order.size(); ++i) {
        own.push_back(*order[i].reading);
        if (i + 1 == order.size() || order[i + 1].sensor != order[i].sensor) {
            visit(order[i].sensor, own);
            own.clear();
        }
    }
}

std::pair<Time, std::uint64_t> identityOf(const Reading& reading) {
    return {reading.time, hashOf(reading.id, reading.position)};
}

} // namespace

std::span<const SensorSeries::Entry> SensorSeries::from(Time time) const {
    const std::span<const Entry> all = entries();
    return {std::partition_point(all.begin(), all.end(), [&](const Entry& each) { return each.time < time; }),
            all.end()};
}

std::span<const SensorSeries::Entry> SensorSeries::upTo(Time time) const {
    const std::span<const Entry> all = entries();
    if (all.empty() || time < all.front().time)
        return {};
    return {all.begin(),
            std::partition_point(all.begin(), all.end(), [&](const Entry& each) { return each.time <= time; })};
}

std::span<SensorSeries::Entry> SensorSeries::moving() {
    return std::span{m_entries}.subspan(m_first, upTo(m_lastMoving).size());
}

void SensorSeries::remove(std::span<const Reading> readings) {
    for (; !readings.empty() && m_first < m_entries.size() && !comesBefore(m_entries[m_first], readings[0]); ++m_first)
        readings = readings.subspan(1);
    if (!readings.empty()) {
        const auto first = m_entries.end() - std::ssize(from(readings[0].time));
        std::vector<Entry> kept;
        std::set_difference(first, m_entries.end(), readings.begin(), readings.end(), std::back_inserter(kept),
                            comesBefore);
        m_entries.erase(std::copy(kept.begin(), kept.end(), first), m_entries.end());
    }
    if (2 * m_first > m_entries.size())
        m_entries.erase(m_entries.begin(), m_entries.begin() + std::ptrdiff_t(std::exchange(m_first, 0)));
}

void SensorSeries::add(std::span<const Reading> readings) {
    const Time earliest = readings[0].time;
    const std::ptrdiff_t later = entries().empty() || m_entries.back().time < earliest ? 0 : std::ssize(from(earliest));
    for (const Reading& reading : readings)
        m_entries.push_back({reading});
    if (const auto added = m_entries.end() - std::ssize(readings); later > 0)
        std::inplace_merge(added - later, added, m_entries.end(), comesBefore);
    m_unclassifiedFrom = std::min(m_unclassifiedFrom, earliest);
    m_unjudgedFrom = std::min(m_unjudgedFrom, earliest);
}

void SensorSeries::classify(StationRegistry& registry, const Condition& holding) {
    const StationRegistry::Sensor& sensor = registry.add(entries().front());
    for (const Entry& entry : from(sensor.latest + Duration{1}))
        registry.add(entry);
    const std::tuple now{sensor.position, sensor.arrived, sensor.mobility()};
    if (std::exchange(m_classifiedBy, now) != now)
        m_unclassifiedFrom = m_unjudgedFrom = Time::min();
    if (m_unclassifiedFrom == Time::min())
        m_lastHolding = m_lastMoving = Time::min();
    for (Entry& entry : std::span{m_entries}.last(from(std::exchange(m_unclassifiedFrom, Time::max())).size())) {
        const bool isAway =
            sensor.mobility() == Mobility::Moving || !registry.isSamePlace(sensor.position, entry.position);
        entry.mobility = isAway ? Mobility::Moving : sensor.mobility();
        entry.isDoubtful = isAway && sensor.mobility() == Mobility::Fixed && entry.time > sensor.arrived;
        if (isAway)
            m_lastMoving = std::max(m_lastMoving, entry.time);
        if (holding.isSet() && holding.passes(entry.value))
            m_lastHolding = std::max(m_lastHolding, entry.time);
    }
    sighting = noSighting;
    for (Entry& entry : moving())
        entry.sighting = noSighting;
}

void WindowSeries::follow(const FieldInputs& inputs, const Condition& raising, const Condition& holding) {
    const std::vector<PaneSlice> previous = std::exchange(m_slices, inputs.slices),
                                 left = partsBeyond(previous, m_slices);
    const bool startsAfresh = 2 * sizeOf(left) > sizeOf(previous) || raising != m_raising || holding != m_holding;
    if (startsAfresh) {
        for (SensorSeries& series : m_series) {
            std::vector<SensorSeries::Entry> room = std::move(series.m_entries);
            room.clear();
            series = SensorSeries{series.key()};
            series.m_entries = std::move(room);
        }
    } else {
        add(m_withheld);
        remove(m_untimely);
        remove(readingsIn(left));
    }
    m_start = inputs.start;
    m_raising = raising;
    m_holding = holding;
    m_withheld.clear();
    m_untimely = raising.isSet() ? readingsIn(inputs.untimely) : std::vector<Reading>{};
    std::erase_if(m_untimely, [&](const Reading& each) { return !raising.passes(each.value); });
    add(readingsIn(startsAfresh ? m_slices : partsBeyond(m_slices, previous)));
    add(m_untimely);
    if (inputs.health)
        withholdDiscredited(*inputs.health);

    std::erase_if(m_series, [](const SensorSeries& series) { return series.entries().empty(); });
    for (SensorSeries& series : m_series)
        series.classify(m_registry, holding);
}

void WindowSeries::remove(const std::vector<Reading>& readings) {
    auto series = m_series.begin();
    forEachSensorOf(readings, [&](std::uint64_t key, std::span<const Reading> own) {
        series = std::find_if(series, m_series.end(), [&](const SensorSeries& each) { return each.key() == key; });
        if (series == m_series.end())
            throw std::logic_error{"a reading has left a window that it had not entered"};
        series->remove(own);
    });
}

void WindowSeries::add(const std::vector<Reading>& readings) {
    const std::size_t known = m_series.size();
    std::size_t at = 0;
    forEachSensorOf(readings, [&](std::uint64_t key, std::span<const Reading> own) {
        while (at < known && m_series[at].key() < key)
            ++at;
        (at < known && m_series[at].key() == key ? m_series[at] : m_series.emplace_back(key)).add(own);
    });
    std::inplace_merge(m_series.begin(), m_series.begin() + std::ptrdiff_t(known), m_series.end(),
                       [](const SensorSeries& a, const SensorSeries& b) { return a.key() < b.key(); });
}

void WindowSeries::withholdDiscredited(const HealthReport& health) {
    for (const SensorSeries& series : m_series)
        if (!health.findingsOf(series.key()).empty())
            for (const Reading& reading : series.entries())
                if (!(m_raising.isSet() && m_raising.passes(reading.value)) && health.discredits(reading))
                    m_withheld.push_back(reading);
    remove(m_withheld);
}

void WindowSeries::markJudged() {
    if (!m_passed || m_judgedBy != m_raising)
        m_passed.emplace();
    m_judgedBy = m_raising;
    std::vector<Identity>& passed = *m_passed;
    passed.erase(passed.begin(), std::lower_bound(passed.begin(), passed.end(), Identity{m_start, 0}));
    const std::ptrdiff_t known = std::ssize(passed);
    for (SensorSeries& series : m_series)
        for (const Reading& reading : series.from(std::exchange(series.m_unjudgedFrom, Time::max())))
            if (m_raising.isSet() && m_raising.passes(reading.value))
                passed.push_back(identityOf(reading));
    if (std::ssize(passed) == known)
        return;
    std::sort(passed.begin() + known, passed.end());
    const auto first = std::lower_bound(passed.begin(), passed.begin() + known, passed[std::size_t(known)]);
    std::inplace_merge(first, passed.begin() + known, passed.end());
    passed.erase(std::unique(first, passed.end()), passed.end());
}

bool WindowSeries::hasComeSinceJudged(const Reading& reading) const {
    return m_passed && !std::binary_search(m_passed->begin(), m_passed->end(), identityOf(reading));
}

const SensorSeries* WindowSeries::find(std::uint64_t key) const {
    const auto found = std::partition_point(m_series.begin(), m_series.end(),
                                            [&](const SensorSeries& each) { return each.key() < key; });
    return found != m_series.end() && found->key() == key ? &*found : nullptr;
}

} // namespace isofield
