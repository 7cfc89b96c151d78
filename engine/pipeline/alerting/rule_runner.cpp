#include "engine/pipeline/alerting/rule_runner.h"

#include "engine/base/text.h"

namespace isofield {

AlertSetup alertSetupFor(const Feeds& feeds) {
    AlertSetup setup;
    bool isSimulated = false;
    std::set<std::string> titles;
    for (const auto& [name, feed] : feeds) {
        const FeedInfo& info = feed->info();
        setup.isLive = setup.isLive || info.live;
        isSimulated = isSimulated || info.scene.simulated;
        if (titles.empty())
            setup.zone = info.scene.zone;
        titles.insert(info.scene.title);
    }
    setup.isExercise = !setup.isLive || isSimulated;
    setup.title = join({titles.begin(), titles.end()});
    return setup;
}

void RuleRunner::open(const AlertSetup& setup) {
    if (manager())
        return;
    auto made = std::make_shared<AlertManager>(setup, m_listener, m_clock);
    const std::lock_guard lock{m_mutex};
    m_manager = std::move(made);
    m_setup = setup;
    m_healthThread = std::jthread{[this, &alerts = *m_manager](const std::stop_token& stop) {
        std::mutex mutex;
        std::condition_variable_any stopped;
        for (std::unique_lock resting{mutex}; !stop.stop_requested();) {
            checkHealth(alerts);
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

void RuleRunner::reportOutput(const std::string& subject, const std::string& problem) {
    const std::lock_guard lock{m_mutex};
    if (!problem.empty()) {
        m_outputProblems[subject] = {problem};
        m_wasImpaired = true;
    } else if (const auto known = m_outputProblems.find(subject); known != m_outputProblems.end()) {
        known->second.isOver = true;
    }
}

std::vector<Impairment> RuleRunner::impairmentsOf(const LiveStatus& status, const AlertManager* alerts) {
    std::vector<Impairment> all = alerts ? alerts->impairments() : std::vector<Impairment>{};
    if (status.recording && status.recording->failing)
        all.push_back({system_rule::recordingFailing, status.recording->path, "readings are not being recorded"});
    const std::lock_guard lock{m_mutex};
    for (const SourceStatus& source : status.sources) {
        for (const auto& [part, problem] : source.gaps)
            all.push_back({system_rule::sourceIncomplete, source.name + ", " + part, problem});
        Drops& drops = m_drops[source.name];
        if (source.rows.dropped > drops.count)
            drops = {source.rows.dropped, m_clock->now()};
        if (source.rows.dropped > 0 && m_clock->now() - drops.latest < std::chrono::minutes{1})
            all.push_back({system_rule::readingsDropped, source.name,
                           "readings come faster than they can be mapped, so a hazard may be missed"});
    }
    for (const auto& [subject, problem] : m_outputProblems)
        all.push_back({system_rule::outputFailing, subject, problem.text});
    if (!all.empty() || (status.recording && status.recording->lost > 0))
        m_wasImpaired = true;
    return all;
}

std::vector<Impairment> RuleRunner::impairments() {
    return impairmentsOf(m_sources().status().value_or(LiveStatus{}), manager().get());
}

void RuleRunner::checkHealth(AlertManager& alerts) {
    const LiveStatus status = m_sources().status().value_or(LiveStatus{});
    std::vector<AlertManager::Source> sources;
    sources.reserve(status.sources.size());
    for (const SourceStatus& source : status.sources)
        sources.push_back({source.name, source.stale, source.rows.used > 0});
    const std::vector<Impairment> present = impairmentsOf(status, &alerts);
    alerts.observe(sources, present);
    const std::lock_guard lock{m_mutex};
    for (const Impairment& each : present)
        if (const auto told = m_outputProblems.find(each.subject);
            told != m_outputProblems.end() && told->second.isOver)
            m_outputProblems.erase(told);
}

void RuleRunner::watch(AlertManager::Watch watch) {
    if (const std::shared_ptr<AlertManager> alerts = manager())
        alerts->watch(watch);
    const std::lock_guard lock{m_mutex};
    m_watch = std::move(watch);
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
    if (const std::shared_ptr<AlertManager> alerts = takeManager())
        alerts->drain(std::chrono::milliseconds{500}, true);
}

void RuleRunner::resume() {
    std::unique_lock lock{m_mutex};
    if (m_manager || !m_setup)
        return;
    const AlertSetup setup = *m_setup;
    const std::optional<AlertManager::Watch> rules = m_watch;
    lock.unlock();
    open(setup);
    if (rules)
        watch(*rules);
}

void RuleRunner::close(Duration patience, bool isOnPurpose) {
    const std::shared_ptr<AlertManager> alerts = takeManager();
    std::unique_lock lock{m_mutex};
    m_setup.reset();
    lock.unlock();
    if (!alerts) {
        std::ignore = impairments();
        return;
    }
    alerts->drain(patience, false);
    // The other targets are told of one that has not taken its messages.
    checkHealth(*alerts);
    alerts->drain(std::min<Duration>(patience, std::chrono::seconds{1}), isOnPurpose);
    if (!alerts->reportUndelivered() || !alerts->impairments().empty())
        m_wasImpaired = true;
}

} // namespace isofield
