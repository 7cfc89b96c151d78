#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/model/plan/subplan.h"
#include "engine/pipeline/pipeline_state.h"
#include "engine/sources/filtered_feed.h"
#include "engine/sources/record_feed.h"

namespace isofield {
namespace {

AlertManager::Watch watchOf(const PlannedJob& job) {
    return {job.alerts, layersOf(job.plan), job.fittedMap, job.plan.places.given};
}

} // namespace

void Pipeline::State::record(const PlannedJob& job, const std::stop_token& stop) {
    const std::string path = parseSettings(job.options).live.record;
    for (const auto& feed : liveSources().feeds)
        feed->setSettings(job.recordedOptions);
    if (path.empty() || !liveSources().feeds.empty())
        return;
    const Workers workers{pool, stop};
    const std::string stream = planner.firstSensorStream().value();
    const std::shared_ptr<const Feed>& feed = job.bound.feeds.at(stream);
    const ReadOptions& read = *planner.sources().readingOf(stream);
    recordFeed(read.whereOnlyCounts ? *filtered(feed, *read.where, workers) : *feed, read, path, job.recordedOptions,
               workers, setup.load.notice);
}

void Pipeline::State::makeExecutors(const PlannedJob& job) {
    const bool isShared = setup.use == Use::Shared;
    if (isShared && !job.spec.queries.empty()) // threads take the priority of the one that starts them
        clientsPool = std::async(std::launch::async, [threads = pool.threads()] {
                          lowerThreadPriority();
                          return std::make_unique<ThreadPool>(threads);
                      }).get();
    Executor::Options options{.clock = setup.clock,
                              .loops = isShared,
                              .plane = job.defaults.grid.crs,
                              .failed = setup.onFailure,
                              .clientsPool = clientsPool.get(),
                              .scanReads = scanReads};
    for (const auto& [name, sources] : planner.sources().sensors())
        if (isShared && job.bound.feeds.at(name)->info().live)
            options.always.push_back({{name, {job.defaults.window}}, job.bound.feeds.at(name)});
    executors.emplace(pool, std::move(options), isShared ? Pace{setup.speed, std::chrono::seconds{1}} : Pace{});
}

void Pipeline::State::applyRules(const Frames& made) {
    const std::shared_ptr<AlertManager> alerts = rules.manager();
    if (!alerts)
        return;
    const Polyline offMap = alerts->observe(made);
    if (setup.onListed)
        setup.onListed(alerts->listed());
    const std::optional<MapGrowth::Step> step = offMap.empty() ? std::nullopt : growth.reach(offMap);
    if (step && step->from != step->to)
        setup.load.notice({Notice::Level::Note, "the map grows to reach a reading that raises an alert beyond it"});
    if (step && setup.use == Use::Interactive)
        return setup.onFitChanged();
    const std::lock_guard lock{mutex};
    for (OwnSubscription& each : step && step->from != step->to ? std::span{own} : std::span<OwnSubscription>{})
        if (const SubscriptionPtr running = each.subscription.lock(); running && !running->isCancelled()) {
            for (Plan& plan : each.bound.plans)
                plan = onGrownMap(plan, *step);
            each.executor->replace(*running, each.bound, {}, /*republishes=*/false);
        }
}

void Pipeline::State::followFeeds(const Frame& latest) {
    const LiveSources open = liveSources();
    if (open.feeds.empty() || latest.cutShort)
        return;
    for (const auto& feed : latest.preview ? std::vector<std::shared_ptr<LiveFeed>>{} : open.feeds)
        feed->acknowledge(latest.start, latest.end);
    const std::unique_lock lock{planning, std::try_to_lock};
    if (!latest.preview)
        judgedThrough = latest.end;
    const LiveStatus status = open.status().value();
    const Clock::Instant began = setup.clock->now();
    if (!lock || !mayRefit || status.ended || !refits.isDue(status.rows().used, began))
        return;
    try {
        const bool changes = planner.updateFit({pool, {}});
        refits.noteLook(status.rows().used, began, setup.clock->now());
        for (const auto& feed : changes ? open.feeds : std::vector<std::shared_ptr<LiveFeed>>{})
            feed->resumeAfter(std::max(judgedThrough.load(), latest.start));
        if (changes)
            setup.use == Use::Interactive ? setup.onFitChanged() : adopt(owner.plan({.needs = needs}, {}));
    } catch (const Error& error) {
        mayRefit = false;
        setup.load.notice({Notice::Level::Warning, std::string{"the map stays as it was fitted: "} + error.what()});
    }
}

void Pipeline::State::adopt(const PlannedJob& job) {
    setup.load.notice(
        {Notice::Level::Note, "fitted again, now that more is known of the feed: " + asCommandLine(job.fitted)});
    for (const auto& feed : liveSources().feeds)
        feed->setSettings(job.recordedOptions);
    rules.watch(watchOf(job));
    const std::lock_guard lock{mutex};
    for (OwnSubscription& each : own) {
        const std::vector<Output> outputs = each.bound.plans[0].outputs();
        const auto isOwn = [&](std::size_t query) {
            return std::any_of(outputs.begin(), outputs.end(),
                               [&](const Output& output) { return output.query == query; });
        };
        if (const SubscriptionPtr running = each.subscription.lock(); running && !running->isCancelled()) {
            each.bound.plans = {subplanOf(job.plan, isOwn).value()};
            each.executor->replace(*running, each.bound, {}, /*republishes=*/false);
        }
    }
}

Executor& Pipeline::State::addOwn(const SubscriptionPtr& added, const BoundPlans& bound) {
    const std::vector<FeedWindows> windows = windowsReadBy(bound.plans[0], bound.feeds);
    Executor& player = executors->add(added, windows);
    const std::lock_guard lock{mutex};
    if (setup.use != Use::Interactive &&
        std::any_of(windows.begin(), windows.end(), std::mem_fn(&FeedWindows::isOfLiveReadings)))
        own.push_back({added, bound, &player});
    return player;
}

SubscriptionPtr Pipeline::State::subscriptionFor(const BoundPlans& bound, SubscriptionListener listener, bool isClient,
                                                 std::size_t firstFrame) {
    if (!isClient)
        listener.frames = [this, publish = listener.frames](const Frames& made) {
            reached = made.back()->end;
            // Lines and events give a frame before its alerts. Drawing takes longer, and must not hold an alert up.
            const bool alertsFirst = setup.use == Use::Interactive;
            if (!alertsFirst)
                publish(made);
            if (!rulesArePaused)
                applyRules(made);
            if (alertsFirst)
                publish(made);
            followFeeds(*made.back());
        };
    return std::make_shared<Subscription>(
        bound, std::move(listener),
        Subscription::Options{isClient, true,
                              setup.use == Use::Shared ? scanBoxesOf(bound.plans[0]) : std::vector<CellBox>{},
                              firstFrame});
}

Frames Pipeline::next(const std::stop_token& stop) {
    if (m_state->frames.empty()) // a call that was cancelled may have left some
        m_state->executor->play();
    m_state->executor->runUntilIdle(stop);
    return std::exchange(m_state->frames, {});
}

Executor* Pipeline::start(const PlannedJob& job, SubscriptionListener listener, const std::stop_token& stop) {
    State& state = *m_state;
    if (!job.plan.nodes().empty())
        state.rules.watch(watchOf(job));
    state.record(job, stop);
    state.makeExecutors(job);
    if (job.bound.plans.empty())
        return nullptr;
    state.subscription = state.subscriptionFor(job.bound, std::move(listener), false, job.firstFrame);
    state.executor = &state.addOwn(state.subscription, job.bound);
    return state.executor;
}

void Pipeline::replace(const PlannedJob& job, bool changesPlans, std::function<void()> replaced) {
    State& state = *m_state;
    for (const auto& feed : liveSources().feeds)
        feed->setSettings(job.recordedOptions);
    state.executor->replace(
        *state.subscription, changesPlans ? std::optional{job.bound} : std::nullopt,
        [&state, watch = watchOf(job), replaced = std::move(replaced)] {
            try {
                state.rules.watch(watch);
            } catch (const Error& error) { // a file of zones has changed since it was checked
                state.setup.load.notice(
                    {Notice::Level::Warning, std::string{"the rules stay as they were: "} + error.what()});
            }
            replaced();
        });
}

void Pipeline::pauseRules(bool paused) {
    m_state->rulesArePaused = paused && liveSources().empty();
}

SubscriptionPtr Pipeline::subscribe(const BoundPlans& bound, SubscriptionListener listener, bool isClient) {
    SubscriptionPtr subscription = m_state->subscriptionFor(bound, std::move(listener), isClient);
    if (!isClient) {
        m_state->addOwn(subscription, bound);
        return subscription;
    }
    Executor& executor =
        m_state->executors->add(subscription, windowsReadBy(bound.plans[0], bound.feeds), QueryLimits::windowings);
    executor.play();
    executor.start();
    return subscription;
}

void Pipeline::unsubscribe(const SubscriptionPtr& subscription) {
    m_state->executors->remove(subscription);
}

void Pipeline::playAll() {
    m_state->executors->playAll();
}

std::uint64_t Pipeline::scanReads() const {
    return *m_state->scanReads;
}

} // namespace isofield
