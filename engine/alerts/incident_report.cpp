#include "engine/alerts/incident_report.h"

#include "engine/base/text.h"
#include "engine/geo/simple_cover.h"
#include "engine/model/alert_text.h"
#include "engine/operators/regions/outlines.h"

#include <set>

namespace isofield {
namespace {

std::string listOf(const std::set<std::string>& names) {
    constexpr std::size_t mostNamed = 20;
    const std::size_t named = std::min(names.size(), mostNamed);
    return join({names.begin(), std::next(names.begin(), std::ptrdiff_t(named))}) +
           (named < names.size() ? " and " + formatCount(names.size() - named) + " more" : "");
}

/// Empty if nothing speaks against the reading's time.
std::string doubtOfTime(const Reading& reading, const FieldInputs& inputs) {
    const ClockOffsets none, &clocks = inputs.clocks ? *inputs.clocks : none;
    if (const auto own = clocks.sensors.find(sensorKeyOf(reading)); own != clocks.sensors.end())
        return "the sensor's clock is " + describeOffset(own->second) +
               " the rest of the feed, so the time is that of the reading's arrival";
    if (reading.time > inputs.end || (reading.time <= inputs.start && !inputs.untimely.empty()))
        return "the reading is stamped " + describeOffset(reading.time - inputs.end) +
               " the rest of the feed, so its clock may be wrong, and the map does not show it";
    return clocks.feed ? "the feed's clock is " + describeOffset(*clocks.feed) + " the present; check --timezone" : "";
}

} // namespace

const Sighting* worstOf(const HazardState& hazard, const RuleFrame& view) {
    const Sighting* worst = nullptr;
    for (const std::size_t i : hazard.sightings)
        if (const Sighting& each = view.sightings[i];
            !worst || view.sign * each.worst->value > view.sign * worst->worst->value)
            worst = &each;
    return worst;
}

void measure(Alert& alert, const HazardState& hazard, const RuleFrame& view) {
    Alert::Extent extent =
        hazard.cells.empty() ? Alert::Extent{} : extentOf(hazard.cells, view.frame.field, view.ground, view.sign < 0);
    extent.areaKm2 = hazard.cellsPass ? extent.areaKm2 : 0;
    alert.since = view.now;
    // In a zone, cells may pass for a station outside it, while those within are only above the clearing level.
    if (const Sighting* worst = worstOf(hazard, view);
        worst && (view.raising.passes(worst->worst->value) || !hazard.cellsPass)) {
        const SensorWindow::Entry& reading = *worst->worst;
        const SensorNames& names = *view.fields[0].inputs().names;
        const bool isPlaced = std::isfinite(reading.position.x);
        extent.peak = reading.value;
        extent.peakLonLat = isPlaced ? view.ground.lonLat(reading.position) : reading.position;
        if (const auto [lon, lat] = extent.peakLonLat; isPlaced) {
            const double middle = extent.bounds.empty() ? lon : extent.bounds.centre().x;
            extent.bounds.include({middle + wrappedLongitude(lon - middle), lat});
        }
        alert.since = std::min(reading.time, view.frame.end);
        alert.sensor = names.nameOf(reading.id);
        alert.place = names.titleOf(reading.id);
        if (reading.isDoubtful && isPlaced) {
            const Point usual = view.fields[0].registry().sensors().at(sensorKeyOf(reading)).position;
            const double metres = chordMetres(view.ground.lonLat(usual), extent.peakLonLat);
            alert.doubt = "the sensor gives a position " + formatCount(std::uint64_t(roundToDigits(metres, 2))) +
                          " m from where it usually stands";
        } else if (!view.cellOf(*worst)) {
            alert.doubt = "the sensor's position lies outside the map, away from the other sensors, and may be wrong";
        }
        if (const std::string ofTime = doubtOfTime(reading, view.fields[0].inputs()); !ofTime.empty())
            alert.doubt += (alert.doubt.empty() ? "" : "; ") + ofTime;
    }
    alert.extent = extent;
}

std::vector<Polyline> outlineOf(const HazardState& hazard, const RuleFrame& view) {
    constexpr std::size_t mostPoints = 100; // the most that the US warning system IPAWS takes
    Labelling own;
    std::map<std::size_t, std::size_t> numbers;
    forEachRunMeeting(hazard.cells, view.grid, hazard.cellsPass ? view.passingRegions : view.holdingRegions,
                      [&](const CellRun& run, const CellRun& part) {
                          own.runs.push_back({part.row, std::max(run.left, part.left), std::min(run.right, part.right),
                                              numbers.try_emplace(run.region, numbers.size()).first->second});
                      });
    std::vector<Region> regions(numbers.size());
    traceOutlines(own, view.frame.field, regions);

    std::vector<Polyline> rings;
    for (const Region& region : regions)
        for (const Ring& ring : region.outline) {
            if (cellsWithin(ring) < 0)
                continue;
            Polyline& corners = rings.emplace_back();
            for (const Corner corner : ring)
                corners.push_back({double(corner.column), double(corner.row)});
        }
    for (const std::size_t i : hazard.sightings)
        if (const auto [x, y] = view.sightings[i].place; std::isfinite(x) && !view.isOnHoldingCell(view.sightings[i]))
            rings.push_back({{x - 0.5, y - 0.5}, {x + 0.5, y - 0.5}, {x + 0.5, y + 0.5}, {x - 0.5, y + 0.5}});
    rings = simpleCoverOf(rings, mostPoints);
    for (Polyline& ring : rings) {
        for (Point& point : ring)
            point = view.grid.pointAt(point.x, point.y);
        ring = view.ground.lonLat(ring);
    }
    return rings;
}

std::string whatIsLacking(const Incident& incident, const RuleFrame& view) {
    std::set<std::string> stations, finders;
    std::size_t places = 0;
    for (const Exceedance& each : incident.exceedances) {
        if (each.endsAt)
            continue;
        const bool isPlace = each.mobility == Mobility::Moving || each.sensor.empty();
        places += isPlace;
        if (each.sensor.empty())
            continue;
        const SensorNames* names = view.fieldCalled(each.field)->inputs().names.get();
        const std::string title = names ? names->titleOf(names->idOf(each.sensor)) : "";
        (isPlace ? finders : stations)
            .insert(inQuotes(title.empty() ? each.sensor : title) +
                    (each.field.empty() ? "" : " (" + printable(each.field) + ")"));
    }
    std::vector<std::string> parts;
    if (const std::size_t cells = incident.passed.size() + incident.beyond.size(); cells > 0)
        parts.push_back("no data in " + countOf(cells, "cell") + " that passed");
    if (!stations.empty())
        parts.push_back("no new reading from " + listOf(stations));
    if (places > 0)
        parts.push_back("no new reading at " + countOf(places, "place") +
                        (finders.empty() ? " that passed" : " where " + listOf(finders) + " measured the hazard"));
    return join(parts, "; ");
}

} // namespace isofield
