// The part of Intake that fills and closes the windows.

#include "engine/sources/live/intake.h"

#include <algorithm>
#include <set>
#include <utility>

namespace isofield {

void Intake::take(Step step) {
    if (!m_windower) {
        m_history.add(step.readings);
        m_early.push_back(std::move(step));
        return;
    }
    addToWindows(step);
    m_history.add(std::move(step.readings));
    m_history.release(m_windower->horizon());
}

/// Closes windows between the readings of a step, so that lateness does not depend on the size of batches.
void Intake::addToWindows(const Step& step) {
    const ReadingBatch& readings = step.readings;
    const Duration wait = watermarkLag();
    std::size_t begin = 0, late = 0;
    Time own = step.own;
    const auto addUpTo = [&](std::size_t end) {
        const std::size_t tooOld = m_windower->addUnsorted(readings, std::exchange(begin, end), end);
        late += m_resumedAt ? 0 : tooOld; // the earlier run has mapped them
    };
    closeUpTo(std::min(own, step.others));
    Time due = m_windower->nextClose() + wait;
    for (std::size_t i = 0; i < readings.size(); ++i) {
        own = std::max(own, step.progress[i]);
        if (std::min(own, step.others) >= due) {
            addUpTo(i + 1);
            closeUpTo(std::min(own, step.others));
            due = m_windower->nextClose() + wait;
        }
    }
    addUpTo(readings.size());
    m_reached = std::max(m_reached, std::min(own, step.others));
    m_standings[step.source].rows.used -= late;
    m_standings[step.source].rows.late += late;
}

Time Intake::unlessHeld(Time time) const {
    return m_clock.now() < m_heldUntil && m_history.size() < comfortableReadings ? std::min(time, m_reached) : time;
}

void Intake::closeUpTo(Time reached) {
    m_reached = std::max(m_reached, reached);
    emitThrough(m_reached - watermarkLag());
}

void Intake::emitThrough(Time watermark) {
    while (std::optional<Window> window = m_windower->next(watermark)) {
        const Clock::Instant before = m_clock.now();
        m_resumedAt.reset();
        addClocksTo(*window);
        window->cutShort = watermark == endOfStream && window->end >= m_lastTime;
        m_listener.window(std::move(*window));
        m_events.excuse(m_clock.now() - before);
    }
}

void Intake::addClocksTo(Window& window) const {
    ClockOffsets offsets;
    for (const auto& [id, partition] : m_partitions)
        partition.clocks.addOffsetsTo(offsets);
    for (const TimeZoneSlip& slip : m_slips)
        offsets.feed = offsets.feed ? offsets.feed : slip.offset();
    if (!offsets.sensors.empty() || offsets.feed)
        window.clocks = std::make_shared<const ClockOffsets>(std::move(offsets));
}

void Intake::retract(PartitionId id, const ReadingBatch& readings) {
    std::set<std::pair<std::uint64_t, Time>> marks;
    for (std::size_t i = 0; i < readings.size(); ++i)
        marks.emplace(sensorKeyOf(readings[i]), readings.time[i]);
    const auto isRetracted = [&](const Reading& reading) {
        return marks.contains({sensorKeyOf(reading), reading.time});
    };
    const Time first = *std::min_element(readings.time.begin(), readings.time.end());

    m_history.remove(isRetracted);
    for (Step& step : m_early) {
        std::vector<Time> progress;
        step.readings.keepIf([&](std::size_t i) {
            if (!isRetracted(step.readings[i]))
                progress.push_back(step.progress[i] >= first ? dawnOfTime : step.progress[i]);
            return !isRetracted(step.readings[i]);
        });
        step.progress = std::move(progress);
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
    m_resumedAt.reset();
    m_listener.retracted(readings);
    if (m_windower)
        makeWindowers(/*keepsExisting=*/false);
}

void Intake::makeWindowers(bool keepsExisting, std::optional<Time> after) {
    const Projection toPlane = Projection::ofReadings(m_crs, m_plane);
    std::optional<ReadingBatch> history;
    std::vector<MultiWindower::Part> parts;
    for (const WindowSpec& spec : m_specs) {
        if (auto existing = keepsExisting ? m_windower->extract(spec) : std::nullopt) {
            parts.emplace_back(std::move(*existing)).windower->repeatPreview();
            continue;
        }
        const auto* timed = std::get_if<TimeWindow>(&spec.shape);
        MultiWindower::Part part{spec, timed ? makeWindower(*timed, toPlane)
                                             : makeWindower(std::get<CountWindow>(spec.shape), toPlane, m_names)};
        if (spec.filter)
            part.filter.emplace(*spec.filter, m_names, m_crs);
        if (!history)
            history = recent();
        part.addUnsorted(*history, 0, history->size());
        part.windower->skipThrough(std::min(m_reached - watermarkLag(), after.value_or(endOfStream)));
        if (timed && m_resumedAt)
            part.windower->skipThrough(*m_resumedAt - Duration{1});
        parts.push_back(std::move(part));
    }
    m_windower.emplace(std::move(parts));
}

void Intake::setWindows(const std::vector<WindowSpec>& specs, const Crs& plane, bool repeatsLast,
                        std::optional<Time> after) {
    const bool keepsExisting = m_windower && plane == m_plane && !(m_finished && repeatsLast);
    if (!m_windower) // the early steps bring these readings again
        m_history.remove([](const Reading&) { return true; });
    m_specs = specs;
    m_plane = plane;
    makeWindowers(keepsExisting, after);
    if (std::find(specs.begin(), specs.end(), m_mainSpec) == specs.end()) {
        m_mainSpec = specs[0];
        for (auto& [id, partition] : m_partitions) {
            partition.staleAfter = 0s;
            configure(id, partition);
        }
    }
    for (Step& step : std::exchange(m_early, {}))
        take(std::move(step));
    if (m_finished)
        emitThrough(endOfStream);
}

void Intake::resume(Time lastEnd) {
    if (lastEnd <= m_reached || std::any_of(m_sources.begin(), m_sources.end(), std::mem_fn(&Source::trusted)))
        return;
    m_resumedAt = std::max(lastEnd, m_resumedAt.value_or(lastEnd));
    if (m_windower)
        makeWindowers(/*keepsExisting=*/false);
}

void Intake::setExcluded(const std::vector<SensorId>& sensors) {
    if (std::exchange(m_excluded, sensors) != sensors && m_windower && !m_finished)
        makeWindowers(/*keepsExisting=*/false);
}

ReadingBatch Intake::recent() const {
    ReadingBatch all;
    all.reserve(m_history.size());
    m_history.forEach([&](const ReadingBatch& batch) { all.append(batch, 0, batch.size()); });
    dropSensors(all, m_excluded);
    return all;
}

/// A small partition that is well ahead of the largest must not have the preview to itself.
std::vector<Window> Intake::preview() {
    const Partition* largest = nullptr;
    for (const auto& [id, partition] : m_partitions)
        if (partition.guard.front() && !m_events.isStale(id, m_clock.now()) &&
            (!largest || partition.sensors > largest->sensors))
            largest = &partition;
    Time limit = largest ? dawnOfTime : Time::max();
    for (const auto& [id, partition] : m_partitions)
        if (const Time time = std::max(partition.clocks.time(), m_events.progressOf(id));
            largest && time <= largest->clocks.time() + largest->guard.lead())
            limit = std::max(limit, time);
    std::vector<Window> windows = m_windower ? m_windower->preview(limit) : std::vector<Window>{};
    for (Window& window : windows)
        addClocksTo(window);
    return windows;
}

void Intake::advanceTo(Time time) {
    const auto holdsAny = [](const auto& partition) { return partition.second.guard.held() > 0; };
    if (m_windower && !m_finished && std::none_of(m_partitions.begin(), m_partitions.end(), holdsAny) &&
        std::none_of(m_sources.begin(), m_sources.end(), std::mem_fn(&Source::replays)))
        closeUpTo(unlessHeld(time));
}

} // namespace isofield
