#include "engine/operators/window/clock_guard.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

constexpr Duration leastLead = 5min;
/// No slip of a time zone between neighbours, and no jitter, is this large.
constexpr Duration farLead = 12h;
constexpr std::size_t sensorsToStart = 5;
constexpr Duration waitToStart = 1s;
constexpr Duration waitForPresent = 3s;
constexpr std::size_t readingsToJump = 3;
constexpr std::size_t surelyEnoughSensors = 2000;
constexpr std::size_t leadersToEndTrial = 8;
constexpr std::size_t longestTrial = 10'000;
constexpr std::size_t mostHeld = 1'000'000;

} // namespace

void ClockGuard::HeldReadings::add(const SensorData& reading, Time frontNow, Clock::Instant now) {
    if (readings.empty()) {
        front = frontNow;
        since = now;
    }
    readings.addRow(reading);
    earliest = std::min(earliest, reading.time);
    Sensor& sensor =
        sensors.try_emplace(sensorKeyOf(reading), Sensor{reading.time, reading.time, frontNow}).first->second;
    sensor.first = std::min(sensor.first, reading.time);
    sensor.last = std::max(sensor.last, reading.time);
}

Time ClockGuard::HeldReadings::start() const {
    std::vector<Time> firsts;
    firsts.reserve(sensors.size());
    for (const auto& [key, sensor] : sensors)
        firsts.push_back(sensor.first);
    const auto middle = firsts.begin() + (std::ssize(firsts) - 1) / 2;
    std::nth_element(firsts.begin(), middle, firsts.end());
    return *middle;
}

std::size_t ClockGuard::sensors() const {
    return m_front ? m_cadence.countSince(*m_front - m_lead) : 0;
}

void ClockGuard::measure() {
    const Duration interval = m_cadence.interval().value_or(0s);
    m_lead = m_rules.maxLead.value_or(std::max({leastLead, 2 * interval, std::min(2 * m_rules.window.slide, farLead)}));
    m_allowance = m_lead + std::chrono::floor<Duration>(m_now - m_frontMoved);
    m_headway = std::min(m_lead / 2, std::max<Duration>(interval > 0s ? interval : m_rules.window.slide, 2s));
}

/// What a reading is held against: the front or, before there is one, the corroborating partition's.
Time ClockGuard::reference() const {
    return m_front ? *m_front : m_corroboration ? m_corroboration->front : dawnOfTime;
}

bool ClockGuard::isPresent(Time time) const {
    return time <= m_rules.present + leastLead && time >= m_rules.present - m_lead;
}

bool ClockGuard::isVetoed(Time time, std::size_t sensors) const {
    return m_corroboration && m_corroboration->sensors >= sensors && m_corroboration->sensors > 0 && !isPresent(time) &&
           time - m_corroboration->front > std::max(farLead, m_lead);
}

void ClockGuard::add(ReadingBatch batch, Clock::Instant now) {
    tick(now);
    std::size_t plain = 0;
    if (m_front && !m_trial && held() == 0) {
        Time front = *m_front;
        for (; plain < batch.size() && batch.time[plain] <= front + m_allowance; ++plain) {
            const std::uint64_t sensor = sensorKeyOf(batch[plain]);
            front = std::max(front, batch.time[plain]);
            m_cadence.add(sensor, batch.time[plain], now);
            if (!m_convicted.empty())
                m_convicted.erase(sensor);
        }
        if (std::exchange(*m_front, front) != front)
            m_frontMoved = now;
    }
    if (plain == batch.size() && m_verdict.accepted.empty()) {
        m_verdict.accepted = std::move(batch);
        return;
    }
    m_verdict.accepted.append(batch, 0, plain);
    for (std::size_t i = plain; i < batch.size(); ++i)
        offer(batch.row(i));
}

void ClockGuard::offer(const SensorData& reading) {
    if (!m_front || reading.time > *m_front + m_allowance)
        return holdAhead(reading);
    if (m_trial && !isPresent(*m_front) && reading.time < m_trial->start - std::max(m_lead, m_rules.window.size) &&
        !m_trial->leaders.contains(sensorKeyOf(reading)))
        return holdBehind(reading);
    if (m_ahead.earliest <= reading.time)
        releaseUpTo(reading.time);
    accept(reading);
    if (!m_ahead.readings.empty() && *m_front - m_ahead.front > m_headway)
        convict(m_headway);
}

void ClockGuard::accept(const SensorData& reading) {
    const std::uint64_t sensor = sensorKeyOf(reading);
    m_verdict.accepted.addRow(reading);
    m_cadence.add(sensor, reading.time, m_now);
    m_convicted.erase(sensor);
    m_electorate.reset();
    if (reading.time > *m_front) {
        m_front = reading.time;
        m_frontMoved = m_now;
        m_allowance = m_lead;
    }
    if (!m_trial || reading.time < m_trial->start - m_lead)
        return;
    m_trial->leaders.insert(sensor);
    m_trial->accepted.addRow(reading);
    if (m_trial->leaders.size() == leadersToEndTrial || m_trial->accepted.size() == longestTrial) {
        m_trial.reset();
        releaseBehind();
    }
}

void ClockGuard::reject(const SensorData& reading) {
    m_verdict.rejected.addRow(reading);
    m_verdict.rejectedAfter.push_back(m_verdict.accepted.size());
}

void ClockGuard::holdAhead(const SensorData& reading) {
    if (m_convicted.contains(sensorKeyOf(reading)) && reading.time > reference() + m_allowance)
        return reject(reading);
    if (m_ahead.readings.empty())
        m_electorate.reset();
    const std::size_t before = m_ahead.sensors.size();
    m_ahead.add(reading, reference(), m_now);

    const std::size_t readings = m_ahead.readings.size(), sensors = m_ahead.sensors.size();
    if (readings == mostHeld)
        return decideAtEnd();
    if ((sensors > before || readings == readingsToJump) && (m_front ? isMajority() : sensors >= sensorsToStart) &&
        !isVetoed(m_ahead.start(), sensors))
        jump(m_ahead.start(), !m_front || m_trial);
}

/// Whether the held sensors are more than half of all, when that many are at the front.
bool ClockGuard::outvotes(std::size_t sensors) {
    // A newcomer adds to the number of all, so one cannot outvote the one that was there.
    const bool newcomer = m_ahead.sensors.size() == 1 && !m_cadence.knows(m_ahead.sensors.begin()->first);
    return 2 * m_ahead.sensors.size() > sensors + newcomer;
}

/// One sensor alone must report the new time three times, unless the wall clock bears it out.
bool ClockGuard::isMajority() {
    if (!m_electorate)
        m_electorate = sensors();
    const std::size_t voters = m_ahead.sensors.size();
    return voters >= surelyEnoughSensors ||
           (outvotes(*m_electorate) &&
            (voters > 1 || m_ahead.readings.size() >= readingsToJump || isPresent(m_ahead.earliest)));
}

void ClockGuard::jump(Time to, bool onTrial) {
    releaseBehind();
    const HeldReadings pending = std::exchange(m_ahead, {});
    const ReadingBatch& readings = pending.readings;
    m_front = std::max(to, m_front.value_or(to));
    m_frontMoved = m_now;
    measure();
    if (onTrial && !m_trial)
        m_trial = Trial{to};
    // Readings that are still ahead meet a front that all the others have borne out.
    const Time reach = to + m_lead;
    std::size_t lastAccepted = 0, ahead = readings.size();
    for (std::size_t i = 0; i < readings.size(); ++i)
        if (readings.time[i] <= reach) {
            accept(readings.row(i));
            lastAccepted = i;
            --ahead;
        }
    measure();
    for (std::size_t i = 0; i < readings.size(); ++i) {
        const SensorData reading = readings.row(i);
        if (reading.time <= reach)
            continue;
        // The other sensors have reported since, and did not follow this one.
        if (i < lastAccepted && (pending.sensors.at(sensorKeyOf(reading)).first > reach || ahead < readingsToJump))
            m_ahead.add(reading, to - Duration{1}, m_now);
        else
            offer(reading);
    }
}

/// Accepts the held readings that the feed has caught up with. They go first, so that none is late.
void ClockGuard::releaseUpTo(Time time) {
    const HeldReadings pending = std::exchange(m_ahead, {});
    for (std::size_t i = 0; i < pending.readings.size(); ++i)
        if (const SensorData reading = pending.readings.row(i); reading.time <= time)
            accept(reading);
        else
            m_ahead.add(reading, pending.sensors.at(sensorKeyOf(reading)).front, pending.since);
}

/// Rejects the sensors that were held while the others went on by more than `headway`.
void ClockGuard::convict(Duration headway) {
    HeldReadings pending = std::exchange(m_ahead, {});
    if (m_convicted.size() > mostHeld)
        m_convicted.clear();
    std::vector<SensorData> caughtUp;
    for (std::size_t i = 0; i < pending.readings.size(); ++i) {
        const SensorData reading = pending.readings.row(i);
        const HeldReadings::Sensor& sensor = pending.sensors.at(sensorKeyOf(reading));
        if (m_front && reading.time <= *m_front + m_headway) {
            caughtUp.push_back(reading);
        } else if (reference() - sensor.front > headway) {
            m_convicted.insert(sensorKeyOf(reading));
            reject(reading);
        } else {
            m_ahead.add(reading, sensor.front, pending.since);
        }
    }
    for (const SensorData& reading : caughtUp)
        accept(reading);
}

void ClockGuard::holdBehind(const SensorData& reading) {
    m_behind.add(reading, *m_front, m_now);
    const std::size_t sensors = m_behind.sensors.size(), leaders = m_trial->leaders.size();
    // One against one, the earlier is the safer to follow: it makes nothing late.
    const bool outnumbered =
        m_trial->start - reading.time > farLead
            ? sensors > leaders || (sensors == leaders && m_behind.readings.size() >= readingsToJump)
            : sensors >= sensorsToStart && sensors > 2 * leaders;
    if (outnumbered) {
        const HeldReadings behind = std::exchange(m_behind, {});
        retract();
        const ReadingBatch suspects = std::exchange(m_ahead, {}).readings;
        m_ahead = behind;
        jump(behind.start(), true);
        for (std::size_t i = 0; i < suspects.size(); ++i)
            m_ahead.add(suspects.row(i), behind.start(), m_now);
        m_electorate.reset();
    } else if (m_behind.readings.size() == longestTrial) {
        releaseBehind();
    }
}

void ClockGuard::releaseBehind() {
    const ReadingBatch readings = std::exchange(m_behind, {}).readings;
    m_verdict.accepted.append(readings, 0, readings.size());
}

/// Puts the trial's readings back on hold, and forgets the front.
void ClockGuard::retract() {
    const Trial trial = *std::exchange(m_trial, {});
    // Readings that have not been taken yet need no retracting.
    ReadingBatch& untaken = m_verdict.accepted;
    const std::size_t before = untaken.size();
    untaken.keepIf([&](std::size_t i) {
        return untaken.time[i] < trial.start - m_lead || !trial.leaders.contains(sensorKeyOf(untaken[i]));
    });
    m_verdict.retracted.append(trial.accepted, 0,
                               trial.accepted.size() - std::min(before - untaken.size(), trial.accepted.size()));

    releaseBehind();
    m_front.reset();
    m_cadence = {};
    const ReadingBatch later = std::exchange(m_ahead, {}).readings;
    for (const ReadingBatch* readings : {&trial.accepted, &later})
        for (std::size_t i = 0; i < readings->size(); ++i)
            m_ahead.add(readings->row(i), reference(), m_now);
}

void ClockGuard::tick(Clock::Instant now) {
    m_now = now;
    measure();
    if (m_trial && !isPresent(*m_front) && isVetoed(m_trial->start, m_trial->leaders.size()))
        retract();
    if (!m_behind.readings.empty() && now - m_behind.since >= m_rules.patience)
        releaseBehind();
    if (m_ahead.readings.empty())
        return;

    const Time start = m_ahead.start();
    const bool waited = now - m_ahead.since >= m_rules.patience;
    if (isVetoed(start, m_ahead.sensors.size())) {
        if (waited && !m_front)
            convict(m_headway);
    } else if (!m_front) {
        if (now - m_ahead.since >= waitToStart)
            jump(start, true);
    } else if (*m_front == m_ahead.front || now - m_frontMoved >= m_rules.patience) {
        const auto goesOn = [&](const auto& held) { return held.second.last - start > m_lead; };
        const Duration lead = start - *m_front;
        const bool credible = lead < 1h || m_ahead.sensors.size() > 1 ||
                              (lead < farLead && m_ahead.readings.size() > 1) ||
                              std::any_of(m_ahead.sensors.begin(), m_ahead.sensors.end(), goesOn);
        const bool current = isPresent(start) && now - m_ahead.since >= std::min(m_rules.patience, waitForPresent);
        if (start <= *m_front + m_allowance || isMajority())
            jump(start, m_trial.has_value());
        else if (((waited && credible) || current) && *m_front == m_ahead.front)
            jump(start, true);
    }
}

/// With no more to learn, a jump stands unless the others went on, or it is far and rests on little.
void ClockGuard::decideAtEnd() {
    if (m_front)
        convict(0s);
    if (m_ahead.readings.empty())
        return;
    const Time start = m_ahead.start();
    const std::size_t voters = m_ahead.sensors.size(), all = sensors();
    const bool stands = !m_front || start - *m_front < farLead || voters > 1 || outvotes(all) || isPresent(start) ||
                        (2 * voters >= all && m_ahead.readings.size() >= readingsToJump) ||
                        m_ahead.readings.size() > 10 * std::max<std::size_t>(all, 10);
    if (stands && !isVetoed(start, voters))
        return jump(start, false);
    const ReadingBatch readings = std::exchange(m_ahead, {}).readings;
    for (std::size_t i = 0; i < readings.size(); ++i)
        reject(readings.row(i));
}

void ClockGuard::finish() {
    tick(m_now);
    while (!m_ahead.readings.empty())
        decideAtEnd();
    releaseBehind();
}

} // namespace isofield
