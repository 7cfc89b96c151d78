#include "engine/live/intake.h"

#include <algorithm>
#include <set>
#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

constexpr Duration leastStale = 10s;

} // namespace

Intake::Intake(const std::vector<Source>& sources, LiveOptions options, Crs crs, const SensorNames& names,
               const Clock& clock, Listener listener)
    : m_sources{sources}, m_options{std::move(options)}, m_crs{std::move(crs)}, m_names{names}, m_clock{clock},
      m_listener{std::move(listener)}, m_events{clock.now()}, m_standings(sources.size()), m_lastOfUse{clock.utc()} {
    for (std::size_t source = 0; source < sources.size(); ++source)
        laneOf({source});
}

Intake::Lane& Intake::laneOf(LaneId id) {
    const auto [found, isNew] = m_lanes.try_emplace(id, Lane{{}, m_clock.now()});
    if (isNew) {
        m_events.open(id, m_clock.now());
        instruct(id, found->second);
    }
    return found->second;
}

/// A feed of today's readings has the intervals of its times. A replay has those that the wall clock sees.
Duration Intake::staleAfter(LaneId id, const Lane& lane) const {
    if (m_options.stale)
        return *m_options.stale;
    const auto* timed = m_cut ? std::get_if<TimeWindow>(&m_cut->first[0].shape) : nullptr;
    Duration interval = lane.guard.roll().interval().value_or(timed ? timed->slide : 0s);
    const auto front = lane.guard.front();
    if (!front || abs(m_clock.utc() - *front) > 6 * interval + 1min)
        interval = lane.guard.roll().wallInterval().value_or(0s);
    else
        interval = std::max(interval, lane.guard.roll().wallInterval().value_or(0s));
    return std::max(leastStale, 3 * std::min(std::max(interval, m_sources[id.source].period), longestDuration / 3));
}

void Intake::instruct(LaneId id, Lane& lane) {
    // A lane that has fallen silent keeps its allowance, although its times then drift from the wall clock's.
    if (lane.staleAfter == 0s || m_clock.now() - lane.lastSpoke < 2s)
        m_events.setStaleAfter(id, lane.staleAfter = staleAfter(id, lane));
    const auto* timed = m_cut ? std::get_if<TimeWindow>(&m_cut->first[0].shape) : &m_options.window;
    lane.guard.setRules({m_options.maxLead, timed ? *timed : TimeWindow{}, lane.staleAfter, m_clock.utc()});
}

void Intake::add(LaneId id, ReadingBatch batch) {
    Lane& lane = laneOf(id);
    m_standings[id.source].rows.filtered += dropSensors(batch, m_excluded);
    if (m_sources[id.source].trusted)
        return admit(id, lane, std::move(batch));

    if (m_lanes.size() > 1 && !lane.guard.front())
        lane.guard.setWitness(witnessFor(id));
    lane.guard.add(std::move(batch), m_clock.now());
    carryOut(id, lane);
}

std::optional<ClockGuard::Witness> Intake::witnessFor(LaneId id) const {
    std::optional<ClockGuard::Witness> best;
    for (const auto& [other, lane] : m_lanes)
        if (const std::size_t sensors = other == id ? 0 : lane.sensors;
            sensors > (best ? best->sensors : 0) && lane.guard.front())
            best = {*lane.guard.front(), sensors};
    return best;
}

void Intake::carryOut(LaneId id, Lane& lane) {
    ClockGuard::Verdict verdict = lane.guard.take();
    if (!verdict.retracted.empty())
        retract(id, verdict.retracted);
    if (lane.sensors == 0 || !verdict.retracted.empty())
        lane.sensors = lane.guard.sensors();
    if (!verdict.rejected.empty()) {
        m_standings[id.source].rows.rejected += verdict.rejected.size();
        m_listener.setAside(id.source, verdict.rejected,
                            lane.guard.front().value_or(witnessFor(id).value_or(ClockGuard::Witness{}).front));
    }
    // These sensors may outvote a lane that has had the clock to itself, and must do so before they count as late.
    if (!verdict.accepted.empty() && verdict.accepted.time.back() < m_reached - lane.guard.lead()) {
        lane.sensors = lane.guard.sensors();
        for (auto& [otherId, other] : m_lanes)
            if (otherId != id && other.sensors <= lane.sensors)
                review(otherId, other);
    }
    admit(id, lane, std::move(verdict.accepted));
}

void Intake::admit(LaneId id, Lane& lane, ReadingBatch readings) {
    if (readings.empty())
        return;
    m_listener.accepted(readings);
    const Clock::Instant now = m_clock.now();
    const std::size_t count = readings.size();
    const Time latest = *std::max_element(readings.time.begin(), readings.time.end());
    std::optional<Time>& newest = m_standings[id.source].newest;
    newest = std::max(latest, newest.value_or(latest));

    // A lane that returns is waited for, but one that sends nothing but late readings is as good as silent.
    const bool ofUse = !m_windower || latest > m_windower->horizon();
    if (ofUse || now - lane.lastSpoke >= lane.staleAfter)
        m_events.hear(id, now);
    if (ofUse)
        m_lastOfUse = m_clock.utc();
    lane.lastSpoke = now;

    Step step{id.source, std::move(readings), m_events.progressOf(id), m_events.reachedBesides(id, now)};
    m_events.advance(id, latest);
    if (m_history.size() + count > mostReadings) {
        m_standings[id.source].rows.dropped += count;
        step = {id.source, {}, m_events.reached(now)};
    }
    m_standings[id.source].rows.used += step.readings.size();
    take(std::move(step));
}

void Intake::take(Step step) {
    if (!m_windower) {
        m_history.add(step.readings);
        m_early.push_back(std::move(step));
        return;
    }
    cut(step);
    m_history.add(std::move(step.readings));
    m_history.release(m_windower->horizon());
}

/// Each reading meets the windows as those before it left them.
void Intake::cut(const Step& step) {
    const ReadingBatch& readings = step.readings;
    const Duration wait = std::max(m_options.lateness, Duration{1});
    std::size_t begin = 0, late = 0;
    Time own = step.own;
    closeUpTo(std::min(own, step.others));
    Time due = m_windower->nextClose() + wait;
    for (std::size_t i = 0; i < readings.size(); ++i) {
        own = std::max(own, readings.time[i]);
        if (std::min(own, step.others) >= due) {
            late += m_windower->add(readings, std::exchange(begin, i + 1), i + 1);
            closeUpTo(std::min(own, step.others));
            due = m_windower->nextClose() + wait;
        }
    }
    late += m_windower->add(readings, begin, readings.size());
    m_reached = std::max(m_reached, std::min(own, step.others));
    m_standings[step.source].rows.used -= late;
    m_standings[step.source].rows.late += late;
}

void Intake::closeUpTo(Time reached) {
    m_reached = std::max(m_reached, reached);
    m_windower->closeThrough(m_reached - std::max(m_options.lateness, Duration{1}),
                             [this](Window window) { emit(std::move(window)); });
}

void Intake::emit(Window window) {
    const Clock::Instant before = m_clock.now();
    m_listener.window(std::move(window));
    m_events.excuse(m_clock.now() - before);
}

void Intake::retract(LaneId id, const ReadingBatch& readings) {
    std::set<std::pair<std::uint64_t, Time>> marks;
    for (std::size_t i = 0; i < readings.size(); ++i)
        marks.emplace(sensorKeyOf(readings[i]), readings.time[i]);
    const auto isRetracted = [&](const Reading& reading) {
        return marks.contains({sensorKeyOf(reading), reading.time});
    };
    const Time first = *std::min_element(readings.time.begin(), readings.time.end());

    m_history.remove(isRetracted);
    for (Step& step : m_early) {
        step.readings.keepIf([&](std::size_t i) { return !isRetracted(step.readings[i]); });
        step.own = step.own >= first ? dawnOfTime : step.own;
        step.others = step.others >= first && step.others != Time::max() ? dawnOfTime : step.others;
    }
    Standing& standing = m_standings[id.source];
    const std::uint64_t used = std::min<std::uint64_t>(readings.size(), standing.rows.used);
    standing.rows.used -= used;
    standing.rows.late -= readings.size() - used;
    standing.newest.reset();
    m_events.rewind(id);
    if (m_reached >= first) {
        m_reached = dawnOfTime;
        m_history.forEach([&](const ReadingBatch& batch) {
            for (const Time time : batch.time)
                m_reached = time < first ? std::max(m_reached, time) : m_reached;
        });
    }
    m_listener.retracted(readings);
    rebuild();
}

void Intake::rebuild() {
    if (!m_cut)
        return;
    m_windower = makeLiveWindower(m_cut->first, m_crs, m_cut->second, m_names);
    const ReadingBatch readings = recent();
    m_windower->add(readings, 0, readings.size());
    m_windower->skipThrough(m_reached - std::max(m_options.lateness, Duration{1}));
}

void Intake::cutInto(const std::vector<Cut>& cuts, const Crs& plane) {
    const bool first = !m_cut;
    m_cut = {cuts, plane};
    if (first)
        m_history.remove([](const Reading&) { return true; });
    rebuild();
    for (auto& [id, lane] : m_lanes) {
        lane.staleAfter = 0s;
        instruct(id, lane);
    }
    for (Step& step : std::exchange(m_early, {}))
        take(std::move(step));
    if (m_finished)
        m_windower->finish([this](Window window) { emit(std::move(window)); });
}

void Intake::setExcluded(const std::vector<SensorId>& sensors) {
    if (std::exchange(m_excluded, sensors) != sensors && !m_finished)
        rebuild();
}

ReadingBatch Intake::recent() const {
    ReadingBatch all;
    all.reserve(m_history.size());
    m_history.forEach([&](const ReadingBatch& batch) { all.append(batch, 0, batch.size()); });
    dropSensors(all, m_excluded);
    return all;
}

void Intake::setPartition(LaneId id, bool assigned) {
    if (assigned)
        laneOf(id);
    closeLane(assigned ? LaneId{id.source} : id);
}

void Intake::closeLane(LaneId id) {
    const auto found = m_lanes.find(id);
    if (found == m_lanes.end())
        return;
    found->second.guard.setWitness(witnessFor(id));
    found->second.guard.finish();
    carryOut(id, found->second);
    m_events.close(id);
    m_lanes.erase(found);
}

std::vector<LaneId> Intake::lanesOf(std::size_t source) const {
    std::vector<LaneId> ids;
    for (auto lane = m_lanes.lower_bound({source}); lane != m_lanes.end() && lane->first.source == source; ++lane)
        ids.push_back(lane->first);
    return ids;
}

void Intake::endSource(std::size_t source) {
    for (const LaneId id : lanesOf(source))
        closeLane(id);
    m_standings[source].ended = true;
}

void Intake::review(LaneId id, Lane& lane) {
    lane.guard.setWitness(witnessFor(id));
    lane.guard.tick(m_clock.now());
    carryOut(id, lane);
}

/// A small lane that is well ahead of the largest must not have the preview to itself.
std::vector<Window> Intake::preview() {
    const Lane* largest = nullptr;
    for (const auto& [id, lane] : m_lanes)
        if (lane.guard.front() && !m_events.isStale(id, m_clock.now()) && (!largest || lane.sensors > largest->sensors))
            largest = &lane;
    Time limit = Time::max();
    for (const auto& [id, lane] : m_lanes)
        if (largest && m_events.progressOf(id) > *largest->guard.front() + largest->guard.lead())
            limit = *largest->guard.front();
    std::vector<Window> windows;
    if (m_windower)
        m_windower->preview(limit, [&](Window window) { windows.push_back(std::move(window)); });
    return windows;
}

void Intake::advanceTo(Time time) {
    const auto holdsAny = [](const auto& lane) { return lane.second.guard.held() > 0; };
    if (m_windower && !m_finished && std::none_of(m_lanes.begin(), m_lanes.end(), holdsAny))
        closeUpTo(time);
}

void Intake::tick() {
    if (m_finished)
        return;
    for (auto& [id, lane] : m_lanes)
        lane.sensors = lane.guard.sensors();
    for (auto& [id, lane] : m_lanes) {
        instruct(id, lane);
        review(id, lane);
    }
    if (m_windower)
        closeUpTo(m_events.reached(m_clock.now()));
}

void Intake::finish() {
    if (m_finished)
        return;
    // All lanes hand over what they hold before any of them stops holding the clock.
    for (auto& [id, lane] : m_lanes)
        lane.sensors = lane.guard.sensors();
    for (auto& [id, lane] : m_lanes) {
        lane.guard.setWitness(witnessFor(id));
        lane.guard.finish();
        carryOut(id, lane);
    }
    for (std::size_t source = 0; source < m_sources.size(); ++source)
        endSource(source);
    m_finished = true;
    if (m_windower)
        m_windower->finish([this](Window window) { emit(std::move(window)); });
}

bool Intake::wants(std::size_t source) {
    if (m_history.size() < comfortableReadings)
        return true;
    m_events.endPause();
    const Clock::Instant now = m_clock.now();
    const std::vector<LaneId> ids = lanesOf(source);
    const Time reached = m_events.reached(now);
    if (m_windower && (ids.empty() || std::any_of(ids.begin(), ids.end(),
                                                  [&](LaneId id) { return m_events.progressOf(id) <= reached; })))
        return true;
    for (const LaneId id : ids)
        m_events.hear(id, now);
    return false;
}

Intake::Standing Intake::standingOf(std::size_t source) const {
    Standing standing = m_standings[source];
    const std::vector<LaneId> ids = lanesOf(source);
    for (const LaneId id : ids)
        standing.held += m_lanes.at(id).guard.held();
    standing.stale = !standing.ended && std::all_of(ids.begin(), ids.end(),
                                                    [&](LaneId id) { return m_events.isStale(id, m_clock.now()); });
    return standing;
}

std::optional<Time> Intake::silentSince() const {
    const auto isHeard = [&](const auto& lane) { return !m_events.isStale(lane.first, m_clock.now()); };
    return m_finished || std::any_of(m_lanes.begin(), m_lanes.end(), isHeard) ? std::nullopt
                                                                              : std::optional{m_lastOfUse};
}

} // namespace isofield
