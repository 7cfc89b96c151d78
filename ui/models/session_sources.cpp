// The part of Session that opens feeds and looks after live ones.

#include "engine/base/text.h"
#include "engine/io/formats/imagery/image_source.h"
#include "engine/io/sim/scenario.h"
#include "engine/pipeline/alerting/alerting.h"
#include "engine/sources/imagery/image_set.h"
#include "engine/sources/sources.h"
#include "ui/models/job.h"

#include <algorithm>
#include <utility>

namespace isofield {

void Session::open(std::vector<std::string> sources, Options options, Playback playback) {
    ask({{{defaultStream, std::move(sources)}}}, std::move(options), playback);
}

void Session::cancelLoading() {
    std::exchange(m_loading, {}).request_stop();
    if (m_review && !m_review->player)
        goLive();
    if (std::exchange(m_rereading, false)) {
        m_wantedQueries = m_spec.queries;
        m_wantedRules = m_rules;
        setOptions(m_options);
    }
    if (m_waiting) {
        dispose(std::exchange(m_waiting, {}));
        watchLive();
        Q_EMIT alertsChanged();
    }
    Q_EMIT loadingEnded();
}

void Session::inBackground(std::function<void(const Workers&, const Deliver&)> work) {
    m_background.run([this, work = std::move(work), stop = m_loading.get_token()] {
        const Deliver deliver = [this, stop](std::function<void()> result) {
            m_background.deliver(std::move(result), stop);
        };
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

LoadListener Session::listenerFor(const QuerySpec& spec, const Deliver& deliver) {
    const QString what = "Loading " + QString::fromStdString(printable(titleOf(spec.sources())));
    return {[this, alive = m_alive.get_token()](const Notice& notice) {
                if (!alive.stop_requested())
                    m_background.deliver([this, notice] { Q_EMIT noticed(notice); });
            },
            [this, what, deliver](const RowCounts&, std::optional<double> share) {
                deliver([this, what, share] { Q_EMIT loading(what, share.value_or(-1)); });
            }};
}

void Session::ask(QuerySpec spec, Options options, Playback playback) {
    openProject({std::move(spec), std::move(options)}, playback);
}

void Session::openProject(const Project& project, Playback playback) {
    cancelLoading();
    Project wishes = project;
    wishes.spec.openEnded = true;
    const auto job = std::make_shared<Job>(std::move(wishes), playback, m_clock);
    job->alertListener = alertListener();
    job->previous = m_job;
    inBackground([this, job, old = m_job](const Workers& workers, const Deliver& deliver) {
        LoadListener listener = listenerFor(job->spec, deliver);
        listener.progress({}, std::nullopt);
        if (anyIsLive(job->spec.sources(), parseSettings(job->options).read))
            return connectTo(job, old.get(), workers, deliver);

        std::vector<Notice> notices; // they are about the new feed, so they wait for it
        listener.notice = [&](const Notice& notice) { notices.push_back(notice); };
        const Prepared prepared = job->prepare(workers, listener);
        for (const std::string& source : job->spec.sources())
            if (source.starts_with(demoPrefix) && !source.starts_with(satelliteDemo))
                job->presentation = loadScenario(source.substr(demoPrefix.size())).presentation;
        job->assembly.record(job->options, prepared.planned.fitted, workers, listener.notice);
        deliver([=, this] {
            start(job, prepared);
            for (const Notice& notice : notices)
                Q_EMIT noticed(notice);
        });
    });
}

void Session::connectTo(const std::shared_ptr<Job>& job, Job* old, const Workers& workers, const Deliver& deliver) {
    const std::vector<std::string> sources = job->spec.sources(),
                                   taken = old ? old->spec.sources() : std::vector<std::string>{};
    const ReadOptions reading = parseSettings(job->options).read;
    if (job->spec.queries.empty() && std::none_of(sources.begin(), sources.end(), [&](const std::string& source) {
            return isImageSource(source, reading);
        }))
        checkSources(sources, reading);
    // A port has one listener at a time.
    if (std::find_first_of(sources.begin(), sources.end(), taken.begin(), taken.end()) != sources.end())
        for (const auto& live : old->assembly.live())
            live->close();
    deliver([this] { Q_EMIT connecting(); });
    const LoadListener listener = listenerFor(job->spec, deliver);
    job->assembly.open(job->spec, job->options, workers, listener);
    job->live = job->assembly.live();
    job->listeningTime = job->assembly.listeningTime();
    if (job->live.empty()) { // no query reads the live stream
        deliver([this, job, prepared = job->prepare(workers, listener)] { start(job, prepared); });
        return;
    }
    job->assembly.record(job->options, {}, workers, listener.notice);
    job->openAlertManager(WatchList::of({job->spec, job->options, job->rules}, true).alerts, job->options);
    deliver([this, job] {
        if (m_job && !isLive())
            pause();
        for (const auto& live : m_job ? m_job->live : std::vector<std::shared_ptr<LiveFeed>>{})
            live->finish();
        m_waiting = job;
        m_fitting = false;
        watchLive();
        Q_EMIT alertsChanged();
    });
}

void Session::watchLive() {
    const std::shared_ptr<Job> watched = m_waiting ? m_waiting : m_job;
    m_liveStatus = watched ? statusOf(watched->live, watched->watched) : std::nullopt;
    m_liveStatus ? m_liveTimer.start() : m_liveTimer.stop();
    if (const auto own = m_liveStatus ? alertManager() : nullptr)
        own->observe(sourcesIn(m_liveStatus));
    Q_EMIT liveChanged();
    if (!m_waiting || m_fitting)
        return;

    const auto heard = [&](Duration time) {
        return std::any_of(watched->live.begin(), watched->live.end(),
                           [&](auto& live) { return live->hasListenedFor(time); });
    };
    if (const auto duration = watched->listeningTime; duration && !heard(*duration)) {
        Q_EMIT loading(heard({}) ? "Fitting the map on the first " + QString::fromStdString(formatDuration(*duration)) +
                                       " of readings"
                                 : "Waiting for readings",
                       -1);
        return;
    }
    m_fitting = true;
    inBackground([this, watched](const Workers& workers, const Deliver& deliver) {
        deliver([this, watched, prepared = watched->prepare(workers, listenerFor(watched->spec, deliver))] {
            m_waiting.reset();
            start(watched, prepared);
        });
    });
}

std::vector<std::string> Session::columns() const {
    std::vector<std::string> names = m_columns;
    for (const SourceStatus& source : m_liveStatus ? m_liveStatus->sources : std::vector<SourceStatus>{})
        names.insert(names.end(), source.columns.begin(), source.columns.end());
    return names;
}

void Session::dispose(std::shared_ptr<Job> job) {
    if (job)
        m_background.run([job = std::move(job)] {
            job->player.reset();
            if (const auto alertManager = job->alertManager.exchange(nullptr))
                alertManager->finish(std::chrono::milliseconds{500});
            for (const auto& live : job->assembly.live())
                live->close();
            for (const auto& folder : job->assembly.watched())
                folder->finish();
        });
}

} // namespace isofield
