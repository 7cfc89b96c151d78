// The part of Session that opens feeds and looks after live ones.

#include "engine/core/text.h"
#include "engine/feeds/record_feed.h"
#include "engine/feeds/sources.h"
#include "ui/models/job.h"
#include <algorithm>
#include <utility>

namespace isofield {

void Session::open(std::vector<std::string> sources, Options options, Playback playback) {
    const auto job = std::make_shared<Job>();
    job->sources = std::move(sources);
    job->options = std::move(options);
    job->playback = playback;
    load(job);
}

void Session::cancelLoading() {
    std::exchange(m_loading, {}).request_stop();
    if (m_waiting) {
        dispose(std::exchange(m_waiting, {}));
        watchLive();
    }
    Q_EMIT loadingEnded();
}

void Session::inBackground(std::function<void(const Workers&, const Deliver&)> work) {
    m_background.run([this, work = std::move(work), stop = m_loading.get_token()] {
        const Deliver deliver = [&](std::function<void()> result) { m_background.deliver(std::move(result), stop); };
        try {
            const Workers workers{m_pool, stop};
            workers.throwIfStopped();
            work(workers, deliver);
        } catch (...) {
            deliver([this, error = std::current_exception()] {
                cancelLoading();
                Q_EMIT failed(error);
            });
        }
    });
}

void Session::load(const std::shared_ptr<Job>& job) {
    cancelLoading();
    inBackground([this, job, old = m_job](const Workers& workers, const Deliver& deliver) {
        const Settings settings = parseSettings(job->options);
        checkSources(job->sources, settings.read);
        checkRecordingPath(settings.live.record, job->sources);
        const QString name = QString::fromStdString(printable(titleOf(job->sources)));
        std::vector<Notice> notices;
        LoadListener listener{[&](const Notice& notice) { notices.push_back(notice); },
                              [&](const RowCounts&, std::optional<double> share) {
                                  deliver(
                                      [this, name, share] { Q_EMIT loading("Loading " + name, share.value_or(-1)); });
                              }};
        listener.progress({}, std::nullopt);
        if (anyIsLive(job->sources, settings.read))
            return connectTo(job, old.get(), listener, workers, deliver);

        job->feed = openFeed(job->sources, settings.read, workers, listener);
        const bool again = job->planner != nullptr;
        if (!again)
            job->planner = std::make_shared<Planner>(job->sources, job->feed);
        const FittedPlan planned = planForDisplay(*job->planner, job->options, {}, workers);
        if (!settings.live.record.empty() && !again)
            recordFeed(*job->feed, settings.live.record,
                       settingsToRecord(job->options, planned.fitted, job->feed->info().presets), workers,
                       listener.notice);
        deliver([=, this] {
            start(job, planned, again);
            for (const Notice& notice : again ? std::vector<Notice>{} : notices)
                Q_EMIT noticed(notice);
        });
    });
}

void Session::connectTo(const std::shared_ptr<Job>& job, const Job* old, LoadListener listener, const Workers& workers,
                        const Deliver& deliver) {
    // A port has one listener at a time.
    if (old && old->live &&
        std::find_first_of(job->sources.begin(), job->sources.end(), old->sources.begin(), old->sources.end()) !=
            job->sources.end())
        old->live->close();
    listener.notice = [this, alive = m_alive.get_token()](const Notice& notice) {
        if (!alive.stop_requested())
            m_background.deliver([this, notice] { Q_EMIT noticed(notice); });
    };
    deliver([this] { Q_EMIT connecting(); });
    const Settings settings = parseSettings(job->options);
    job->feed = job->live = openLiveFeed(job->sources, settings.read, settings.live, workers, listener, m_clock);
    job->live->setSettings(settingsToRecord(job->options, {}));
    deliver([this, job] {
        if (m_job)
            m_job->live ? m_job->live->finish() : pause();
        m_waiting = job;
        m_fitting = false;
        watchLive();
    });
}

void Session::watchLive() {
    const std::shared_ptr<Job> watched = m_waiting ? m_waiting : m_job;
    m_liveStatus = watched && watched->live ? std::optional{watched->live->status()} : std::nullopt;
    m_liveStatus ? m_liveTimer.start() : m_liveTimer.stop();
    Q_EMIT liveChanged();
    if (!m_waiting || m_fitting)
        return;

    const auto duration = listeningTimeFor(parseSettings(watched->options));
    if (duration && !watched->live->hasListenedFor(*duration)) {
        Q_EMIT loading(watched->live->hasListenedFor({})
                           ? "Fitting the map on the first " + QString::fromStdString(formatDuration(*duration)) +
                                 " of readings"
                           : "Waiting for readings",
                       -1);
        return;
    }
    m_fitting = true;
    inBackground([this, watched](const Workers& workers, const Deliver& deliver) {
        watched->planner = std::make_shared<Planner>(watched->sources, watched->live->sample());
        deliver([this, watched, planned = planForDisplay(*watched->planner, watched->options, {}, workers)] {
            m_waiting.reset();
            start(watched, planned, false);
        });
    });
}

void Session::refit() {
    m_background.run([job = m_job] {
        try {
            job->planner = std::make_shared<Planner>(job->sources, job->live ? job->live->sample() : job->feed);
        } catch (const Error&) { // a feed that had no readings has been reported already
        }
    });
    replan();
}

std::vector<std::string> Session::excluded() const {
    return parseSettings(m_wanted).read.exclude;
}

void Session::setExcluded(const std::vector<std::string>& sensors) {
    Options options = m_wanted;
    options["exclude"] = join(sensors, "\n");
    if (sensors.empty())
        options.erase("exclude");
    if (m_job->live) {
        m_job->live->setExcluded(sensors);
        if (m_atEnd)
            seek(dawnOfTime);
        return setOptions(options);
    }
    // The files are read again, and the map keeps its place and its fit.
    const auto job = std::make_shared<Job>();
    job->sources = m_job->sources;
    job->options = options;
    job->playback = m_job->playback;
    m_background.run([job, old = m_job] { job->planner = old->planner; });
    load(job);
}

std::string Session::nameOf(SensorId sensor) const {
    return m_job->feed->names().nameOf(sensor);
}

const std::vector<std::string>& Session::sources() const {
    return m_job->sources;
}

void Session::dispose(std::shared_ptr<Job> job) {
    if (job)
        m_background.run([job = std::move(job)] {
            job->player.reset();
            if (job->live)
                job->live->close();
        });
}

} // namespace isofield
