// The part of AlertDesk that raises an alert where the rules cannot see.

#include "engine/base/text.h"
#include "engine/pipeline/alerting/alert_manager.h"

namespace isofield {
namespace {

using namespace std::chrono_literals;

std::string describeStray(const Frame& frame, const Reading& reading, Point lonLat) {
    const std::string name = frame.provenance->names ? frame.provenance->names->nameOf(reading.id) : "";
    return (name.empty() ? "a sensor" : inQuotes(name)) + " reads " + formatNumber(reading.value) +
           (frame.unit.empty() ? "" : " " + frame.unit) + " at lon " + formatNumber(roundToDecimals(lonLat.x, 4)) +
           ", lat " + formatNumber(roundToDecimals(lonLat.y, 4)) +
           ", outside the fitted map; to watch there, refit it or give --extent";
}

} // namespace

/// The alert of this blind spot that is up, if any.
const Alert* AlertManager::blindSpot(const std::string& rule, const std::string& zone) const {
    const auto found = std::find_if(m_alerts.begin(), m_alerts.end(), [&](const auto& each) {
        const Alert& alert = each.second;
        return !alert.extent && alert.state != AlertState::Cleared && alert.rule == rule && alert.zone == zone;
    });
    return found == m_alerts.end() ? nullptr : &found->second;
}

void AlertManager::raiseBlindSpot(Alert alert) {
    alert.id = m_lastAlert = AlertId{std::int64_t(m_lastAlert) + 1};
    alert.raised = alert.time;
    record(std::move(alert), "raised");
}

void AlertManager::observe(const std::vector<Source>& sources) {
    const std::lock_guard lock{m_mutex};
    const Time now = std::chrono::floor<std::chrono::seconds>(m_clock->utc());
    m_sources.clear();
    for (const Source& source : sources) {
        m_sources.push_back(source.name);
        const Alert* up = blindSpot(staleRule, source.name);
        if (source.stale && !up)
            raiseBlindSpot({.rule = staleRule, .zone = source.name, .time = now});
        else if (!source.stale && source.hasSpoken && up)
            record({.id = up->id, .rule = staleRule, .zone = source.name, .state = AlertState::Cleared, .time = now},
                   "cleared");
    }
    watchTheClock(now);
    if (!m_unsaved.empty())
        save();
    applyQueuedCommands();
}

/// A backlog that is read again soon catches up.
void AlertManager::watchTheClock(Time now) {
    const Alert* up = blindSpot(behindRule);
    if (m_isBehind == true && !up && m_clock->now() - m_behindSince >= 30s)
        raiseBlindSpot({.rule = behindRule,
                        .time = now,
                        .reason = "its times are earlier than the rules have seen, so nothing is raised; if its clock "
                                  "was set back, close this alert"});
    else if (m_isBehind == false && up)
        record({.id = up->id, .rule = behindRule, .state = AlertState::Cleared, .time = now}, "cleared");
}

void AlertManager::setFittedMap(std::optional<Grid> map) {
    const std::lock_guard lock{m_mutex};
    m_fittedMap = std::move(map);
}

/// A rule with zones, or on a cropped layer, has said where it cares. A sensor that falls silent clears nothing.
void AlertManager::lookBeyond(const Frame& frame, const Rule& rule) {
    const Grid& grid = frame.field.grid();
    if (!rule.zones.empty() || !rule.drawn.empty() || (frame.outside.empty() && !m_stray))
        return;
    const Alert* up = blindSpot(beyondRule);
    if (up && m_stray) {
        const auto place = Projection{Crs{}, grid.crs}(*m_stray);
        if (frame.preview || !place || !grid.extent().contains(*place))
            return;
        record({.id = up->id,
                .rule = beyondRule,
                .severity = up->severity,
                .state = AlertState::Cleared,
                .time = frame.end,
                .reason = "the map now reaches there"},
               "cleared");
        up = nullptr;
    }
    m_stray.reset();
    const Condition& condition = rule.condition.isSet() ? rule.condition : frame.condition;
    if (up || grid != m_fittedMap || !condition.isSet())
        return;
    const Reading* worst = nullptr;
    for (const Reading& reading : frame.outside)
        if (condition.passes(reading.value) &&
            (!worst || (condition.seeksLows() ? reading.value < worst->value : reading.value > worst->value)))
            worst = &reading;
    m_stray = worst ? Projection{grid.crs, Crs{}}(worst->position) : std::nullopt;
    if (worst && m_stray)
        raiseBlindSpot({.rule = beyondRule,
                        .severity = rule.severity,
                        .time = worst->time,
                        .reason = describeStray(frame, *worst, *m_stray)});
}

} // namespace isofield
