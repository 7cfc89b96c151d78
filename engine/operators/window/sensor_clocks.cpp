#include "engine/operators/window/sensor_clocks.h"

#include <algorithm>

namespace isofield {
namespace {

using namespace std::chrono_literals;

/// Clocks that differ by no more than this agree.
constexpr Duration clockSlack = 2s;
/// A reading may be this far ahead of the wall clock and still be of the present.
constexpr Duration presentSlack = 5min;
constexpr int reportsToBeWrong = 3;
constexpr std::size_t mostStreaks = 100'000;

} // namespace

SensorClocks::Outcome SensorClocks::pass(ReadingBatch& readings, std::span<const std::size_t> farAhead,
                                         Clock::Instant now) {
    m_now = now;
    Outcome outcome;
    outcome.progress.resize(readings.size());
    for (std::size_t i = 0; i < readings.size(); ++i) {
        const bool isFarAhead = !farAhead.empty() && farAhead[0] == i;
        farAhead = farAhead.subspan(isFarAhead);
        if (const Time time = readings.time[i];
            !isFarAhead && m_streaks.empty() && time <= m_limit && time >= m_time - m_rules.lateness) {
            vote(sensorKeyOf(readings[i]), time);
        } else if (judge(readings[i], isFarAhead, outcome)) {
            outcome.restamped.addRow(readings.row(i));
            readings.time[i] = m_time;
        }
        outcome.progress[i] = m_progress;
    }
    return outcome;
}

bool SensorClocks::judge(const Reading& reading, bool isFarAhead, Outcome& outcome) {
    const std::uint64_t sensor = sensorKeyOf(reading);
    if (isFarAhead && m_newest == dawnOfTime)
        advanceTo(m_rules.feedTime);
    if (m_time == dawnOfTime && isFarAhead) // nothing tells a better time
        return false;

    const Duration offset = reading.time - m_time, jitter = std::max(m_interval, clockSlack);
    const auto known = m_streaks.find(sensor);
    const bool goesOn = known != m_streaks.end() && abs(offset - known->second.offset) <= jitter;
    if (goesOn && known->second.isWrong) {
        known->second.last = m_time;
        return true;
    }
    if (!isFarAhead) {
        const bool isSampled = vote(sensor, reading.time);
        if (isSampled && m_rules.fitsLateness && -offset > m_rules.lateness && -offset <= m_rules.lead)
            noteStraggler(sensor, -offset);
        // A reading that comes after a lull may be ahead by as much, unless the wall clock speaks against it.
        const Time credible = std::min(m_limit + std::chrono::floor<Duration>(m_now - m_moved),
                                       m_hasPassedPresent ? Time::max() : m_rules.present + presentSlack);
        if (reading.time <= std::max(m_limit, credible) &&
            -offset <= std::max(3 * jitter / 2, m_rules.lateness + m_wait)) {
            m_streaks.erase(sensor);
            return false;
        }
    }

    const bool wasWrong = known != m_streaks.end() && known->second.isWrong;
    if (m_streaks.size() >= mostStreaks && known == m_streaks.end())
        return isFarAhead;
    Streak& streak = m_streaks[sensor];
    if (!goesOn)
        streak = {offset, m_time, m_time};
    streak.reports += m_time > streak.last;
    streak.last = m_time;
    // A sensor that is catching up with a backlog changes its offset about as fast as the feed goes on.
    streak.isWrong = isFarAhead || (streak.reports >= reportsToBeWrong && m_voters > 1 &&
                                    3 * abs(offset - streak.offset) <= m_time - streak.first);
    if (streak.isWrong && !wasWrong)
        outcome.found.push_back({reading, offset});
    return streak.isWrong;
}

bool SensorClocks::vote(std::uint64_t sensor, Time time) {
    const bool isSampled = m_sample.add(sensor, time, m_now);
    m_newVotes += isSampled;
    m_newest = std::max(m_newest, time);
    if (time > m_limit && m_newVotes > m_voters / 32)
        countVotes();
    if (time > m_time && time <= m_limit)
        advanceTo(time);
    return isSampled;
}

bool SensorClocks::countVotes() {
    std::vector<Time> times = m_sample.latestSince(m_newest - 2 * m_rules.lead, m_now - m_rules.patience);
    m_newVotes = 0;
    if (times.empty())
        return false;
    m_voters = times.size();
    m_interval = m_sample.interval().value_or(m_rules.slide);
    const auto middle = times.begin() + (std::ssize(times) - 1) / 2,
               quarter = times.begin() + (std::ssize(times) - 1) / 4;
    std::nth_element(times.begin(), middle, times.end());
    std::nth_element(times.begin(), quarter, middle);
    // The spread of the latest times stands for the interval where sensors differ in theirs, or report only once.
    const Duration spread = *middle - *quarter;
    Time limit = *middle + std::max(clockSlack, spread > m_interval ? 4 * spread : 3 * m_interval / 2);
    m_hasPassedPresent = m_hasPassedPresent || *middle > m_rules.present + presentSlack;
    if (!m_hasPassedPresent)
        limit = std::min(limit, m_rules.present + presentSlack);
    m_limit = std::max(limit, m_time);
    advanceTo(*middle);
    return true;
}

void SensorClocks::advanceTo(Time time) {
    if (time <= m_time)
        return;
    m_time = time;
    m_moved = m_now;
    if (m_time > m_delaysEnd) {
        m_wait = neededWait();
        m_delays.clear();
        m_delaysEnd = m_wait > 0s ? m_time + 10 * (m_wait + m_interval) : Time::max();
    }
    m_progress = std::max(m_progress, m_time - m_wait);
}

void SensorClocks::noteStraggler(std::uint64_t sensor, Duration delay) {
    Duration& worst = m_delays[sensor];
    const bool isNews = delay > worst && delay > m_rules.lateness + m_wait;
    worst = std::max(worst, delay);
    if (const Duration needed = isNews ? neededWait() : 0s; needed > m_wait || m_delaysEnd == Time::max()) {
        m_wait = std::max(m_wait, needed);
        m_delaysEnd = m_time + 10 * (std::max(m_wait, m_rules.lateness) + m_interval);
    }
}

/// The wait covers the delay that two sensors and one in twenty have shown, so that no single one holds up the rest.
Duration SensorClocks::neededWait() const {
    const std::size_t enough = std::max(std::min<std::size_t>(m_voters, 2), std::max<std::size_t>(m_voters / 20, 1));
    if (m_delays.size() < enough)
        return 0s;
    std::vector<Duration> delays;
    delays.reserve(m_delays.size());
    for (const auto& [sensor, delay] : m_delays)
        delays.push_back(delay);
    const auto least = delays.end() - std::ptrdiff_t(enough);
    std::nth_element(delays.begin(), least, delays.end());
    return std::chrono::ceil<std::chrono::seconds>(5 * *least / 4) - m_rules.lateness;
}

void SensorClocks::tick(Clock::Instant now) {
    m_now = now;
    // Once all are silent, the newest reading stands, unless the feed has been seen to go on behind some sensor.
    const auto hasLed = [](const auto& each) {
        return each.second.offset > 0s && (each.second.reports > 1 || each.second.isWrong);
    };
    if (m_newest > m_time && !countVotes() && std::none_of(m_streaks.begin(), m_streaks.end(), hasLed))
        advanceTo(m_limit = m_newest);
    std::erase_if(m_streaks, [&](const auto& each) { return m_time - each.second.last > 3 * m_rules.lead; });
}

void SensorClocks::addOffsetsTo(ClockOffsets& offsets) const {
    for (const auto& [sensor, streak] : m_streaks)
        if (streak.isWrong)
            offsets.sensors[sensor] = streak.offset;
}

} // namespace isofield
