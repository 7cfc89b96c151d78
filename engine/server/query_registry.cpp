#include "engine/server/query_registry.h"

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/pipeline/alerting/alerting.h"
#include "engine/server/admission.h"
#include "engine/sources/imagery/image_set.h"

#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

struct Freshness {
    bool stale = false;
    Duration lag{};
};

/// Of each live feed.
std::map<const Feed*, Freshness> freshnessOf(const Assembly& assembly) {
    std::map<const Feed*, Freshness> all;
    for (const auto& feed : assembly.live()) {
        const LiveStatus status = feed->status();
        std::optional<Duration> least;
        for (const SourceStatus& source : status.sources)
            least = source.lag ? std::min(*source.lag, least.value_or(Duration::max())) : least;
        all[feed.get()] = {status.silentSince || status.ended, least.value_or(Duration{})};
    }
    for (const auto& folder : assembly.watched())
        for (const auto& [name, band] : folder->bands())
            all[band.get()] = {folder->silentSince().has_value()};
    return all;
}

bool canWatch(const Rule& rule, const Plan& plan) {
    try {
        AlertManager::check({rule}, layersOf(plan));
        return true;
    } catch (const UsageError&) {
        return false;
    }
}

FrameNeeds needsFor(bool hasRules) {
    return {.everyCell = true, .outlines = true, .sensors = hasRules};
}

} // namespace

QueryRegistry::QueryRegistry(const Project& project, const ServerLimits& limits, std::optional<double> speed,
                             ThreadPool& pool, Listener listener, std::shared_ptr<Clock> clock)
    : m_limits{limits}, m_speed{speed}, m_pool{pool}, m_listener{std::move(listener)}, m_clock{std::move(clock)},
      m_settings{parseSettings(project.options)}, m_alerts{alertsOf(m_settings, project.rules)},
      m_catalogue{project, m_clock}, m_view{project.view} {
    if (m_alerts.rules.empty() && !(m_alerts.journal.empty() && m_alerts.targets.empty()))
        throw UsageError{m_alerts.journal.empty() ? "--notify" : "--journal", "no rule raises alerts",
                         "give --alert too"};
    keepHeapSmall();
}

QueryRegistry::~QueryRegistry() {
    m_closing.request_stop();
    m_sentry = {};
    for (const RegistrationPtr& registration : m_registrations)
        registration->job->stop();
    m_seats.clear();
    for (const auto& feed : m_catalogue.assembly().live())
        feed->close();
    try {
        if (m_alertManager)
            m_alertManager->finish(3s);
    } catch (const Error& error) {
        m_listener.notice({Notice::Level::Warning, error.what()});
    }
}

FittedPlan QueryRegistry::start(const std::stop_token& stop) {
    const Workers workers{m_pool, stop};
    m_catalogue.open(workers, {m_listener.notice});
    if (!m_alerts.rules.empty() && m_catalogue.standingQueries().empty())
        throw UsageError{"the rule " + inQuotes(m_alerts.rules[0].name), "there is no query for it to watch",
                         "give --query too"};
    if (!m_alerts.rules.empty()) // sources can go stale before there is any plan
        m_alertManager.emplace(m_alerts, m_settings.live.link, isExercise(m_catalogue.assembly().feeds()),
                               AlertManager::Listener{[this](const Alert& alert) {
                                                          tell(alert);
                                                          m_listener.alert(alert);
                                                      },
                                                      m_listener.notice},
                               m_clock);
    m_isOpen = true;
    m_sentry = std::jthread{[this](const std::stop_token& ending) {
        for (; !ending.stop_requested(); std::this_thread::sleep_for(100ms))
            checkHealth();
    }};
    FittedPlan fitted = m_catalogue.fit(workers, m_listener.notice);
    if (canMissCells(m_settings.algorithm))
        fitted.notices.push_back(
            {Notice::Level::Warning,
             nameOf(m_settings.algorithm) + std::string{" can miss cells and whole regions; auto cannot"}});
    if (m_alertManager)
        m_alertManager->setFittedMap(fittedMapOf(fitted));
    startStanding(workers);
    m_hasStarted = true;
    return fitted;
}

void QueryRegistry::startStanding(const Workers& workers) {
    if (FedPlan live = m_catalogue.liveCuts(); !live.cuts.empty())
        m_seats.push_back({{}, std::make_unique<Deck>(surroundings(), std::move(live))});
    const std::vector<std::string>& texts = m_catalogue.standingQueries();
    for (std::size_t number = 0; number < texts.size(); ++number) {
        const std::string id = std::to_string(number + 1), name = "query " + id;
        const Plan plan =
            m_catalogue.compile(parseQuery({name, texts[number]}), needsFor(m_alertManager.has_value()), true);
        RunningQuery::Terms terms{m_catalogue.feed(plan, number, workers), cellsReadBy(plan, std::nullopt)};
        terms.notice = [this, name](const Notice& notice) {
            m_listener.notice({notice.level, join({name, notice.text}, ": ")});
        };
        if (m_alertManager)
            terms.observe = [this](const Frames& frames) { m_alertManager->observe(frames); };
        const RegistrationPtr registration{new Registration{id, texts[number], true}};
        registration->job = std::make_shared<RunningQuery>(std::move(terms), m_metrics, m_clock);
        const std::lock_guard lock{m_mutex};
        seat(registration->job);
        m_registrations.push_back(registration);
    }
    if (m_alertManager)
        watchRules();
    // Only now, so that all of them see the first window, and what waits in a live feed.
    for (const Seat& each : m_seats)
        each.deck->start();
}

void QueryRegistry::watchRules() {
    const std::vector<RegistrationPtr> standing = registrations();
    std::vector<AlertManager::Layer> layers;
    for (const RegistrationPtr& registration : standing)
        for (AlertManager::Layer& layer : layersOf(registration->job->terms().fed.plan))
            layers.push_back(std::move(layer));
    m_alertManager->watch(m_alerts.rules, layers, m_alerts.minAreaKm2);
    m_alertManager->applyQueuedCommands();

    std::unique_lock lock{m_mutex};
    for (const Rule& rule : m_alerts.rules) {
        const auto watched = std::find_if(standing.begin(), standing.end(), [&](const auto& each) {
            return canWatch(rule, each->job->terms().fed.plan);
        });
        m_watchedBy.emplace(rule.name, (*watched)->job);
        (*watched)->isWatched = true;
    }
    for (const RegistrationPtr& registration : standing)
        for (const char* rule : {AlertManager::staleRule, AlertManager::behindRule, AlertManager::beyondRule})
            if (registration->job->isLive())
                m_watchedBy.emplace(rule, registration->job);
    lock.unlock();
    for (const Alert& alert : m_alertManager->listed())
        if (alert.state != AlertState::Cleared)
            tell(alert);
}

void QueryRegistry::tell(const Alert& alert) {
    const std::lock_guard lock{m_mutex};
    for (auto [each, end] = m_watchedBy.equal_range(alert.rule); each != end; ++each)
        each->second->topic().announce(alert);
}

void QueryRegistry::checkStarted() const {
    if (!m_hasStarted)
        throw Refusal{503, "the server is opening its sources, or fitting the map on their first readings",
                      "try again soon"};
}

const Catalogue& QueryRegistry::catalogue() const {
    checkStarted();
    return m_catalogue;
}

Deck::Surroundings QueryRegistry::surroundings() {
    return {m_pool, m_metrics, m_clock, m_catalogue.defaults().grid.crs, m_speed, m_listener.failed};
}

/// A live feed of readings has one source of windows, so one deck plays all of them.
std::list<QueryRegistry::Seat>::iterator QueryRegistry::seatFor(const FedPlan& fed) {
    const bool readsLive = std::any_of(fed.cuts.begin(), fed.cuts.end(), [&](const StreamWindowSpec& cut) {
        return !cut.isImage() && fed.feeds.at(cut.stream)->info().live;
    });
    return std::find_if(m_seats.begin(), m_seats.end(), [&](const Seat& each) {
        return readsLive ? each.cuts.empty() : shareADeck(each.cuts, fed.cuts);
    });
}

Deck& QueryRegistry::seat(const std::shared_ptr<RunningQuery>& job) {
    auto found = seatFor(job->terms().fed);
    if (found == m_seats.end())
        found = m_seats.insert(found, {job->terms().fed.cuts, std::make_unique<Deck>(surroundings(), FedPlan{})});
    found->deck->add(job);
    return *found->deck;
}

void QueryRegistry::checkRoom(const FedPlan& fed) {
    const auto found = seatFor(fed);
    const bool isFull = found == m_seats.end()
                            ? m_seats.size() >= ServerLimits::cuts
                            : found->deck->cutsWith(fed.cuts) > std::max(ServerLimits::cuts, found->deck->cutsWith({}));
    if (isFull || fed.cuts.size() > ServerLimits::cuts)
        throw Refusal{429,
                      "queries may read the streams in up to " + std::to_string(ServerLimits::cuts) + " ways at once",
                      "use the FROM, WINDOW and WHERE of another query, or remove one", "windows"};
}

RunningQuery::Terms QueryRegistry::termsFor(const Wish& wish) {
    const Query query = parseQuery({"query", wish.text});
    checkCrsNames(query, m_catalogue);
    const Plan plan = m_catalogue.compile(query, needsFor(wish.alert.has_value()), false);
    checkWindows(plan, m_catalogue, m_limits);
    std::vector<CellBox> boxes = cellsReadBy(plan, m_limits);
    const std::optional<Rule> rule = wish.alert ? std::optional{Rule{*wish.alert}} : std::nullopt;
    if (rule && !canWatch(*rule, plan))
        throw Refusal{400, "the query has no threshold to raise alerts on", "select a PREDICATE, or leave out ?alert"};
    return {m_catalogue.feed(plan, 0, {m_pool, m_closing.get_token()}), std::move(boxes), rule, m_limits.frameTime};
}

RegistrationPtr QueryRegistry::add(const Wish& wish) {
    checkStarted();
    RegistrationPtr made{new Registration{randomName(), wish.text, false, wish.expiry}};
    m_clerk.run([&] {
        if (registrations().size() - m_catalogue.standingQueries().size() >= m_limits.queries)
            throw Refusal{
                429, "clients may have up to " + formatCount(m_limits.queries) + " queries at once (--max-queries)",
                "remove one", "max-queries"};
        RunningQuery::Terms terms = termsFor(wish);
        std::unique_lock lock{m_mutex};
        for (const RegistrationPtr& other : m_registrations)
            if (const RunningQuery::Terms& theirs = other->job->terms();
                !other->job->isOver() && theirs.rule == terms.rule && theirs.fed.plan == terms.fed.plan)
                made->job = other->job;
        if (!made->job) {
            checkRoom(terms.fed);
            lock.unlock();
            made->job = std::make_shared<RunningQuery>(std::move(terms), m_metrics, m_clock);
            lock.lock();
            seat(made->job).start();
        }
        made->isWatched = wish.alert.has_value();
        made->lastAsked = m_clock->now();
        m_registrations.push_back(made);
    });
    return made;
}

RegistrationPtr QueryRegistry::find(const std::string& id) const {
    checkStarted();
    const std::lock_guard lock{m_mutex};
    for (const RegistrationPtr& registration : m_registrations)
        if (registration->id == id) {
            registration->lastAsked = m_clock->now();
            return registration;
        }
    throw Refusal{404, "there is no query " + inQuotes(id), "GET /queries lists them"};
}

void QueryRegistry::remove(const std::string& id) {
    const RegistrationPtr registration = find(id);
    if (registration->standing)
        throw Refusal{403, "the server started with this query, and alerts may depend on it",
                      "restart the server without it"};
    drop(registration);
}

void QueryRegistry::drop(const RegistrationPtr& registration) {
    std::list<Seat> vacated; // its thread is waited for once the lock is gone
    const std::lock_guard lock{m_mutex};
    if (std::erase(m_registrations, registration) == 0)
        return;
    registration->removal.request_stop();
    RunningQuery& job = *registration->job;
    if (std::any_of(m_registrations.begin(), m_registrations.end(),
                    [&](const auto& other) { return other->job.get() == &job; }))
        return;
    job.stop();
    m_looksUntilTrim = 3; // by then, its deck and its clients have let go of it
    if (const auto found = seatFor(job.terms().fed); found->deck->remove(job) && !found->cuts.empty())
        vacated.splice(vacated.end(), m_seats, found);
}

std::vector<RegistrationPtr> QueryRegistry::registrations() const {
    const std::lock_guard lock{m_mutex};
    return m_registrations;
}

std::optional<LiveStatus> QueryRegistry::liveStatus() const {
    return m_isOpen ? statusOf(m_catalogue.assembly().live(), m_catalogue.assembly().watched()) : std::nullopt;
}

void QueryRegistry::checkHealth() {
    if (const auto status = m_alertManager ? liveStatus() : std::nullopt)
        m_alertManager->observe(sourcesIn(status));
    else if (m_alertManager)
        m_alertManager->applyQueuedCommands();

    std::map<const Feed*, Freshness> feeds = freshnessOf(m_catalogue.assembly());
    for (const RegistrationPtr& registration : registrations()) {
        RunningQuery& job = *registration->job;
        Freshness worst;
        for (const auto& [name, feed] : job.terms().fed.feeds)
            worst = {worst.stale || feeds[feed.get()].stale, std::max(worst.lag, feeds[feed.get()].lag)};
        job.topic().setFreshness(worst.stale, worst.lag);
        job.checkTime();
        if (registration->expiry && m_clock->now() - registration->lastAsked.load() > *registration->expiry)
            drop(registration);
    }
    if (m_looksUntilTrim > 0 && --m_looksUntilTrim == 0)
        trimHeap();
}

} // namespace isofield
