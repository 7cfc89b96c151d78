#include "engine/alerts/rule_frame.h"
#include "engine/alerts/zones.h"
#include "engine/base/text.h"
#include "engine/exec/lead_in.h"
#include "engine/io/sim/scenario.h"
#include "engine/pipeline/admission.h"
#include "engine/pipeline/narrowing.h"
#include "engine/pipeline/pipeline_state.h"

namespace isofield {
namespace {

/// Levels that are set for averages, and are used on other values, are said to be so.
void addLevelCautions(const LevelSet& drawn, PlannedJob& job) {
    std::vector<LevelSet> used{drawn, job.plan.profile ? job.plan.profile->levels : LevelSet{}};
    for (const Rule& rule : job.alerts.rules)
        used.push_back(LevelSet::parse(rule.levelsUnit.empty() || job.plan.profile ? "" : formatAlertLevels(rule)));
    const auto* windows = job.plan.nodes().empty() ? nullptr : job.plan.find<CutWindows>();
    for (const LevelSet& levels : used)
        if (std::string caution = levels.cautionFor(windows ? windows->average : job.defaults.average);
            !caution.empty()) {
            caution[0] = 't';
            return job.notices.push_back(
                {Notice::Level::Note,
                 caution + (windows ? "; to map that, give --average " + levels.setFor[0].text() : "")});
        }
}

void addLayerWarnings(const ProjectView& view, PlannedJob& job) {
    const std::vector<Output> outputs = job.plan.outputs();
    for (const LayerView& layer : view.layers) {
        std::vector<std::string> names;
        for (const Output& output : outputs)
            if (output.query == layer.query)
                names.push_back(output.name);
        const bool isColumn = std::erase(names, layer.name) > 0;
        std::erase(names, "");
        if (!isColumn)
            job.notices.push_back(
                {Notice::Level::Warning, "the project's [[layer]] " + inQuotes(layer.name) + " is no column of query " +
                                             formatCount(layer.query + 1) + ", so its style is not used; " +
                                             (names.empty() ? "name a column with AS, or set the colours in [view]"
                                                            : "set its name to " + printable(join(names, " or ")))});
    }
}

/// All that raises the rules' alerts, or keeps them up.
std::vector<Condition> thresholdsOf(const std::vector<Rule>& rules, const Condition& layers) {
    std::vector<Condition> all;
    for (const Rule& rule : rules) {
        const Condition condition = raisingCondition(rule, layers.isSet() ? std::optional{layers} : std::nullopt);
        all.push_back(condition);
        if (rule.clear)
            all.push_back(condition.seeksLows() ? Condition{.below = rule.clear} : Condition{.above = rule.clear});
    }
    return all;
}

/// Once another query maps a column of a live stream, rows come that have only that. The plan must leave them out.
Plan toleratingMissingValues(const Plan& plan, const Feeds& feeds) {
    return withOperators(plan, [&](Operator& operation) {
        if (auto* read = std::get_if<ReadSensors>(&operation); read && feeds.at(read->stream)->info().live)
            read->options.withoutValue = true;
    });
}

} // namespace

Pipeline::FitState Pipeline::fitState() const {
    const LiveSources live = liveSources();
    const auto anyHasListenedFor = [&](Duration time) {
        return std::any_of(live.feeds.begin(), live.feeds.end(),
                           [&](const auto& feed) { return feed->hasListenedFor(time); });
    };
    return !m_state->listeningTime || anyHasListenedFor(*m_state->listeningTime) ? FitState::Ready
           : anyHasListenedFor({})                                               ? FitState::Listening
                                                                                 : FitState::AwaitsReadings;
}

Duration Pipeline::listeningTime() const {
    return m_state->listeningTime.value_or(Duration{});
}

void Pipeline::awaitFit(const std::stop_token& stop) const {
    bool hasSaid = false;
    for (FitState state = fitState(); state != FitState::Ready; state = fitState()) {
        if (state == FitState::Listening && !std::exchange(hasSaid, true))
            m_state->setup.load.notice(
                {Notice::Level::Note, "fitting the map on the first " + formatDuration(listeningTime()) +
                                          " of readings; to start at once, give --extent, --radius and --window"});
        Workers{m_state->pool, stop}.throwIfStopped();
        std::this_thread::sleep_for(std::chrono::milliseconds{10});
    }
}

PlannedJob Pipeline::plan(const PlanRequest& request, const std::stop_token& stop) {
    State& state = *m_state;
    const std::lock_guard lock{state.planning};
    QueryPlanner& planner = state.planner;
    const Workers workers{state.pool, stop};
    const Project& project = request.job ? *request.job : state.project;
    const bool isInteractive = state.setup.use == State::Use::Interactive;
    if (request.job)
        state.openSources(
            project, {state.setup.load.notice, request.progress ? request.progress : state.setup.load.progress}, stop);

    const AlertOptions alerts = request.isTrial ? AlertOptions{} : state.alertsOf(project);
    const std::vector<Options> variants = planner.spec().queries.empty() ? request.variants : std::vector<Options>{};
    FrameNeeds needs = request.needs;
    needs.everyCell = needs.everyCell || needs.uncertainty || needs.places || !alerts.rules.empty();
    needs.sensors = needs.sensors || !alerts.rules.empty();
    needs.timing = needs.timing || !variants.empty();
    const auto planOf = [&](const Options& options) {
        FittedPlan made = planner.plan(options, needs, workers);
        const Algorithm algorithm = made.defaults.algorithm;
        made.plan.checks.watched = thresholdsOf(alerts.rules, made.defaults.condition);
        if (isInteractive) // the window checks an algorithm that can miss cells, and shows what it missed
            made.plan.needs.trace |= needs.timing || canMissCells(algorithm);
        else if (canMissCells(algorithm))
            made.notices.push_back({Notice::Level::Warning,
                                    nameOf(algorithm) + std::string{" can miss cells and whole regions; auto cannot"}});
        return made;
    };
    std::vector<Plan> plans;
    plans.reserve(variants.size());
    for (const Options& variant : variants)
        plans.push_back(planOf(withPresets(variant, project.options)).plan);
    PlannedJob job{planOf(project.options),
                   planner.spec(),
                   project.options,
                   project.rules,
                   {plans, planner.sources().feeds()},
                   alerts};
    const bool hasPlan = !job.plan.nodes().empty();
    if (hasPlan && state.setup.use == State::Use::Shared)
        job.plan = toleratingMissingValues(job.plan, job.bound.feeds);
    if (hasPlan && plans.empty())
        job.bound.plans = {job.plan};
    // A query may fail on its grid, which must show now and not stop what runs.
    if (!job.spec.queries.empty() && state.setup.use != State::Use::Batch)
        std::ignore = Evaluator{job.plan};
    if (!job.options.contains("extent") && planner.firstSensorStream())
        job.fittedMap = job.defaults.grid;
    if (!request.isTrial) {
        state.growth.apply(job);
        state.mayRefit = hasPlan && !leadInOf(job.plan).spansTime();
        state.needs = request.needs;
    }
    PlaceSettings places{state.placeFiles.read(parseSettings(job.options),
                                               hasPlan ? job.plan.grid() : job.defaults.grid, job.bound.feeds),
                         LevelSet::parse(request.levels.value_or(state.project.view.levels))};
    if (!isInteractive) // the window's legend says so
        addLevelCautions(places.levels, job);
    if (hasPlan && !request.job)
        addLayerWarnings(project.view, job);
    if (places.levels.levels.empty() && !alerts.rules.empty() && job.plan.outputs().size() == 1)
        places.levels = {.unit = alerts.rules[0].levelsUnit, .levels = alerts.rules[0].levels};
    job.plan.places = places;
    for (Plan& plan : job.bound.plans)
        plan.places = places;
    if (!request.isTrial)
        state.places = places;
    job.recordedOptions = state.recordedOptions(job.options, job.fitted);
    job.usesDefaultWindow = planner.usesDefaultWindow();
    if (isInteractive) {
        job.columns = planner.sources().columnNames(workers);
        job.bands = planner.sources().bands();
        for (const auto& [name, band] : planner.sources().images().bands())
            job.bandTitles[name] = band.schema.title.empty() ? name : band.schema.title;
        if (!job.spec.queries.empty())
            job.ignoredOptions = planner.ignoredOptions();
        for (const std::string& source : request.job ? std::vector<std::string>{} : job.spec.sources())
            if (source.starts_with(demoPrefix) && !source.starts_with(satelliteDemo))
                job.presentation = loadScenario(source.substr(demoPrefix.size())).presentation;
        job.products = planner.sources().images().products();
    }
    for (const Rule& rule : alerts.rules)
        job.watchedQueries.push_back(layerFor(rule, layersOf(job.plan)).query);
    for (const Rule& rule : isInteractive ? std::span{alerts.rules} : std::span<const Rule>{})
        for (Zone& zone : zonesOf(rule))
            job.zones.push_back(std::move(zone));
    if (!request.isTrial)
        state.openAlerts(alerts, job.options);
    return job;
}

void Pipeline::forgetFit() {
    const std::lock_guard lock{m_state->planning};
    m_state->planner.forgetFit();
}

StreamDirectory Pipeline::directory() const {
    const std::lock_guard lock{m_state->planning};
    return m_state->planner.directory();
}

BoundPlans Pipeline::planFurther(const std::string& text, const Narrowing& narrowing, FrameNeeds needs,
                                 const QueryLimits& limits, const StreamDirectory& directory,
                                 const std::stop_token& stop) {
    const std::lock_guard lock{m_state->planning};
    SourceCatalog& sources = m_state->planner.sources();
    const Query query = parseQuery({"query", text});
    checkCrsNames(query, directory);
    Plan plan = narrowedPlan(query, narrowing, directory.defaults,
                             [&](const Query& each) { return m_state->planner.planFurther(each, needs); });
    plan.places.given = m_state->places.given;
    checkStreams(plan, sources, directory.defaults.window, limits);
    checkRasters(plan, limits);
    std::ignore = Evaluator{plan};
    Feeds feeds;
    for (const PlanNode& node : plan.nodes())
        if (const auto* read = std::get_if<ReadSensors>(&node.operation))
            feeds[read->stream] = sources.feedFor(*read, {m_state->pool, stop});
        else if (const auto* image = std::get_if<ReadImage>(&node.operation))
            feeds[image->stream] = sources.images().bands().at(image->stream).feed;
    return {{toleratingMissingValues(plan, feeds)}, feeds};
}

} // namespace isofield
