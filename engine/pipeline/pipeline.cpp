#include "engine/alerts/zones.h"
#include "engine/base/text.h"
#include "engine/pipeline/pipeline_state.h"

namespace isofield {
namespace {

/// The readings that a live feed keeps in memory for looking back, in interactive use.
constexpr std::size_t readingsKept = 2'000'000;

} // namespace

Pipeline::State::State(Pipeline& pipeline, Project job, PipelineSetup given, ThreadPool* shared, unsigned threads)
    : owner{pipeline}, project{std::move(job)}, setup{std::move(given)},
      ownPool{shared ? nullptr : std::make_unique<ThreadPool>(threads)}, pool{shared ? *shared : *ownPool},
      planner{setup.clock, setup.use == Use::Shared},
      rules{{setup.onAlert, setup.load.notice}, setup.clock, [this] { return liveSources(); }} {
    project.spec.openEnded = setup.use != Use::Batch;
    planner.recordUnasked(setup.liveRecording, setup.recordingBudgetBytes);
    const AlertOptions alerts = alertsOf(project);
    if (setup.use != Use::Interactive && alerts.rules.empty() && !(alerts.journal.empty() && alerts.targets.empty()))
        throw UsageError{alerts.journal.empty() ? "--notify" : "--journal", "no rule raises alerts",
                         "give --alert too"};
    if (setup.previous.expired())
        return;
    // What can fail should do so before the previous pipeline has to give up a port or a journal.
    checkSourcesOf(project);
    for (const std::string& text : project.spec.queries)
        std::ignore = parseQuery({"query", text});
    for (const Rule& rule : alerts.rules)
        std::ignore = zonesOf(rule);
    for (const std::string& target : alerts.targets)
        std::ignore = makeTarget(target, {parseSettings(project.options).live.link});
}

LiveSources Pipeline::State::liveSources() const {
    const std::lock_guard lock{mutex};
    return live;
}

AlertOptions Pipeline::State::alertsOf(const Project& job) const {
    if (!setup.onAlert)
        return {};
    AlertOptions alerts = isofield::alertsOf(parseSettings(planner.withStreamPresets(job.options)), job.rules);
    if (alerts.journal.empty() && !liveSources().empty())
        alerts.journal = setup.liveJournal;
    return alerts;
}

void Pipeline::State::openSources(const Project& job, const LoadListener& listener, const std::stop_token& stop) {
    QuerySpec spec = job.spec;
    spec.openEnded = project.spec.openEnded;
    planner.open(spec, job.options, {pool, stop}, listener);
    const LiveSources open = planner.sources().live();
    for (const auto& feed : open.feeds)
        if (setup.use == Use::Interactive)
            feed->keep(readingsKept);
    const std::lock_guard lock{mutex};
    live = open;
}

std::shared_ptr<Pipeline> Pipeline::State::holderOf(const std::string& journal) const {
    const std::shared_ptr<Pipeline> previous = setup.previous.lock();
    return previous && previous->m_state->rules.holds(journal) ? previous : nullptr;
}

void Pipeline::State::openAlerts(const AlertOptions& alerts, const Options& options) {
    if (std::error_code absent;
        rules.manager() || (alerts.rules.empty() && !std::filesystem::exists(alerts.journal, absent)))
        return;
    if (const std::shared_ptr<Pipeline> holder = holderOf(alerts.journal))
        holder->m_state->rules.suspend();
    try {
        AlertSetup alerting = alertSetupFor(planner.sources().feeds());
        alerting.options = alerts;
        alerting.link = parseSettings(options).live.link;
        if (!project.view.timezone.empty())
            alerting.zone = TimeZone::named(project.view.timezone).value_or(alerting.zone);
        rules.open(alerting);
    } catch (const Error& error) {
        if (!alerts.rules.empty())
            throw;
        setup.load.notice({Notice::Level::Warning, std::string{"earlier alerts are not listed: "} + error.what()});
    }
}

Options Pipeline::State::recordedOptions(const Options& options, const Options& fitted) const {
    const std::optional<std::string> stream = planner.firstSensorStream();
    return stream ? settingsToRecord(planner.withOwnWindow(options), fitted,
                                     planner.sources().feeds().at(*stream)->info().presets)
                  : Options{};
}

PipelineSpec PipelineSpec::ofProject(const std::filesystem::path& path) {
    const Project project = Project::load(path);
    const QuerySpec& spec = project.spec;
    return {spec.streams, spec.queries, spec.parameters, project.options, 0, spec.focus, project.rules};
}

Pipeline::Pipeline(Project project, PipelineSetup setup, ThreadPool& pool)
    : m_state{std::make_unique<State>(*this, std::move(project), std::move(setup), &pool, 0)} {}

Pipeline::Pipeline(const PipelineSpec& spec, NoticeSink notice, const std::stop_token& stop) {
    PipelineSetup setup{.onAlert = spec.onAlert};
    if (notice)
        setup.load.notice = std::move(notice);
    const Project project{
        {.streams = spec.streams, .queries = spec.queries, .parameters = spec.parameters, .focus = spec.focus},
        spec.options,
        spec.rules};
    m_state = std::make_unique<State>(*this, project, setup, nullptr, std::min(spec.threads, ThreadPool::mostThreads));

    open(stop);
    awaitFit(stop);
    const PlannedJob job = plan({.needs = {.everyCell = true, .outlines = true}}, stop);
    m_state->planned = static_cast<const FittedPlan&>(job);
    const auto take = [state = m_state.get()](const Frames& frames) {
        state->frames = frames;
        state->executor->pause();
    };
    start(job, {.frames = take, .notice = setup.load.notice}, stop);
    for (const Notice& each : job.notices)
        setup.load.notice(each);
}

Pipeline::~Pipeline() {
    close();
}

const std::map<std::string, std::string>& Pipeline::fitted() const {
    return m_state->planned.fitted;
}

const std::string& Pipeline::explanation() const {
    return m_state->planned.explanation;
}

void Pipeline::finish() {
    liveSources().finish();
}

RowCounts Pipeline::rows() const {
    RowCounts all;
    for (const auto& [name, feed] : m_state->planner.sources().feeds())
        all += feed->rows(m_state->reached);
    return all;
}

void Pipeline::open(const std::stop_token& stop) {
    State& state = *m_state;
    state.openSources(state.project, state.setup.load, stop);
    state.listeningTime = state.planner.listeningTime();
    for (const auto& feed : liveSources().feeds)
        feed->setSettings(state.recordedOptions(state.project.options, {}));
    const AlertOptions alerts = state.alertsOf(state.project);
    if (!alerts.rules.empty() && state.setup.use == State::Use::Shared && state.planner.spec().queries.empty())
        throw UsageError{"the rule " + inQuotes(alerts.rules[0].name), "there is no query for it to watch",
                         "give --query too"};
    if (!liveSources().empty() && !state.holderOf(alerts.journal)) // sources can go stale before there is any plan
        state.openAlerts(alerts, state.project.options);
}

void Pipeline::reportOutput(const std::string& subject, const std::string& problem) {
    m_state->rules.reportOutput(subject, problem);
}

std::vector<Impairment> Pipeline::impairments() const {
    return m_state->rules.impairments();
}

bool Pipeline::wasImpaired() const {
    return m_state->rules.wasImpaired();
}

LiveSources Pipeline::liveSources() const {
    return m_state->liveSources();
}

std::shared_ptr<AlertManager> Pipeline::alerts() const {
    return m_state->rules.manager();
}

void Pipeline::resumeAlerts() {
    m_state->rules.resume();
}

void Pipeline::close() {
    using namespace std::chrono_literals;
    State& state = *m_state;
    state.executors.reset();
    state.executor = nullptr;
    state.planner.sources().live().close();
    const std::vector<SourceStatus> sources = liveSources().status().value_or(LiveStatus{}).sources;
    const bool hasFailed = std::uncaught_exceptions() > 0 ||
                           std::any_of(sources.begin(), sources.end(),
                                       [](const SourceStatus& each) { return each.state == LinkState::Failed; });
    state.rules.close(state.setup.use == State::Use::Interactive ? 500ms : 3000ms, !hasFailed);
}

} // namespace isofield
