#include "engine/alerts/rule_evaluator.h"

#include "engine/alerts/sightings.h"
#include "engine/base/text.h"
#include "engine/model/levels.h"

#include <utility>

namespace isofield {

RuleEvaluator::RuleEvaluator(Rule rule, std::vector<Zone> zones, Options options, RuleState state)
    : m_rule{std::move(rule)}, m_zones{std::move(zones)}, m_options{std::move(options)}, m_state{std::move(state)} {}

void RuleEvaluator::moveToGrid(const Grid& grid, const NoticeSink& notice) {
    const bool isFirst = !m_ground;
    m_ground.emplace(grid);
    m_toLayer.reset();
    m_zones.setGrid(grid);
    std::vector<std::string> outside;
    for (std::size_t zone = 0; zone < m_zones.zones().size(); ++zone)
        if (m_zones.cellsOf(zone).empty())
            outside.push_back(m_zones.zones()[zone].name);
    if (isFirst && !outside.empty())
        notice({Notice::Level::Warning, (m_rule.zones.empty() ? m_rule.name : m_rule.zones) + ": " +
                                            countOf(outside.size(), "zone") + " outside the map, such as " +
                                            inQuotes(outside[0]) +
                                            (isExtentChosen() ? ", can raise no alert; widen --extent"
                                                              : ", will alert only on readings from there")});

    const Grid old = std::exchange(m_state.grid, grid);
    if (old == grid || m_state.incidents.empty())
        return;
    const Projection toLonLat{old.crs, Crs{}}, toPlane{Crs{}, grid.crs};
    const auto placesOf = [&](const CellList& cells) {
        Polyline places(cells.size());
        std::transform(cells.begin(), cells.end(), places.begin(),
                       [&](std::uint32_t cell) { return old.centreOf(cellOf(cell, old)); });
        toLonLat.apply(places);
        return places;
    };
    const auto settle = [&](const Polyline& lonLats, CellList& cells, Polyline& rest) {
        Polyline places = lonLats;
        toPlane.apply(places);
        cells.clear();
        for (std::size_t i = 0; i < places.size(); ++i)
            if (const auto cell = grid.cellAt(places[i]))
                cells.push_back(indexOf(*cell, grid));
            else
                rest.push_back(lonLats[i]);
        tidy(cells);
    };
    for (Incident& each : m_state.incidents) {
        Polyline passed = placesOf(each.passed), ignored;
        passed.insert(passed.end(), each.beyond.begin(), each.beyond.end());
        each.beyond.clear();
        settle(passed, each.passed, each.beyond);
        settle(placesOf(each.footprint), each.footprint, ignored);
    }
}

void RuleEvaluator::moveToPlane(const Crs& plane) {
    const Projection projection{std::exchange(m_state.plane, plane), plane};
    for (Incident& incident : m_state.incidents)
        for (Exceedance& each : incident.exceedances)
            if (std::isfinite(each.position.x))
                each.position = projection(each.position).value_or(Point{HUGE_VAL, HUGE_VAL});
    m_sensors.clear();
    m_toLayer.reset();
}

std::vector<SensorWindow> RuleEvaluator::windowsOf(const Frame& frame, const Condition& raising,
                                                   const Condition& holding) {
    const Grid& map = frame.map ? *frame.map : frame.field.grid();
    if (!frame.fieldInputs.empty() && map.crs != m_state.plane)
        moveToPlane(map.crs);
    std::vector<SensorWindow> windows;
    for (const FieldInputs& inputs : frame.fieldInputs) {
        auto known = m_sensors.find(inputs.label);
        if (known == m_sensors.end() || (inputs.names && inputs.names != known->second.names))
            known = m_sensors.insert_or_assign(inputs.label, Sensors{inputs.names, WindowSeries{map.crs}}).first;
        WindowSeries& series = known->second.series;
        series.follow(inputs, raising, holding);
        windows.emplace_back(inputs, series, map);
        // Ids may come and go without end. An exceedance outlasts its sensor's place in the registry.
        if (!frame.preview && series.registry().sensors().size() > 200'000 + 4 * sizeOf(inputs.slices))
            series.registry().forgetSilentSince(inputs.start - frame.memory);
    }
    return windows;
}

bool RuleEvaluator::isExtentChosen() const {
    const Grid& grid = m_ground->grid();
    const std::optional<Grid>& map = m_options.fittedMap;
    const Box covered = grid.extent().grownBy(map ? map->cell : 0);
    return !map || map->crs != grid.crs || !covered.contains(map->extent().at(0, 0)) ||
           !covered.contains(map->extent().at(1, 1));
}

/// A hold counts only time that was seen to pass, at the present threshold.
void RuleEvaluator::breakHolds(const RuleFrame& view, bool isFirst) {
    const Frame& frame = view.frame;
    const bool hasSlide = frame.slide > Duration{};
    const Duration unseen = hasSlide ? frame.end - m_state.seenUntil - frame.slide : frame.start - m_state.seenUntil;
    const bool hasGap = unseen > frame.slide / 2 && (hasSlide || !frame.map) && !frame.preview;
    // Scans may come less often than their stream expects, so there a gap only adds no time.
    if (view.raising != m_state.raising || (hasGap && !frame.map && (isFirst || hasSlide)))
        forget(AlertId::None);
    for (Incident& incident : m_state.incidents)
        if (hasGap && frame.map && incident.id == AlertId::None) {
            incident.since += unseen;
            incident.until += unseen;
        }
}

RuleEvaluator::Outcome RuleEvaluator::observe(const Frame& frame, AlertId& lastId, const NoticeSink& notice) {
    if (frame.end < m_state.seenUntil && !m_nextNumber && !std::exchange(m_hasWarned, true))
        notice({Notice::Level::Warning,
                "the journal has seen " + inQuotes(m_rule.name) + " up to " + formatTime(m_state.seenUntil) +
                    ", so earlier frames raise no alert; if this is other data, give another --journal"});
    // Windows of rows may end together.
    if (frame.end < m_state.seenUntil || (frame.end == m_state.seenUntil && frame.number != m_nextNumber)) {
        if (!m_nextNumber) // the frames that an earlier run has judged still show which sensors are fixed
            std::ignore = windowsOf(frame);
        return {};
    }
    if (const std::string objection = LevelSet{.unit = m_rule.levelsUnit}.objectionTo(frame.unit);
        !objection.empty() && !frame.unit.empty())
        throw UsageError{"the rule " + inQuotes(m_rule.name), objection, ""};
    const bool isFirst = !m_nextNumber;
    if (!m_ground || m_ground->grid() != frame.field.grid())
        moveToGrid(frame.field.grid(), notice);

    RuleFrame view{frame, m_rule, *m_ground, m_options.minAreaKm2};
    if (frame.offGrid > 0 && (!view.isDirect || isExtentChosen()) && !std::exchange(m_hasWarnedOfReach, true))
        notice({Notice::Level::Warning,
                "the rule " + inQuotes(m_rule.name) + " does not see " + countOf(frame.offGrid, "reading") +
                    " beyond the map; to watch there too, widen --extent",
                true});
    view.fields = view.isDirect ? windowsOf(frame, view.raising, view.holding) : windowsOf(frame);
    if (!view.fields.empty() && m_state.plane != view.grid.crs && !m_toLayer)
        m_toLayer.emplace(m_state.plane, view.grid.crs);
    const auto isNew = [&](const Reading& reading) {
        return reading.time > m_state.seenUntil || reading.time <= view.fields[0].inputs().start ||
               view.fields[0].series().hasComeSinceJudged(reading);
    };
    findSightings(view, {isNew, isExtentChosen(), m_toLayer ? &*m_toLayer : nullptr});
    breakHolds(view, isFirst);

    Reviews reviews;
    for (Incident& incident : m_state.incidents)
        reviews.push_back(ExceedanceReview{view, m_state}.review(incident));
    IncidentJudge judge{view, m_state, reviews, lastId, {m_options.withOutlines}};
    for (Hazard& hazard :
         m_rule.hasZones() ? hazardsOf(view, m_state.incidents, m_zones) : hazardsOf(view, m_state.incidents, reviews))
        judge.judge(std::move(hazard));
    closeFrame(view);
    return {std::move(judge.reports), std::move(judge.offMap)};
}

void RuleEvaluator::closeFrame(const RuleFrame& view) {
    std::vector<Incident>& incidents = m_state.incidents;
    std::erase_if(incidents, [](const Incident& each) {
        return each.state == AlertState::Cleared || each.state == AlertState::Merged;
    });
    std::stable_sort(incidents.begin(), incidents.end(),
                     [](const Incident& a, const Incident& b) { return a.id < b.id; });
    if (view.frame.preview)
        return;
    std::erase_if(m_state.relapseUntil, [&](const auto& each) { return each.second < view.frame.start; });
    Time latest = m_state.seenUntil;
    for (const SensorWindow& field : view.frame.cutShort ? std::span{view.fields} : std::span<const SensorWindow>{})
        for (const SensorSeries& series : field.series().sensors())
            latest = std::max(latest, series.entries().back().time);
    // After a restart, the rest of a window that was cut short must still be judged.
    m_state.seenUntil = view.frame.cutShort ? std::min(latest, view.frame.end) : view.frame.end;
    m_state.raising = view.raising;
    m_state.holding = view.holding;
    m_nextNumber = view.frame.number + 1;
    for (const SensorWindow& field : view.fields)
        field.series().markJudged();
}

void RuleEvaluator::rewind() {
    m_state.seenUntil = dawnOfTime;
    m_state.relapseUntil.clear();
    m_sensors.clear();
    forget(AlertId::None);
    for (Incident& incident : m_state.incidents) {
        incident.previewedAt = dawnOfTime;
        incident.lowerSince = incident.clearSince = std::nullopt;
        std::erase_if(incident.exceedances, [](const Exceedance& each) { return each.endsAt.has_value(); });
        for (Exceedance& each : incident.exceedances)
            each.time = dawnOfTime;
    }
}

void RuleEvaluator::forget(AlertId id) {
    std::erase_if(m_state.incidents, [id](const Incident& each) { return each.id == id; });
}

} // namespace isofield
