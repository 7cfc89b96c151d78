// The part of Session that turns wishes into plans while the streams run.

#include "engine/base/text.h"
#include "engine/exec/window_batch.h"
#include "ui/models/job.h"

#include <utility>

namespace isofield {
namespace {

bool computeAlike(std::vector<Plan> a, std::vector<Plan> b) {
    for (std::vector<Plan>* plans : {&a, &b})
        for (Plan& plan : *plans)
            plan.needs = {};
    return a == b;
}

/// Thresholds and searches change no cell's value.
bool haveTheSameCells(const Plan& a, const Plan& b) {
    const auto makers = [](const Plan& plan) {
        std::vector<Operator> all;
        for (const PlanNode& node : plan.nodes())
            if (!std::holds_alternative<ApplyPredicate>(node.operation))
                all.push_back(node.operation);
        return all;
    };
    return makers(a) == makers(b);
}

/// The other options may be faulty.
std::vector<std::string> exclusionsIn(const Options& options) {
    const auto found = options.find("exclude");
    return found == options.end() ? std::vector<std::string>{} : parseSettings({*found}).read.exclude;
}

FeedInfo infoOf(const Feeds& feeds, const Plan& plan) {
    const std::vector<StreamWindowSpec> cuts = windowSpecsOf(plan);
    FeedInfo all = feeds.at(cuts[0].stream)->info();
    std::optional<Time> firstScan;
    bool isDated = false;
    for (const auto& [name, feed] : feeds) {
        const FeedInfo& own = feed->info();
        const auto isItsImage = [&, stream = name](const StreamWindowSpec& cut) {
            return cut.isImage() && cut.stream == stream;
        };
        const bool isImage = std::any_of(cuts.begin(), cuts.end(), isItsImage);
        if (!isImage || own.last != Time{}) { // an image with no time is no part of the timeline
            const FeedInfo& other = std::exchange(isDated, true) ? all : own;
            all.first = std::min(other.first, own.first);
            all.last = std::max(other.last, own.last);
            all.usualFirst = std::min(other.usualFirst, own.usualFirst);
            all.usualLast = std::max(other.usualLast, own.usualLast);
        }
        if (isImage && own.last != Time{})
            firstScan = std::min(firstScan.value_or(own.first), own.first);
        all.live = all.live || own.live;
        all.scene.simulated = all.scene.simulated || own.scene.simulated;
    }
    if (plan.map && !all.scene.opensAt)
        all.scene.opensAt = firstScan.value_or(all.first);
    return all;
}

} // namespace

void Session::setOptions(const Options& options) {
    m_wanted = options;
    replan();
}

void Session::setQueries(std::vector<std::string> queries) {
    goLive();
    m_wantedQueries = m_bands.empty() && queries == std::vector<std::string>{plainQuery} ? std::vector<std::string>{}
                                                                                         : std::move(queries);
    replan();
}

void Session::setFocus(std::optional<Focus> focus) {
    goLive();
    m_wantedFocus = std::move(focus);
    replan();
}

std::optional<std::string> Session::sensorStream() const {
    for (const StreamWindowSpec& cut : windowSpecsOf(plan()))
        if (!cut.isImage())
            return cut.stream;
    return std::nullopt;
}

void Session::setStudy(const Study& study) {
    if (std::exchange(m_study, study) != study)
        replan();
}

void Session::refit() {
    goLive();
    m_background.run([job = m_job] { job->assembly.forgetFit(); });
    replan();
}

std::vector<std::string> Session::excluded() const {
    return exclusionsIn(m_wanted);
}

void Session::setExcluded(const std::vector<std::string>& sensors) {
    goLive();
    m_wanted["exclude"] = join(sensors, "\n");
    if (sensors.empty())
        m_wanted.erase("exclude");
    replan();
}

void Session::replan() {
    if (!m_job)
        return;
    std::exchange(m_planning, {}).request_stop();
    Project wishes{m_spec, m_wanted, m_wantedRules};
    wishes.spec.queries = m_wantedQueries;
    wishes.spec.focus = m_wantedFocus;
    m_background.run([this, job = m_job, wishes, study = m_study, isTrial = isLookingBack(),
                      stop = m_planning.get_token()] {
        // Newer wishes, or another feed, make the answer moot.
        const auto deliver = [this, stop](bool done) -> Deliver {
            return [this, stop, done](const std::function<void()>& result) {
                m_background.deliver(
                    [this, done, result] {
                        if (std::exchange(m_rereading, !done) && done)
                            Q_EMIT loadingEnded();
                        result();
                    },
                    stop);
            };
        };
        try {
            const Workers workers{m_pool, stop};
            workers.throwIfStopped();
            Prepared prepared = isTrial
                                    ? job->plan(wishes.options, study, workers)
                                    : job->prepare(wishes, study, workers, listenerFor(wishes.spec, deliver(false)));
            prepared.isTrial = isTrial;
            deliver(true)([this, prepared] { prepared.isTrial ? tryOut(prepared) : switchTo(prepared); });
        } catch (const std::exception& error) {
            deliver(true)([this, failure = std::current_exception(), reason = QString::fromUtf8(error.what())] {
                const bool excluding = exclusionsIn(std::exchange(m_wanted, m_options)) != exclusionsIn(m_options);
                const bool focusing = std::exchange(m_wantedFocus, m_spec.focus) != m_spec.focus;
                const bool ruling = std::exchange(m_wantedRules, m_rules) != m_rules;
                if (std::exchange(m_wantedQueries, m_spec.queries) != m_spec.queries)
                    Q_EMIT queriesRefused(failure);
                else if (excluding || focusing || ruling)
                    Q_EMIT failed(failure);
                else
                    Q_EMIT optionsRefused(reason);
            });
        }
    });
}

void Session::switchTo(const Prepared& prepared) {
    if (m_review) { // it was asked for before that began
        goLive();
        m_wanted = prepared.options;
    }
    const bool newGeneration = prepared.feeds != m_feeds || prepared.spec != m_spec;
    const bool excluding = exclusionsIn(prepared.options) != exclusionsIn(m_options);
    if (!computeAlike(prepared.plans, m_running))
        m_times.clear();
    if (newGeneration || !haveTheSameCells(prepared.plans[0], m_running[0]))
        m_recent.clear();
    if (newGeneration)
        m_present.drawings.clear();
    if (newGeneration)
        m_job->player->setPlans(prepared.plans, prepared.feeds,
                                [job = m_job.get(), generation = ++m_generation, feeds = prepared.feeds] {
                                    job->frameBuffer.begin(generation, feeds);
                                });
    else if (prepared.plans != m_running)
        m_job->player->setPlans(prepared.plans);
    adopt(prepared);
    if (excluding && isLive() && m_atEnd) // no later window will show it
        m_job->player->seek(dawnOfTime);
    Q_EMIT planChanged();
    Q_EMIT alertsChanged();
    if (newGeneration) {
        watchLive();
        showDrawings();
    }
}

void Session::adopt(const Prepared& prepared) {
    m_present.prepared = std::make_shared<const Prepared>(prepared);
    m_spec = prepared.spec;
    m_options = prepared.options;
    m_planned = prepared.planned;
    m_running = prepared.plans;
    m_feeds = prepared.feeds;
    m_info = infoOf(m_feeds, plan());
    m_columns = prepared.columns;
    m_usesDefaultWindow = prepared.usesDefaultWindow;
    m_layers.setPlan(plan(), m_spec.queries);
    watchAlerts(prepared);
    m_bands = prepared.bands;
    m_products = prepared.products;
    m_job->watched = prepared.watched;
    m_job->live = prepared.live;
    for (const auto& live : m_job->live)
        live->setSettings(settingsToRecord(m_options, fitted()));
}

} // namespace isofield
