#pragma once

#include "engine/pipeline/alerting/alert_manager.h"
#include "engine/query/source_catalog.h"

namespace isofield {

/// The rasters of a plan that rules can watch.
[[nodiscard]] std::vector<AlertManager::Layer> layersOf(const Plan& plan);

/// Whether alerts on these feeds are an exercise: none of them is live, or one is simulated.
[[nodiscard]] bool isExercise(const Feeds& feeds);

/// Keeps a pipeline's AlertManager, and tells it of the sources' health from a thread of its own, so that no front
/// end's thread waits for the journal. Any thread may call it.
class RuleRunner {
public:
    /// What a manager is made of.
    struct Setup {
        AlertOptions options;
        LinkOptions link;
        bool isExercise = false;
    };
    /// What the manager is to watch.
    struct Watch {
        AlertOptions options;
        std::vector<AlertManager::Layer> layers;
        /// The map, if its extent was fitted.
        std::optional<Grid> fittedMap;
    };

    RuleRunner(AlertManager::Listener listener, std::shared_ptr<const Clock> clock,
               std::function<LiveSources()> sources)
        : m_listener{std::move(listener)}, m_clock{std::move(clock)}, m_sources{std::move(sources)} {}

    /// Makes the manager, unless there is one. Throws an Error.
    void open(const Setup& setup);
    /// Null unless it is open.
    [[nodiscard]] std::shared_ptr<AlertManager> manager() const;
    [[nodiscard]] bool holds(const std::string& journal) const;

    /// Throws an Error, and changes nothing, for rules that cannot work.
    void watch(Watch watch);
    void observe(const Frames& frames) const;

    /// Lets go of the journal, for another pipeline to take.
    void suspend();
    /// Opens the journal again after `suspend`, and goes on with the same rules. Throws an Error.
    void resume();
    /// Waits this long at most for each undelivered message, and lets go of the journal for good.
    void close(Duration patience);

private:
    void checkHealth() const;
    /// Ends the thread, and returns the manager once no other thread is using it.
    [[nodiscard]] std::shared_ptr<AlertManager> takeManager();

    AlertManager::Listener m_listener;
    std::shared_ptr<const Clock> m_clock;
    std::function<LiveSources()> m_sources;

    mutable std::mutex m_mutex;
    std::shared_ptr<AlertManager> m_manager;
    std::optional<Setup> m_setup;
    std::optional<Watch> m_watch;
    std::jthread m_healthThread;
};

} // namespace isofield
