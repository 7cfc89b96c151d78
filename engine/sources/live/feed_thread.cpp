// The part of RunningFeed that runs on its own thread.

#include "engine/base/text.h"
#include "engine/model/alert_text.h"
#include "engine/sources/live/running_feed.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

constexpr auto betweenHealthChecks = 100ms;
constexpr auto betweenPreviews = 1s;

/// Lets go of a mutex that this thread holds, for a wait.
class Unlocked {
public:
    explicit Unlocked(std::mutex& mutex) : m_mutex{mutex} { m_mutex.unlock(); }
    ~Unlocked() { m_mutex.lock(); }
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;

private:
    std::mutex& m_mutex;
};

} // namespace

Intake::Listener RunningFeed::intakeListener() {
    const auto accepted = [this](const ReadingBatch& readings) {
        if (m_recorder)
            m_recorder->add(readings);
        m_survey->add(readings);
        if (!m_draft.firstReading)
            m_draft.firstReading = m_clock->now();
    };
    const auto wrongClock = [this](std::size_t source, const SensorClocks::WrongTime& wrong) {
        constexpr std::size_t mostNamedAtOnce = 20;
        const std::string name = m_names.nameOf(wrong.reading.id);
        m_sources[source]->log().explain(
            m_clocksNamed++ < mostNamedAtOnce ? "clock of " + name : "clock",
            "the clock of " + (name.empty() ? "a sensor" : "sensor " + inQuotes(name)) + " is " +
                (wrong.offset > 0s ? "fast: it says " : "slow, or its readings are delayed: it says ") +
                formatTime(wrong.reading.time) + ", " + describeOffset(wrong.offset) +
                " the rest, so its readings get the time of their arrival; set its clock");
    };
    return {[this](Window window) { publish(std::move(window)); }, accepted,
            [this](const ReadingBatch& readings) {
                if (m_recorder)
                    m_recorder->retract(readings);
            },
            [this](const ReadingBatch& readings) {
                if (m_recorder)
                    m_recorder->withdrawEarly(readings);
            },
            wrongClock};
}

void RunningFeed::serve() {
    const std::lock_guard working{m_working};
    while (!m_ending.stop_requested()) {
        bool busy = false;
        try {
            applyRequests();
            const Time before = m_clock->utc();
            busy = takeMessages();
            if (m_onArrival && !busy)
                m_intake->advanceTo(before - 500ms); // a source may briefly hold what it has stamped
            if (!busy || m_clock->now() - m_lastHealthCheck >= betweenHealthChecks)
                checkHealth();
        } catch (const std::exception&) { // such as running out of memory
            finish();
            m_closing.request_stop();
            m_draft.failure = std::current_exception();
            m_draft.ended = true;
            const std::lock_guard lock{m_mutex};
            m_report = m_draft;
            m_changed.notify_all();
        }
        if (m_draft.ended && m_queue)
            std::exchange(m_queue, {})->close(m_draft.failure);

        const Unlocked resting{m_working};
        std::unique_lock lock{m_mutex};
        if (!busy)
            m_changed.wait_for(lock, m_ending.get_token(), betweenHealthChecks, [&] { return m_woken; });
        m_woken = false;
    }
}

void RunningFeed::applyRequests() {
    std::unique_lock lock{m_mutex};
    Requests requests = std::exchange(m_requests, {});
    lock.unlock();
    if (requests.settings) {
        m_run.settings = std::move(*requests.settings);
        m_run.setQuantity(m_draft.findings.quantity);
        if (m_recorder)
            m_recorder->describe(m_run);
    }
    if (requests.reading) {
        m_intake->setExcluded(idsOf(requests.reading->exclude, m_names));
        m_sentinels->setColumns(*requests.reading);
        m_run.columns = requests.reading->columns;
        if (m_recorder)
            m_recorder->describe(m_run);
    }
    if (requests.windows) {
        // The queues are swapped only here, so that no window falls between the two.
        if (const auto earlier = std::exchange(m_queue, requests.windows->queue))
            earlier->close();
        m_intake->setWindows(requests.windows->specs, requests.windows->plane,
                             /*repeatsLast=*/!requests.windows->isHandover, requests.windows->after);
    }
}

bool RunningFeed::takeMessages() {
    bool any = false;
    for (std::size_t source = 0; source < m_sources.size() && !m_draft.ended; ++source) {
        // A source that is told to stop must be able to hand over what it has.
        if (!m_sources[source]->isStopping() && !m_intake->wants(source))
            continue;
        if (const auto message = m_sources[source]->take()) {
            take(source, *message);
            any = true;
        }
    }
    return any;
}

void RunningFeed::take(std::size_t source, SourceMessage& message) {
    const PartitionId partition{source, message.partition};
    if (message.kind == SourceMessage::Kind::Readings) {
        m_sentinels->addConversions(message.conversions);
        screen(source, message.readings);
        if (!m_kinds[source].trusted)
            m_survey->correctSwaps(message.readings);
        m_intake->add(partition, std::move(message.readings));
        if (!message.marks.empty())
            m_sources[source]->mark(message.partition.value_or(0), message.marks, m_intake->frontOf(partition));
        return;
    }
    if (message.kind == SourceMessage::Kind::Redelivery)
        return m_intake->holdWindows(message.wait);
    if (message.kind == SourceMessage::Kind::Resumed)
        return m_intake->resume(message.lastEnd);
    if (message.kind == SourceMessage::Kind::AtEnd)
        return m_intake->reachEnd(partition, m_onArrival ? std::optional{m_clock->utc()} : std::nullopt);
    if (message.kind != SourceMessage::Kind::End)
        return m_intake->setPartition(partition, message.kind == SourceMessage::Kind::Assigned);

    if (message.failure)
        m_draft.failure = message.failure;
    if (++m_sourcesEnded == m_sources.size()) {
        m_intake->finish();
        m_draft.ended = true;
        return checkHealth();
    }
    // When all are stopping, none may let the clock run on while another still hands over.
    if (!m_sources[source]->isStopping())
        m_intake->endSource(source);
    if (const SourceStatus status = m_sources[source]->log().status(); message.failure)
        m_notice({Notice::Level::Warning, status.name + " has failed, and the other sources go on: " + status.detail});
}

void RunningFeed::screen(std::size_t source, ReadingBatch& readings) {
    if (m_kinds[source].trusted) // files have been screened as they were read
        return;
    const std::size_t codesBefore = m_sentinels->codesSeen();
    SourceLog& log = m_sources[source]->log();
    if (const std::size_t removed = m_sentinels->screen(readings); removed > 0)
        log.add({.missing = removed});
    if (m_sentinels->codesSeen() > codesBefore)
        log.tell({Notice::Level::Warning, printable(log.status().name + ": " + m_sentinels->report().value())});
}

void RunningFeed::publish(Window window) {
    if (!m_queue || m_closing.stop_requested())
        return;
    if (!m_draft.findings.range) { // the first frame needs its unit
        survey();
        const std::lock_guard lock{m_mutex};
        m_report.findings = m_draft.findings;
    }
    const auto shared = std::make_shared<Window>(std::move(window));
    const Unlocked waiting{m_working};
    m_queue->push(shared, m_closing.get_token());
}

void RunningFeed::checkHealth() {
    const Clock::Instant now = m_clock->now();
    if (std::exchange(m_draft.kept, m_intake->kept()) == 0 || m_draft.ended ||
        now - m_lastHealthCheck >= betweenHealthChecks) {
        m_lastHealthCheck = now;
        m_intake->tick();
        if (m_recorder)
            m_intake->forEachHeld([&](const ReadingBatch& readings) { m_recorder->addEarly(readings); });
        for (std::size_t source = 0; source < m_sources.size(); ++source)
            m_sources[source]->pause(m_intake->partitionsAhead(source));
    }
    if (now - m_lastSurvey >= 1s || m_draft.ended)
        survey();
    if (now - m_lastPreview >= betweenPreviews && m_queue && m_queue->isEmpty())
        for (Window& window : m_draft.ended ? std::vector<Window>{} : m_intake->preview()) {
            m_lastPreview = now;
            publish(std::move(window));
        }

    for (std::size_t source = 0; source < m_sources.size(); ++source)
        reportChanges(source, m_intake->standingOf(source));
    m_draft.silentSince = m_intake->silentSince();
    const std::lock_guard lock{m_mutex};
    m_report = m_draft;
    m_changed.notify_all();
}

void RunningFeed::survey() {
    const Clock::Instant now = m_clock->now();
    const bool isDue = now - m_lastSurvey >= 1s;
    RowHints hints;
    std::uint64_t rows = 0;
    for (std::size_t source = 0; source < m_sources.size(); ++source) {
        const SourceLog& log = m_sources[source]->log();
        hints.add(log.hints());
        if (isDue)
            m_meters[source].note(now, log.status().rows.rows() + m_draft.standings[source].rows.rows());
        m_draft.rates[source] = m_meters[source].perSecond();
        rows += m_meters[source].count();
    }
    if (isDue)
        m_lastSurvey = now;
    m_draft.findings = m_survey->update(
        hints, m_draft.ended || (m_draft.firstReading && now - *m_draft.firstReading >= 10s) ? SIZE_MAX : rows);
    m_sources[0]->log().setGap("its readings", m_draft.findings.mixture);
    m_sources[0]->log().setGap("its query", m_draft.findings.unseenWord);
    const RecordedRun before = m_run;
    m_run.unit = m_draft.findings.unit;
    m_run.setQuantity(m_draft.findings.quantity);
    if (m_run != before && m_recorder)
        m_recorder->describe(m_run);
}

void RunningFeed::reportChanges(std::size_t source, const Intake::Standing& standing) {
    const Intake::Standing before = std::exchange(m_draft.standings[source], standing);
    SourceLog& log = m_sources[source]->log();
    if (standing.rows.late > before.rows.late)
        log.explain("late", "readings came after their last window had closed, so they are on no map, but still raise "
                            "alerts; to wait for them, raise --lateness");
    if (standing.lateness > std::max(before.lateness, LiveOptions::leastFittedLateness) && before.lateness > 0s)
        log.explain("lateness", "readings come out of order, so windows now wait " + formatDuration(standing.lateness) +
                                    " for them; to choose the wait, give --lateness");
    if (standing.hoursOff && standing.hoursOff != before.hoursOff)
        log.explain("hours", "its times are " + describeOffset(*standing.hoursOff) +
                                 " the present; if they are local times, give their zone with --timezone");
    if (standing.rows.dropped > before.rows.dropped)
        log.explain("dropped", "dropping readings, since the open windows hold " + formatCount(Intake::mostReadings) +
                                   "; use a shorter --window");
    const auto isFarAhead = [&](const Intake::Standing& other) {
        return other.newest && *other.newest - *standing.newest > 3h;
    };
    if (standing.newest != before.newest && standing.newest && !m_kinds[source].trusted &&
        std::any_of(m_draft.standings.begin(), m_draft.standings.end(), isFarAhead))
        log.explain("behind", "this source is hours behind another source, at " + formatTime(*standing.newest) +
                                  ", and all windows wait for it; if this is no backlog, set its clock");
    if (standing.stale != before.stale && !standing.ended)
        m_notice({Notice::Level::Note,
                  log.status().name + (standing.stale ? ": stale, since no usable reading has come for a while"
                                                      : ": readings come again"),
                  true});
}

} // namespace isofield
