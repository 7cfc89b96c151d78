#pragma once

#include "engine/pipeline/alerting/alert_manager.h"
#include "engine/query/source_catalog.h"

namespace isofield {

/// What these feeds' alerts are raised on: whether they are live or an exercise, their name and their time zone.
[[nodiscard]] AlertSetup alertSetupFor(const Feeds& feeds);

/// Keeps a pipeline's AlertManager, and watches the monitor's health from a thread of its own. Any thread may call it.
class RuleRunner {
public:
    RuleRunner(AlertListener listener, std::shared_ptr<Clock> clock, std::function<LiveSources()> sources)
        : m_listener{std::move(listener)}, m_clock{std::move(clock)}, m_sources{std::move(sources)} {}

    /// Makes the manager, unless there is one. Throws an Error.
    void open(const AlertSetup& setup);
    /// Null unless it is open.
    [[nodiscard]] std::shared_ptr<AlertManager> manager() const;
    [[nodiscard]] bool holds(const std::string& journal) const;

    /// Throws an Error, and changes nothing, for rules that cannot work.
    void watch(AlertManager::Watch watch);

    /// Says what is wrong with one of a front end's outputs; empty once it works again.
    void reportOutput(const std::string& subject, const std::string& problem);
    /// All that impairs the monitor now. Dropped readings count for a minute.
    [[nodiscard]] std::vector<Impairment> impairments();
    /// Whether anything has impaired the monitor since it started.
    [[nodiscard]] bool wasImpaired() const { return m_wasImpaired; }

    /// Lets go of the journal, for another pipeline to take.
    void suspend();
    /// Opens the journal again after `suspend`, and goes on with the same rules. Throws an Error.
    void resume();
    /// Waits this long at most for each undelivered message, and lets go of the journal for good. `isOnPurpose` is
    /// false if the monitor has failed, which its targets should then notice.
    void close(Duration patience, bool isOnPurpose);

private:
    struct Drops {
        std::uint64_t count = 0;
        Clock::Instant latest;
    };

    [[nodiscard]] std::vector<Impairment> impairmentsOf(const LiveStatus& status, const AlertManager* alerts);
    void checkHealth(AlertManager& alerts);
    /// Ends the thread, and returns the manager once no other thread is using it.
    [[nodiscard]] std::shared_ptr<AlertManager> takeManager();

    AlertListener m_listener;
    std::shared_ptr<Clock> m_clock;
    std::function<LiveSources()> m_sources;
    std::atomic<bool> m_wasImpaired = false;

    mutable std::mutex m_mutex;
    std::shared_ptr<AlertManager> m_manager;
    std::optional<AlertSetup> m_setup;
    std::optional<AlertManager::Watch> m_watch;
    struct OutputProblem {
        std::string text;
        /// The output works again. The problem stays until the manager has heard of it.
        bool isOver = false;
    };
    std::map<std::string, OutputProblem> m_outputProblems;
    std::map<std::string, Drops> m_drops; // by source
    std::jthread m_healthThread;
};

} // namespace isofield
