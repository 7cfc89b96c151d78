#include "engine/pipeline/alerting/rule_runner.h"

namespace isofield {

std::vector<AlertManager::Layer> layersOf(const Plan& plan) {
    std::vector<AlertManager::Layer> layers;
    for (const Output& output : plan.outputs())
        if (const auto* predicate = std::get_if<ApplyPredicate>(&plan[output.node].operation);
            plan[output.node].flow == Flow::Raster && !output.isColour)
            layers.push_back({output.query, output.name,
                              !predicate ? std::nullopt
                                         : std::optional{predicate->text.empty() ? predicate->condition : Condition{}},
                              output.type <= ValueType::Float});
    return layers;
}

bool isExercise(const Feeds& feeds) {
    return std::none_of(feeds.begin(), feeds.end(), [](const auto& feed) { return feed.second->info().live; }) ||
           std::any_of(feeds.begin(), feeds.end(),
                       [](const auto& feed) { return feed.second->info().scene.simulated; });
}

void RuleRunner::open(const Setup& setup) {
    if (manager())
        return;
    auto made = std::make_shared<AlertManager>(setup.options, setup.link, setup.isExercise, m_listener, m_clock);
    const std::lock_guard lock{m_mutex};
    m_manager = std::move(made);
    m_setup = setup;
    m_healthThread = std::jthread{[this](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any stopped;
        for (std::unique_lock resting{mutex}; !stop.stop_requested();) {
            checkHealth();
            stopped.wait_for(resting, stop, std::chrono::milliseconds{100}, [] { return false; });
        }
    }};
}

std::shared_ptr<AlertManager> RuleRunner::manager() const {
    const std::lock_guard lock{m_mutex};
    return m_manager;
}

bool RuleRunner::holds(const std::string& journal) const {
    const std::lock_guard lock{m_mutex};
    std::error_code absent;
    return m_manager && std::filesystem::equivalent(m_setup->options.journal, journal, absent);
}

void RuleRunner::checkHealth() const {
    const std::shared_ptr<AlertManager> alerts = manager();
    if (!alerts)
        return;
    std::vector<AlertManager::Source> sources;
    for (const SourceStatus& source : m_sources().status().value_or(LiveStatus{}).sources)
        sources.push_back({source.name, source.stale, source.rows.used > 0});
    try {
        if (sources.empty())
            alerts->applyQueuedCommands();
        else
            alerts->observe(sources);
    } catch (const IoError&) { // the listener's output is gone, which its next frame shows too
    }
}

void RuleRunner::watch(Watch watch) {
    if (const std::shared_ptr<AlertManager> alerts = manager()) {
        alerts->watch(watch.options.rules, watch.layers, watch.options.minAreaKm2);
        alerts->setFittedMap(watch.fittedMap);
        alerts->applyQueuedCommands();
    }
    const std::lock_guard lock{m_mutex};
    m_watch = std::move(watch);
}

void RuleRunner::observe(const Frames& frames) const {
    if (const std::shared_ptr<AlertManager> alerts = manager())
        alerts->observe(frames);
}

std::shared_ptr<AlertManager> RuleRunner::takeManager() {
    std::unique_lock lock{m_mutex};
    std::shared_ptr<AlertManager> alerts = std::move(m_manager);
    std::jthread healthThread = std::move(m_healthThread);
    lock.unlock();
    healthThread = {};
    while (alerts.use_count() > 1)
        std::this_thread::sleep_for(std::chrono::milliseconds{1});
    return alerts;
}

void RuleRunner::suspend() {
    std::ignore = takeManager();
}

void RuleRunner::resume() {
    std::unique_lock lock{m_mutex};
    if (m_manager || !m_setup)
        return;
    const Setup setup = *m_setup;
    const std::optional<Watch> rules = m_watch;
    lock.unlock();
    open(setup);
    if (rules)
        watch(*rules);
}

void RuleRunner::close(Duration patience) {
    const std::shared_ptr<AlertManager> alerts = takeManager();
    std::unique_lock lock{m_mutex};
    m_setup.reset();
    lock.unlock();
    if (alerts)
        alerts->finish(patience);
}

} // namespace isofield
