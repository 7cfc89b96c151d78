#include "engine/alerts/incident_judge.h"

#include <utility>

namespace isofield {
namespace {

bool holdsIndex(const std::vector<std::size_t>& sorted, std::size_t index) {
    return std::binary_search(sorted.begin(), sorted.end(), index);
}

std::vector<std::size_t> unionOf(const std::vector<std::size_t>& a, const std::vector<std::size_t>& b) {
    std::vector<std::size_t> both;
    std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both));
    return both;
}

void absorb(Incident& host, Incident& other) {
    std::move(other.exceedances.begin(), other.exceedances.end(), std::back_inserter(host.exceedances));
    unite(host.passed, other.passed);
    unite(host.footprint, other.footprint);
    host.beyond.insert(host.beyond.end(), other.beyond.begin(), other.beyond.end());
    host.previewedAt = std::max(host.previewedAt, other.previewedAt);
    if (other.until >= host.since && other.since <= host.until)
        host.since = std::min(host.since, other.since);
    other.state = AlertState::Merged;
}

/// Both are signed so that higher is worse. A value that is still on the safe side of zero has to halve.
bool hasDoubled(float now, float told) {
    return now > told && now >= (told > 0 ? 2 * told : told / 2);
}

} // namespace

void IncidentJudge::judge(Hazard hazard) {
    std::vector<Incident>& all = m_state.incidents;
    // The oldest alert goes on.
    std::stable_partition(hazard.incidents.begin(), hazard.incidents.end(),
                          [&](std::size_t i) { return all[i].id != AlertId::None; });
    if (m_view.frame.preview)
        splitPreview(hazard);
    if (hazard.incidents.empty()) {
        if (hazard.cells.empty() && hazard.sightings.empty())
            return;
        Incident incident{.zone = hazard.zone};
        judgeAs(incident, hazard);
        if (incident.state != AlertState::Cleared && (incident.id != AlertId::None || !m_view.frame.preview))
            all.push_back(std::move(incident));
        return;
    }
    Incident& host = all[hazard.incidents[0]];
    for (const std::size_t i : std::span{hazard.incidents}.subspan(1))
        absorb(host, all[i]);
    judgeAs(host, hazard);
    for (const std::size_t i : std::span{hazard.incidents}.subspan(1))
        if (all[i].id != AlertId::None) {
            reports.push_back({alertOf(all[i]), true});
            reports.back().alert.into = host.id;
        }
}

/// An open window may show two hazards as one, so no alerts merge in it. Each keeps the sightings of its own places.
void IncidentJudge::splitPreview(Hazard& hazard) {
    while (hazard.incidents.size() > 1) {
        const std::size_t last = hazard.incidents.back();
        hazard.incidents.pop_back();
        if (m_state.incidents[last].id == AlertId::None)
            continue;
        judgeAs(m_state.incidents[last], {.incidents = {last}, .zone = hazard.zone});
        std::erase_if(hazard.sightings, [&](std::size_t i) { return holdsIndex(m_reviews[last].followed, i); });
    }
}

IncidentJudge::Evidence IncidentJudge::evidenceOf(const Incident& incident, const Hazard& hazard) const {
    Evidence evidence;
    for (const std::size_t i : hazard.incidents)
        evidence.findings = {unionOf(evidence.findings.followed, m_reviews[i].followed),
                             unionOf(evidence.findings.unbroken, m_reviews[i].unbroken),
                             evidence.findings.endsByEdit || m_reviews[i].endsByEdit};
    // In a zone, only what has passed keeps an alert up. A region is one hazard out to the clearing level.
    const bool isZone = m_view.rule.hasZones();
    bool readingPasses = false;
    for (const std::size_t i : unionOf(hazard.sightings, evidence.findings.followed))
        if (const std::optional<SensorWindow::Entry>& worst = m_view.sightings[i].worst) {
            const bool passes = m_view.raising.passes(worst->value);
            readingPasses = readingPasses || passes;
            if (passes || !isZone || holdsIndex(evidence.findings.followed, i))
                evidence.sightings.push_back(i);
        }
    evidence.cells = among(hazard.cells, m_view.passingCells, m_view.grid);
    evidence.cellsPass = !evidence.cells.empty();
    evidence.raises = (readingPasses && m_view.minAreaKm2 == 0) || m_view.anyRaises(evidence.cells);

    CellList held = isZone ? among(incident.passed, m_view.holdingCells, m_view.grid) : hazard.cells;
    if (isZone)
        unite(held, evidence.cells);
    if ((isZone || evidence.sightings.empty()) && (evidence.raises || incident.id != AlertId::None)) {
        evidence.causes = m_view.causesOf(held);
        std::erase_if(evidence.causes, [&](std::size_t i) { return holdsIndex(evidence.sightings, i); });
    }
    if (!evidence.cellsPass && !m_view.frame.preview)
        evidence.cells = std::move(held);
    return evidence;
}

void IncidentJudge::judgeAs(Incident& incident, const Hazard& hazard) {
    const Frame& frame = m_view.frame;
    const Evidence evidence = evidenceOf(incident, hazard);
    const bool isNew = incident.id == AlertId::None;
    if (isNew && !(evidence.raises && hasLasted(incident, evidence))) {
        if (!frame.preview && evidence.raises)
            remember(incident, hazard, evidence, true);
        else if (!frame.preview)
            incident.state = AlertState::Cleared;
        return;
    }
    if (isNew)
        incident.id = m_lastId = AlertId{std::int64_t(m_lastId) + 1};

    const Condition& earlier = m_state.holding;
    const bool endsByEdit = evidence.findings.endsByEdit ||
                            (earlier.isSet() && earlier != m_view.holding &&
                             std::any_of(incident.passed.begin(), incident.passed.end(), [&](std::uint32_t cell) {
                                 return earlier.passes(frame.field.cells()[cell]);
                             }));
    // A window that has waited for late readings closes after a later one has been previewed.
    if (!frame.preview && !evidence.isSeen() && frame.end < incident.previewedAt)
        return;
    remember(incident, hazard, evidence, isNew);
    if (evidence.isSeen())
        reportSeen(incident, evidence, isNew);
    else if (!frame.preview)
        reportUnseen(incident, endsByEdit);
}

/// A hold counts from the first reading that passed to the latest, or on a computed layer from frame to frame.
bool IncidentJudge::hasLasted(Incident& incident, const Evidence& evidence) const {
    const Frame& frame = m_view.frame;
    if (m_view.rule.hold == Duration{})
        return true;
    if (frame.preview && !m_view.isDirect)
        return false;
    const bool goesOn = incident.until != dawnOfTime && (!frame.preview || frame.start <= m_state.seenUntil);
    std::vector<TimeInterval> spans;
    for (const std::size_t i : evidence.sightings) {
        const Sighting& each = m_view.sightings[i];
        const std::size_t first = spans.size();
        spans.insert(spans.end(), each.passed.begin(), each.passed.end());
        if (spans.size() > first && goesOn && each.mayContinue &&
            (each.last.mobility == Mobility::Moving || holdsIndex(evidence.findings.unbroken, i)))
            spans[first].from = std::min(spans[first].from, incident.until);
    }
    if (spans.empty()) {
        Time latest = m_view.isDirect && !evidence.causes.empty() ? dawnOfTime : m_view.now;
        for (const std::size_t i : evidence.causes)
            latest = std::max(latest, m_view.sightings[i].last.time);
        spans.push_back({goesOn ? std::min(incident.until, latest) : latest, latest});
    }
    if (goesOn)
        spans.push_back({incident.since, incident.until});
    std::sort(spans.begin(), spans.end(), [](const TimeInterval& a, const TimeInterval& b) { return a.from < b.from; });

    TimeInterval last = spans[0];
    for (const TimeInterval& span : spans) {
        last = span.from > last.to ? span : TimeInterval{last.from, std::max(last.to, span.to)};
        if (last.to - last.from >= m_view.rule.hold) {
            incident.since = last.from;
            return true;
        }
    }
    if (!frame.preview) {
        incident.since = last.from;
        incident.until = last.to;
    }
    return false;
}

void IncidentJudge::remember(Incident& incident, const Hazard& hazard, const Evidence& evidence, bool isNew) {
    const Frame& frame = m_view.frame;
    // Of what a preview shows, only the reading that raises an alert is sure to belong to it.
    if (const Sighting* worst = frame.preview && isNew ? worstOf(evidence, m_view) : nullptr)
        m_review.attach(incident, {std::size_t(worst - m_view.sightings.data())}, false, false);
    m_review.attach(incident, evidence.sightings, false, frame.preview);
    m_review.attach(incident, evidence.causes, true, false);
    for (const std::size_t i : evidence.sightings)
        if (const Sighting& each = m_view.sightings[i]; !m_view.cellOf(each) && incident.id != AlertId::None)
            offMap.push_back(each.last.position);

    // Where readings answer for a hazard, a cell without data holds nothing up.
    const bool isMeasured = m_view.isDirect && !incident.exceedances.empty();
    if (frame.preview) {
        if (evidence.isSeen())
            incident.previewedAt = std::min(m_view.now, frame.end);
        for (const std::size_t i : evidence.sightings) // a reading may be stamped ahead of its preview
            incident.previewedAt = std::max(incident.previewedAt, m_view.sightings[i].last.time);
        if (isNew && evidence.sightings.empty())
            incident.passed = incident.footprint = evidence.cells;
        return;
    }
    std::erase_if(incident.passed, [&](std::uint32_t cell) {
        return std::isnan(frame.field.cells()[cell]) ? isMeasured : !m_view.holdingCells.at(cellOf(cell, m_view.grid));
    });
    if (isMeasured)
        incident.beyond.clear();
    if (isMeasured && !m_view.rule.hasZones())
        incident.passed.clear();
    else if (evidence.cellsPass)
        unite(incident.passed, evidence.cells);
    // An incident that has lost its cells keeps their place, so that the same hazard comes back to the same alert.
    const bool hasOwnReadings = std::any_of(incident.exceedances.begin(), incident.exceedances.end(),
                                            [](const Exceedance& each) { return !each.isIndirect; });
    if (!m_view.rule.hasZones() && (!hazard.cells.empty() || hasOwnReadings))
        incident.footprint = hazard.cells;
}

const Level* IncidentJudge::levelAt(float value) const {
    const float sign = m_view.sign;
    const std::optional<float> threshold = sign < 0 ? m_view.raising.below : m_view.raising.above;
    const Level* reached = nullptr;
    for (const Level& level : m_view.rule.levels)
        if ((level.value == threshold ||
             (sign * value > sign * level.value && (!threshold || sign * level.value > sign * *threshold))) &&
            (!reached || sign * level.value > sign * reached->value))
            reached = &level;
    return reached;
}

/// An incident falls from a level only on evidence, as it clears. Once it has climbed again, it must stay lower for a
/// while.
AlertChange IncidentJudge::changeLevel(Incident& incident, float peak) const {
    const Frame& frame = m_view.frame;
    const auto valueAt = [&](float value) {
        const Level* level = levelAt(value);
        return level ? std::optional{level->value} : std::nullopt;
    };
    const auto rankOf = [&](std::optional<float> level) { return level ? m_view.sign * *level : -HUGE_VALF; };
    if (rankOf(valueAt(peak)) > rankOf(incident.level)) {
        incident.level = valueAt(peak);
        incident.lowerSince.reset();
        incident.swings = incident.swings > 0 ? 2 : 0;
        return AlertChange::Worsened;
    }
    if (frame.preview || !incident.level)
        return AlertChange::None;

    bool isBlind = !incident.beyond.empty() || frame.end < incident.previewedAt ||
                   std::any_of(incident.passed.begin(), incident.passed.end(),
                               [&](std::uint32_t cell) { return std::isnan(frame.field.cells()[cell]); });
    for (const Exceedance& each : incident.exceedances)
        if (each.isIndirect)
            isBlind = isBlind || each.time <= m_view.fieldCalled(each.field)->inputs().start;
        else if (!each.endsAt && m_view.sign * each.value > m_view.sign * peak)
            peak = each.value;
    if (isBlind || rankOf(valueAt(peak)) >= rankOf(incident.level)) {
        incident.lowerSince.reset();
        return AlertChange::None;
    }
    const Duration wait = m_view.rule.settle.value_or(
        incident.swings == 2 ? (ExceedanceReview::settlingReports - 1) * frame.slide : Duration{});
    incident.lowerSince = incident.lowerSince.value_or(m_view.now);
    if (m_view.now - *incident.lowerSince < wait)
        return AlertChange::None;
    incident.level = valueAt(peak);
    incident.lowerSince.reset();
    incident.swings = std::max(incident.swings, 1);
    return AlertChange::Eased;
}

void IncidentJudge::reportSeen(Incident& incident, const Evidence& evidence, bool isNew) {
    const bool isPreview = m_view.frame.preview;
    if (isPreview && m_view.isDirect && evidence.sightings.empty() && evidence.causes.empty() && !isNew)
        return;
    Alert measured;
    measure(measured, evidence, m_view);
    Alert::Extent& extent = *measured.extent;
    // An open window has only some of its readings, and each fills more of the map than it will.
    if (isPreview && !isNew)
        extent.areaKm2 = incident.areaKm2;
    incident.areaKm2 = extent.areaKm2;
    incident.clearSince.reset();
    if (!isPreview && std::isnan(incident.toldAreaKm2))
        incident.toldAreaKm2 = extent.areaKm2;

    AlertChange change = changeLevel(incident, extent.peak);
    const bool passes = evidence.cellsPass || m_view.raising.passes(extent.peak);
    if (change == AlertChange::None && passes &&
        (hasDoubled(m_view.sign * extent.peak, m_view.sign * incident.toldPeak) ||
         (extent.areaKm2 > 0 && extent.areaKm2 >= 2 * incident.toldAreaKm2)))
        change = AlertChange::Worsened;
    const bool comesBack = std::exchange(incident.state, AlertState::Raised) != AlertState::Raised;

    AlertReport& report =
        reports.emplace_back(AlertReport{alertOf(incident), isNew || comesBack || change != AlertChange::None});
    report.alert.change = isNew || comesBack ? AlertChange::None : change;
    report.alert.since = isNew && m_view.rule.hold > Duration{} ? incident.since : measured.since;
    report.alert.extent = extent;
    report.alert.sensor = std::move(measured.sensor);
    report.alert.place = std::move(measured.place);
    report.alert.doubt = std::move(measured.doubt);
    if (!report.isNews)
        return;
    incident.toldPeak = extent.peak;
    // A preview without passing cells has measured no area, so the first whole frame's area is no doubling.
    incident.toldAreaKm2 = isPreview && extent.areaKm2 == 0 ? NAN : extent.areaKm2;
    if (m_options.withOutlines && (isNew || !isPreview))
        report.alert.outline = outlineOf(evidence, m_view);
}

void IncidentJudge::reportUnseen(Incident& incident, bool endsByEdit) {
    const AlertState before = incident.state;
    std::string reason = whatIsLacking(incident, m_view);
    bool settles = false;
    if (!reason.empty()) {
        incident.state = AlertState::NoData;
        incident.clearSince.reset();
    } else {
        incident.clearSince = incident.clearSince.value_or(m_view.now);
        settles = m_view.now < *incident.clearSince + m_view.rule.settle.value_or(Duration{}) ||
                  std::any_of(incident.exceedances.begin(), incident.exceedances.end(),
                              [&](const Exceedance& each) { return each.endsAt > m_view.now; });
        if (endsByEdit)
            reason = "its threshold was changed, and the values still pass the earlier one";
        if (endsByEdit || !settles)
            incident.state = AlertState::Cleared;
    }
    AlertReport& report = reports.emplace_back(AlertReport{alertOf(incident), incident.state != before});
    report.alert.reason = std::move(reason);
    report.alert.settling = settles && incident.state != AlertState::Cleared;
}

Alert IncidentJudge::alertOf(const Incident& incident) const {
    const Rule& rule = m_view.rule;
    const Frame& frame = m_view.frame;
    Alert alert{.id = incident.id,
                .rule = rule.name,
                .zone = incident.zone,
                .severity = rule.severity,
                .state = incident.state,
                .time = m_view.now,
                .raised = m_view.now,
                .unit = frame.unit,
                .quantity = quantityOf(frame),
                .condition = m_view.raising};
    const auto level = std::find_if(rule.levels.begin(), rule.levels.end(),
                                    [&](const Level& each) { return each.value == incident.level; });
    if (level == rule.levels.end())
        return alert;
    alert.severity = level->severity.value_or(rule.severity);
    // An alert that clears has fallen through all its levels.
    if (const Level* named = incident.state == AlertState::Cleared ? levelAt(-m_view.sign * HUGE_VALF) : &*level) {
        alert.level = named->name;
        (m_view.sign < 0 ? alert.condition.below : alert.condition.above) = named->value;
    }
    return alert;
}

} // namespace isofield
