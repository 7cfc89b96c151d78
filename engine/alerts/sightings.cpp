#include "engine/alerts/sightings.h"

#include <numeric>
#include <utility>

namespace isofield {
namespace {

using Entry = SensorWindow::Entry;

/// Makes the sightings of one field.
class SightingFinder {
public:
    /// With `seeksFlanks`, it makes indirect sightings of the readings that lie outside a direct layer's band.
    SightingFinder(RuleFrame& view, std::size_t field, const SightingContext& context, bool seeksFlanks = false)
        : m_view{view}, m_place{field}, m_field{view.fields[field]}, m_context{context}, m_seeksFlanks{seeksFlanks} {}

    void run() {
        std::vector<std::pair<Square, Entry*>> moving;
        for (SensorSeries& series : m_field.series().sensors()) {
            addStation(series);
            for (Entry& entry : series.moving())
                if (entry.mobility == Mobility::Moving && counts(entry))
                    moving.emplace_back(Square::holding(entry.position, m_field.placeSide()), &entry);
        }
        std::stable_sort(moving.begin(), moving.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
        std::vector<Entry*> square;
        for (std::size_t i = 0; i < moving.size(); ++i) {
            square.push_back(moving[i].second);
            if (i + 1 == moving.size() || moving[i + 1].first != moving[i].first) {
                addSquare(square);
                square.clear();
            }
        }
        if (m_view.frame.memory > Duration{} && !m_view.isDirect)
            addSilentStations();
    }

private:
    [[nodiscard]] bool counts(const Reading& reading) const {
        return !m_view.isDirect || m_view.holding.passes(reading.value) != m_seeksFlanks;
    }
    [[nodiscard]] bool passes(const Reading& reading) const {
        return m_view.isDirect && m_view.raising.passes(reading.value);
    }
    [[nodiscard]] bool isWorse(const Reading& a, const Reading& b) const {
        return std::tuple{m_view.sign * a.value, a.time, a.position.x, a.position.y} >
               std::tuple{m_view.sign * b.value, b.time, b.position.x, b.position.y};
    }

    /// `isCurrent` says that no later reading has replaced this one.
    void considerAsWorst(Sighting& sighting, const Entry& entry, bool isCurrent) const {
        if (!m_seeksFlanks && counts(entry) && (!sighting.worst || isWorse(entry, *sighting.worst)) &&
            (isCurrent || (passes(entry) && m_context.isNew(entry))))
            sighting.worst = entry;
    }

    /// Returns the sighting's place.
    std::size_t add(Sighting sighting) {
        sighting.isIndirect = m_seeksFlanks;
        m_view.sightings.push_back(std::move(sighting));
        return m_view.sightings.size() - 1;
    }

    void addStation(SensorSeries& series) {
        const auto isOfStation = [](const Entry& entry) { return entry.mobility != Mobility::Moving; };
        const std::span<const Entry> all = series.entries(),
                                     mayCount = m_view.isDirect && !m_seeksFlanks ? series.holding() : all;
        const auto last = std::find_if(mayCount.rbegin(), mayCount.rend(),
                                       [&](const Entry& each) { return isOfStation(each) && counts(each); });
        if (last == mayCount.rend())
            return;
        Sighting sighting{m_place, *last};
        sighting.last.position = m_field.registry().sensors().at(series.key()).position;
        sighting.mayContinue = passes(*std::find_if(all.begin(), all.end(), isOfStation));
        bool wasPassing = false;
        for (const Entry& entry : m_view.rule.hold > Duration{} ? series.holding() : std::span<const Entry>{}) {
            if (!isOfStation(entry))
                continue;
            const bool goesOn = std::exchange(wasPassing, passes(entry));
            if (wasPassing && goesOn)
                sighting.passed.back().to = entry.time;
            else if (wasPassing)
                sighting.passed.push_back({entry.time, entry.time});
        }
        // The readings between these two spans are neither current nor new.
        const Time latest = std::find_if(all.rbegin(), all.rend(), isOfStation)->time;
        for (const std::span<const Entry> entries :
             {series.upTo(m_field.inputs().start), series.from(std::min(latest, series.unjudgedFrom()))})
            for (const Entry& entry : entries)
                if (isOfStation(entry))
                    considerAsWorst(sighting, entry, entry.time == latest);
        if (const std::size_t place = add(std::move(sighting)); !m_seeksFlanks)
            series.sighting = place;
    }

    /// A square is remembered by its worst reading, and by the time of its latest.
    void addSquare(const std::vector<Entry*>& entries) {
        Sighting sighting{m_place, **std::min_element(entries.begin(), entries.end(),
                                                      [&](const Entry* a, const Entry* b) { return isWorse(*a, *b); })};
        for (const Entry* entry : entries) {
            sighting.last.time = std::max(sighting.last.time, entry->time);
            if (passes(*entry) && sighting.passed.empty())
                sighting.passed.push_back({entry->time, entry->time});
            else if (passes(*entry))
                sighting.passed[0] = {std::min(sighting.passed[0].from, entry->time),
                                      std::max(sighting.passed[0].to, entry->time)};
        }
        sighting.mayContinue = true;
        Time clearAt = dawnOfTime, holdsAt = sighting.last.time;
        if (m_view.isDirect)
            m_field.forEachMeasurementOf(exceedanceOf(sighting, m_field), [&](const Entry& entry) {
                Time& latest = counts(entry) ? holdsAt : clearAt;
                latest = std::max(latest, entry.time);
            });
        for (const Entry* entry : entries)
            considerAsWorst(sighting, *entry, holdsAt >= clearAt);
        const std::size_t place = add(std::move(sighting));
        for (Entry* entry : m_seeksFlanks ? std::span<Entry* const>{} : std::span{entries})
            entry->sighting = place;
    }

    /// A station that has fallen silent still counts for operators over time.
    void addSilentStations() {
        const Time start = m_field.inputs().start;
        const std::size_t first = m_view.sightings.size();
        for (const auto& [key, sensor] : m_field.registry().sensors())
            if (sensor.latest <= start && sensor.latest > start - m_view.frame.memory - m_view.frame.slide &&
                sensor.mobility() != Mobility::Moving)
                m_view.sightings.push_back(
                    {m_place, {{sensor.id, sensor.latest, sensor.position, NAN}, sensor.mobility()}});
        std::sort(m_view.sightings.begin() + std::ptrdiff_t(first), m_view.sightings.end(),
                  [](const Sighting& a, const Sighting& b) { return sensorKeyOf(a.last) < sensorKeyOf(b.last); });
    }

    RuleFrame& m_view;
    std::size_t m_place;
    SensorWindow& m_field;
    const SightingContext& m_context;
    bool m_seeksFlanks;
};

} // namespace

void findSightings(RuleFrame& view, const SightingContext& context) {
    if (!view.isDirect && view.holdingRegions.regions == 0)
        return;
    for (std::size_t field = 0; field < (view.isDirect ? 1 : view.fields.size()); ++field)
        if (view.fields[field].inputs().names)
            SightingFinder{view, field, context}.run();
    // Cells may pass a band between a higher and a lower reading, though neither reading does.
    if (view.isDirect && view.holding.above && view.holding.below && view.holdingRegions.regions > 0 &&
        view.fields[0].inputs().names)
        SightingFinder{view, 0, context, /*seeksFlanks=*/true}.run();
    // Sensors' ids depend on the order in which their names were first read, and positions do not.
    std::vector<std::size_t> order(view.sightings.size()), places(order.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) {
        const auto rankOf = [](const Sighting& each) {
            return std::tuple{each.field, -each.last.position.y, each.last.position.x, each.last.time};
        };
        return rankOf(view.sightings[a]) < rankOf(view.sightings[b]);
    });
    std::vector<Sighting> sorted;
    Polyline positions;
    for (const std::size_t i : order) {
        places[i] = sorted.size();
        positions.push_back(sorted.emplace_back(std::move(view.sightings[i])).last.position);
    }
    view.sightings = std::move(sorted);
    const auto renumber = [&](std::size_t& sighting) {
        sighting = sighting == noSighting ? sighting : places[sighting];
    };
    for (const SensorWindow& field : view.fields)
        for (SensorSeries& series : field.series().sensors()) {
            renumber(series.sighting);
            for (Entry& entry : series.moving())
                renumber(entry.sighting);
        }

    if (context.toLayer)
        context.toLayer->apply(positions);
    for (std::size_t i = 0; i < positions.size(); ++i) {
        Sighting& sighting = view.sightings[i];
        sighting.place = view.grid.placeOf(positions[i]);
        const std::optional<Cell> cell = view.cellOf(sighting);
        sighting.isIndirect = sighting.isIndirect || !view.isDirect ||
                              (view.frame.provenance->isCropped ? !cell || std::isnan(view.frame.field.at(*cell))
                                                                : !cell && context.isExtentChosen);
    }
}

Exceedance exceedanceOf(const Sighting& sighting, const SensorWindow& field) {
    const Entry& last = sighting.last;
    return {field.inputs().names->nameOf(last.id),
            field.inputs().label,
            last.mobility,
            last.position,
            last.time,
            last.value,
            sighting.isIndirect,
            last.isDoubtful};
}

} // namespace isofield
