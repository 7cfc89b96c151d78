#include "engine/alerts/rule_evaluator.h"

#include "engine/alerts/cell_list.h"
#include "engine/alerts/zones.h"
#include "engine/base/text.h"
#include "engine/operators/raster/cells.h"
#include "engine/operators/regions/labelling.h"

#include <numeric>
#include <utility>

namespace isofield {
namespace {

using Case = Evidence::Case;

/// Specks can raise alerts by the ten thousand, and no one reads those.
constexpr std::size_t mostStandings = 1000;

} // namespace

/// One frame, as a rule sees it.
class RuleEvaluator::FrameEvaluation {
public:
    FrameEvaluation(RuleEvaluator& evaluator, const Frame& frame, AlertId& lastId)
        : m_evaluator{evaluator}, m_cases{evaluator.m_evidence.cases}, m_frame{frame}, m_grid{frame.field.grid()},
          m_lastId{lastId},
          m_raising{evaluator.m_rule.condition.isSet() ? evaluator.m_rule.condition : frame.condition},
          m_passing{evaluator.m_rule.condition.isSet() ? cellsPassing(frame.field, m_raising) : frame.passing} {
        const Rule& rule = evaluator.m_rule;
        m_holding = rule.clear ? cellsPassing(frame.field, holdingCondition(rule, m_raising)) : m_passing;
        // A preview's end is yet to come.
        m_now = frame.preview && !frame.readings.empty() ? dawnOfTime : frame.end;
        for (const Reading& reading : frame.preview ? std::span{frame.readings} : std::span<const Reading>{})
            m_now = std::max(m_now, reading.time);

        m_regions = labelRegions(m_passing, m_grid);
        m_areasKm2.resize(m_regions.regions);
        for (const CellRun& run : m_regions.runs)
            m_areasKm2[run.region] += evaluator.m_ground->measure(run.row, run.left, run.right).squareMetres / 1e6;
    }

    std::vector<Alert> take() && {
        if (!m_frame.preview)
            m_evaluator.m_standings.clear();
        m_evaluator.m_rule.zones.empty() && m_evaluator.m_rule.drawn.empty() ? lookAtRegions() : lookAtZones();
        std::erase_if(m_cases, [](const Case& each) { return each.state == AlertState::Cleared; });
        if (m_frame.preview) {
            for (auto& [id, time] : m_evaluator.m_previewed)
                time = std::min(time, m_frame.end);
        } else {
            std::erase_if(m_evaluator.m_previewed, [&](const auto& each) { return each.second <= m_frame.end; });
            m_evaluator.m_evidence.holding = holdingCondition(m_evaluator.m_rule, m_raising);
        }
        return std::move(m_changes);
    }

private:
    [[nodiscard]] CellList among(const CellList& cells, const CellMask& mask) const {
        CellList kept;
        std::copy_if(cells.begin(), cells.end(), std::back_inserter(kept),
                     [&](std::uint32_t cell) { return mask.at(cellOf(cell, m_grid)); });
        return kept;
    }

    [[nodiscard]] bool raises(std::uint32_t cell) const {
        const CellRun* run = runHolding(m_regions.runs, cellOf(cell, m_grid));
        return run && m_areasKm2[run->region] >= m_evaluator.m_minAreaKm2;
    }

    [[nodiscard]] bool anyRaises(const CellList& cells) const {
        return std::any_of(cells.begin(), cells.end(),
                           [&](std::uint32_t cell) { return m_passing.at(cellOf(cell, m_grid)) && raises(cell); });
    }

    /// In an open window, the first station to report fills all of its radius. That says nothing of a zone until the
    /// stations near it have been heard too, unless the reading is from within.
    [[nodiscard]] bool isBorneOut(const CellList& cells) const {
        const CellList passing = among(cells, m_passing);
        if (passing.empty() || !m_frame.provenance)
            return !passing.empty();
        const auto isWithin = [&](Point place, double reach) {
            return isNear(passing, m_grid, m_grid.placeOf(place), reach);
        };
        const Polyline unheard = m_evaluator.m_stations.unheard();
        return std::none_of(unheard.begin(), unheard.end(),
                            [&](Point place) { return isWithin(place, radiusInCells()); }) ||
               std::any_of(m_frame.readings.begin(), m_frame.readings.end(),
                           [&](const Reading& reading) { return isWithin(reading.position, 0.71); });
    }

    [[nodiscard]] double radiusInCells() const { return m_frame.provenance->method.radiusMetres / m_grid.cellMetres(); }

    void lookAtZones() {
        for (std::size_t i = 0; i < m_evaluator.m_zones.size(); ++i) {
            const CellList& cells = m_evaluator.m_zoneCells[i];
            const std::string& name = m_evaluator.m_zones[i].name;
            if (m_frame.preview && !isBorneOut(cells))
                continue;
            auto own =
                std::find_if(m_cases.begin(), m_cases.end(), [&](const Case& each) { return each.zone == name; });
            if (own == m_cases.end() && anyRaises(cells))
                own = m_cases.insert(own, Case{.zone = name, .since = m_now});
            if (own != m_cases.end())
                judge(*own, cells, false);
        }
        for (Case& each : m_cases) // its zone has left the file
            if (std::none_of(m_evaluator.m_zones.begin(), m_evaluator.m_zones.end(),
                             [&](const Zone& zone) { return zone.name == each.zone; }))
                judge(each, {}, false);
    }

    /// While some stations have reported a change and others have yet to, an open window shows one hazard in pieces.
    [[nodiscard]] bool mayBeShardOf(const CellList& alerted, const CellList& region) const {
        if (alerted.empty() || !m_frame.provenance)
            return false;
        for (std::size_t i = 0; i < region.size(); i += 1 + region.size() / 32) {
            const auto [column, row] = cellOf(region[i], m_grid);
            if (isNear(alerted, m_grid, {column + 0.5, row + 0.5}, radiusInCells()))
                return true;
        }
        return false;
    }

    /// Each region at the clearing level takes the oldest alert that overlaps it and that no larger one has taken.
    void lookAtRegions() {
        const Labelling labelling = labelRegions(m_holding, m_grid);
        std::vector<CellList> regions(labelling.regions);
        for (const CellRun& run : labelling.runs)
            for (int column = run.left; column < run.right; ++column)
                regions[run.region].push_back(indexOf({column, run.row}, m_grid));
        std::stable_partition(m_cases.begin(), m_cases.end(),
                              [](const Case& each) { return each.id != AlertId::None; });
        std::vector<std::vector<std::size_t>> touching(regions.size());
        for (std::size_t i = 0; i < m_cases.size(); ++i)
            for (const CellList* cells : {&m_cases[i].footprint, &m_cases[i].passed})
                for (const std::uint32_t cell : *cells)
                    if (const CellRun* run = m_holding.at(cellOf(cell, m_grid))
                                                 ? runHolding(labelling.runs, cellOf(cell, m_grid))
                                                 : nullptr)
                        if (std::vector<std::size_t>& cases = touching[run->region]; cases.empty() || cases.back() != i)
                            cases.push_back(i);

        std::vector<std::size_t> order(regions.size());
        std::iota(order.begin(), order.end(), 0);
        std::stable_sort(order.begin(), order.end(),
                         [&](std::size_t a, std::size_t b) { return regions[a].size() > regions[b].size(); });
        std::vector<CellList> own(m_cases.size());
        std::vector<bool> isWatched(regions.size());
        std::vector<AlertId> owners(regions.size());
        CellList alerted;
        for (const Case& each : m_frame.preview ? std::span{m_cases} : std::span<Case>{})
            if (each.id != AlertId::None && each.state == AlertState::Raised)
                unite(alerted, each.footprint);
        for (const std::size_t region : order) {
            const auto free = std::find_if(touching[region].begin(), touching[region].end(),
                                           [&](std::size_t i) { return own[i].empty(); });
            if (free != touching[region].end()) {
                own[*free] = regions[region];
                owners[region] = m_cases[*free].id;
                isWatched[region] = owners[region] != AlertId::None;
            } else if (anyRaises(regions[region]) && !mayBeShardOf(alerted, regions[region])) {
                m_cases.push_back({.since = m_now});
                own.push_back(regions[region]);
                isWatched[region] = m_evaluator.m_rule.hold == Duration{};
            }
            if (m_frame.preview && isWatched[region])
                unite(alerted, regions[region]);
        }

        // An alert also keeps the parts that have none of their own, and shares the region that it has merged into.
        std::vector<bool> hasOwn(own.size());
        std::transform(own.begin(), own.end(), hasOwn.begin(), [](const CellList& cells) { return !cells.empty(); });
        std::vector<AlertId> hosts(own.size());
        for (std::size_t region = 0; region < regions.size(); ++region)
            for (const std::size_t i : touching[region])
                if (m_cases[i].id != AlertId::None && (!isWatched[region] || !hasOwn[i])) {
                    unite(own[i], regions[region]);
                    hosts[i] = std::max(hosts[i], owners[region]);
                }
        for (std::size_t i = 0; i < m_cases.size(); ++i) {
            Case& each = m_cases[i];
            if (hasOwn[i] && !m_frame.preview) // what has gone to another alert is that one's to answer for
                std::erase_if(each.passed, [&](std::uint32_t cell) {
                    return m_passing.at(cellOf(cell, m_grid)) &&
                           !std::binary_search(own[i].begin(), own[i].end(), cell);
                });
            // An alert that has lost its region keeps the place, so that the same hazard comes back to the same alert.
            m_frame.preview || own[i].empty() ? unite(each.footprint, own[i]) : void(each.footprint = own[i]);
            judge(each, own[i], !own[i].empty(), hosts[i]);
        }
    }

    /// `cells` are those that the case answers for now. With `hasRegion`, they are all at the clearing level.
    void judge(Case& each, const CellList& cells, bool hasRegion, AlertId host = AlertId::None) {
        const CellList passing = among(cells, m_passing);
        if (each.id == AlertId::None && !anyRaises(passing)) {
            each.state = m_frame.preview ? each.state : AlertState::Cleared;
            return;
        }
        const auto holds = [&](std::uint32_t cell) { return m_holding.at(cellOf(cell, m_grid)); };
        const auto isUnknown = [&](std::uint32_t cell) { return std::isnan(m_frame.field.cells()[cell]); };
        const bool stands = hasRegion || std::any_of(each.passed.begin(), each.passed.end(), holds);
        if (!stands && isOlderThanItsPreview(each))
            return;
        const Condition& earlier = m_evaluator.m_evidence.holding;
        const bool wouldStand =
            earlier.isSet() && std::any_of(each.passed.begin(), each.passed.end(), [&](std::uint32_t cell) {
                return !holds(cell) && earlier.passes(m_frame.field.cells()[cell]);
            });
        if (!m_frame.preview)
            std::erase_if(each.passed, [&](std::uint32_t cell) { return !holds(cell) && !isUnknown(cell); });
        if (!m_frame.preview)
            settleDebts(each, stands);
        unite(each.passed, passing);
        if (stands || !passing.empty())
            noteStations(each, cells, passing);

        if (each.id == AlertId::None) {
            if (m_now - each.since >= m_evaluator.m_rule.hold) {
                each.id = m_lastId = AlertId{std::int64_t(m_lastId) + 1};
                tell(each, AlertState::Raised, passing);
            }
        } else if (m_frame.preview ? !passing.empty() : stands) {
            if (each.state != AlertState::Raised)
                tell(each, AlertState::Raised, passing);
        } else if (!m_frame.preview) {
            const std::string reason = whatIsLacking(each);
            if (const AlertState state = reason.empty() ? AlertState::Cleared : AlertState::NoData; state != each.state)
                tell(each, state, {},
                     reason.empty() && wouldStand
                         ? "its threshold was changed, and the values still pass the earlier one"
                         : reason);
        }
        if (m_frame.preview && !passing.empty() && each.id != AlertId::None)
            m_evaluator.m_previewed[each.id] = std::min(m_now, m_frame.end);
        noteStanding(each, cells, passing, host);
    }

    /// A window that has waited for late readings closes after a later one has been previewed.
    [[nodiscard]] bool isOlderThanItsPreview(const Case& each) const {
        const auto previewed = m_evaluator.m_previewed.find(each.id);
        return !m_frame.preview && previewed != m_evaluator.m_previewed.end() && m_frame.end < previewed->second;
    }

    /// While an alert stands, a station that is not yet back to the clearing level must go on reporting.
    void settleDebts(Case& each, bool stands) const {
        const StationLog& log = m_evaluator.m_stations;
        if (stands && !each.owed.empty() && isDirect()) {
            const Condition holding = holdingCondition(m_evaluator.m_rule, m_raising);
            for (const auto& [station, reading] : log.fields()[0].reports)
                if (const auto debt = each.owed.find(station); debt != each.owed.end() && holding.passes(reading.value))
                    debt->second = std::max(debt->second, reading.time);
        }
        std::erase_if(each.owed, [&](const auto& debt) { return log.hasReportedSince(debt.first, debt.second); });
    }

    [[nodiscard]] static std::string whatIsLacking(const Case& each) {
        std::vector<std::string> parts, names;
        if (const std::size_t cells = each.passed.size() + each.beyond.size(); cells > 0)
            parts.push_back("no data in " + countOf(cells, "cell") + " that passed");
        for (const auto& [station, time] : each.owed)
            if (names.size() < 5)
                names.push_back(StationLog::describe(station));
        if (!names.empty())
            parts.push_back("no new reading from " + join(names) +
                            (each.owed.size() > names.size()
                                 ? " and " + formatCount(each.owed.size() - names.size()) + " more"
                                 : ""));
        return join(parts, "; ");
    }

    /// Whether the thresholds apply to the readings' own values.
    [[nodiscard]] bool isDirect() const {
        return m_frame.provenance && m_frame.provenance->direct && m_raising.isSet();
    }

    /// Where the cells are not of the readings' own values, there is no telling which passed. Of the stations within a
    /// radius, those that are not seen back at the clearing level then count or, if none is seen beyond it, all.
    void noteStations(Case& each, const CellList& cells, const CellList& passing) const {
        const CellList holding = among(cells, m_holding);
        for (const StationLog::Field& field : m_evaluator.m_stations.fields()) {
            const bool isOwn = field.isBasis && isDirect();
            const CellList& near = isOwn ? passing : holding;
            if (near.empty())
                continue;
            const auto owe = [&](const auto& counts) {
                bool any = false;
                for (const auto& [station, reading] : field.reports)
                    if (counts(reading) &&
                        isNear(near, m_grid, m_grid.placeOf(reading.position),
                               std::max(field.radiusMetres / m_grid.cellMetres(), isOwn ? 0 : 0.71))) {
                        // For a preview, the same reading will do once the whole window has it.
                        const Time time = reading.time - Duration{m_frame.preview};
                        Time& debt = each.owed.try_emplace(station, time).first->second;
                        debt = std::max(debt, time);
                        any = true;
                    }
                return any;
            };
            const auto isOnHoldingCell = [&](const Reading& reading) {
                const auto cell = m_grid.cellAt(reading.position);
                return cell && m_holding.at(*cell);
            };
            const auto isUnseen = [&](const Reading& reading) {
                const auto cell = m_grid.cellAt(reading.position);
                return !cell || std::isnan(m_frame.field.at(*cell));
            };
            if (isOwn)
                owe([&](const Reading& reading) { return m_raising.passes(reading.value); });
            else if (owe(isOnHoldingCell))
                owe(isUnseen);
            else
                owe([](const Reading&) { return true; });
        }
    }

    [[nodiscard]] bool seeksLows() const {
        return m_evaluator.m_rule.condition.isSet() ? m_raising.seeksLows() : m_frame.seeksLows();
    }

    [[nodiscard]] Alert::Extent extentOf(const CellList& cells) const {
        return isofield::extentOf(cells, m_frame.field, *m_evaluator.m_ground, seeksLows());
    }

    /// An open window may lack the worst of the readings, so it never makes an alert look better.
    void noteStanding(const Case& each, const CellList& cells, const CellList& passing, AlertId host) {
        std::map<AlertId, Standing>& all = m_evaluator.m_standings;
        const CellList holding = passing.empty() && !m_frame.preview ? among(cells, m_holding) : CellList{};
        const auto old = all.find(each.id);
        if (each.id == AlertId::None || each.state != AlertState::Raised || (passing.empty() && holding.empty()) ||
            (old == all.end() && all.size() >= mostStandings))
            return;
        const Alert::Extent extent = extentOf(passing.empty() ? holding : passing);
        if (old != all.end() && old->second.passes &&
            (seeksLows() ? extent.peak >= old->second.extent.peak : extent.peak <= old->second.extent.peak))
            return;
        const bool isOfBasis = m_frame.provenance && m_frame.provenance->direct;
        all[each.id] = {extent, !passing.empty(), m_raising, isOfBasis ? m_frame.provenance->measurand : m_frame.name,
                        host};
    }

    void tell(Case& each, AlertState state, const CellList& passing, const std::string& reason = {}) {
        each.state = state;
        const Rule& rule = m_evaluator.m_rule;
        m_changes.push_back({.id = each.id,
                             .rule = rule.name,
                             .zone = each.zone,
                             .severity = rule.severity,
                             .state = state,
                             .time = m_now,
                             .raised = m_now,
                             .reason = reason,
                             .extent = passing.empty() ? std::nullopt : std::optional{extentOf(passing)},
                             .unit = m_frame.unit});
    }

    RuleEvaluator& m_evaluator;
    std::vector<Case>& m_cases;
    const Frame& m_frame;
    const Grid& m_grid;
    AlertId& m_lastId;
    Condition m_raising;
    CellMask m_passing;
    CellMask m_holding;
    Time m_now;
    Labelling m_regions; // of the passing cells
    std::vector<double> m_areasKm2;
    std::vector<Alert> m_changes;
};

RuleEvaluator::RuleEvaluator(Rule rule, std::vector<Zone> zones, double minAreaKm2, Evidence evidence)
    : m_rule{std::move(rule)}, m_zones{std::move(zones)}, m_minAreaKm2{minAreaKm2}, m_evidence{std::move(evidence)} {}

void RuleEvaluator::moveTo(const Grid& grid, const NoticeSink& notice) {
    const bool isFirst = !m_ground;
    m_ground.emplace(grid);
    m_zoneCells.clear();
    std::vector<std::string> outside;
    for (const Zone& zone : m_zones)
        if (m_zoneCells.emplace_back(cellsOf(zone, grid)).empty())
            outside.push_back(zone.name);
    if (isFirst && !outside.empty())
        notice({Notice::Level::Warning, (m_rule.zones.empty() ? m_rule.name : m_rule.zones) + ": " +
                                            countOf(outside.size(), "zone") + " outside the map, such as " +
                                            inQuotes(outside[0]) + ", can raise no alert; widen --extent"});

    const Grid old = std::exchange(m_evidence.grid, grid);
    if (old == grid || m_evidence.cases.empty())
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
    for (Case& each : m_evidence.cases) {
        Polyline passed = placesOf(each.passed), ignored;
        passed.insert(passed.end(), each.beyond.begin(), each.beyond.end());
        each.beyond.clear();
        settle(passed, each.passed, each.beyond);
        settle(placesOf(each.footprint), each.footprint, ignored);
    }
}

std::vector<Alert> RuleEvaluator::observe(const Frame& frame, AlertId& lastId, const NoticeSink& notice) {
    if (frame.end < m_evidence.seenUntil && !m_nextNumber && !std::exchange(m_hasWarned, true))
        notice({Notice::Level::Warning,
                "the journal has seen " + inQuotes(m_rule.name) + " up to " + formatTime(m_evidence.seenUntil) +
                    ", so earlier frames raise no alert; if this is other data, give another --journal"});
    // Windows of rows may end together.
    if (frame.end < m_evidence.seenUntil || (frame.end == m_evidence.seenUntil && frame.number != m_nextNumber))
        return {};
    // A window that no run has watched restarts the hold of cases that are not yet raised. Scans are exempt, since they
    // may come less often than their stream expects.
    const Time unseenBefore = frame.slide > Duration{} ? frame.end - frame.slide * 3 / 2 : frame.start;
    if (!m_ground && !frame.map && unseenBefore > m_evidence.seenUntil)
        forget(AlertId::None);
    if (!m_ground || m_ground->grid() != frame.field.grid())
        moveTo(frame.field.grid(), notice);
    if (frame.offGrid > 0 && !std::exchange(m_hasWarnedOfReach, true))
        notice({Notice::Level::Warning,
                "the rule " + inQuotes(m_rule.name) + " does not see " + countOf(frame.offGrid, "reading") +
                    " beyond the map; to watch there too, widen --extent",
                true});
    m_stations.take(frame);
    std::vector<Alert> changes = FrameEvaluation{*this, frame, lastId}.take();
    if (!frame.preview) {
        m_evidence.seenUntil = frame.end;
        m_nextNumber = frame.number + 1;
    }
    return changes;
}

void RuleEvaluator::rewind() {
    m_evidence.seenUntil = dawnOfTime;
    m_previewed.clear();
    forget(AlertId::None);
    for (Case& each : m_evidence.cases)
        for (auto& [station, time] : each.owed)
            time = dawnOfTime;
}

void RuleEvaluator::forget(AlertId id) {
    std::erase_if(m_evidence.cases, [id](const Case& each) { return each.id == id; });
}

Condition holdingCondition(const Rule& rule, const Condition& raising) {
    if (!rule.clear)
        return raising;
    if (raising.above.has_value() == raising.below.has_value())
        throw UsageError{"--clear", "the rule " + inQuotes(rule.name) + " has no single threshold to come back from",
                         "leave it out"};
    if (raising.above ? *rule.clear > *raising.above : *rule.clear < *raising.below)
        throw UsageError{"--clear",
                         formatNumber(*rule.clear) + " is beyond the threshold of " +
                             formatNumber(raising.above ? *raising.above : *raising.below),
                         raising.above ? "give a value below it" : "give a value above it"};
    if (rule.clear == raising.above || rule.clear == raising.below)
        return raising;
    return raising.above ? Condition{.above = rule.clear} : Condition{.below = rule.clear};
}

} // namespace isofield
