#pragma once

#include "engine/alerts/rule_evaluator.h"
#include "engine/base/clock.h"
#include "engine/base/platform.h"
#include "engine/io/store/journal.h"
#include "engine/pipeline/alerting/target.h"

#include <thread>

namespace isofield {

/// Applies rules to frames, keeps the journal, and sends each change on. Any thread may call it.
///
/// Each target has a thread that sends its messages in order, and tries again until each is taken.
class AlertManager {
public:
    static constexpr const char* staleRule = "stale source";
    /// For a live feed that stays earlier than what the rules have seen. Closing that alert lets them start over.
    static constexpr const char* behindRule = "feed behind its journal";
    /// For a reading that would raise an alert if a live feed's fitted map reached it.
    static constexpr const char* beyondRule = "reading beyond the map";

    struct Listener {
        /// Hears each change of state once that is in the journal, and must not call the manager.
        std::function<void(const Alert&)> changed = [](const Alert&) {};
        NoticeSink notice = [](const Notice&) {};
    };

    /// Without a journal, nothing outlasts the manager. `exercise` marks the alerts that it raises. Throws an Error.
    AlertManager(const AlertOptions& options, const LinkOptions& link, bool exercise, Listener listener,
                 std::shared_ptr<const Clock> clock = std::make_shared<Clock>());
    ~AlertManager();

    struct Layer {
        std::size_t query = 0;
        std::string name;
        /// The condition of the layer's predicate, if it has one.
        std::optional<Condition> condition;
        /// The layer's cells are neither truths nor classes.
        bool hasNumbers = true;
    };
    /// Says which layer each rule watches from now on. Throws UsageError, and changes nothing, if one has none.
    void watch(const std::vector<Rule>& rules, const std::vector<Layer>& layers, double minAreaKm2);
    /// The map of a live feed, if no one chose its extent.
    void setFittedMap(std::optional<Grid> map);
    /// For each rule, the query of the layer that it would watch. Throws what `watch` would.
    static std::vector<std::size_t> check(const std::vector<Rule>& rules, const std::vector<Layer>& layers);

    void observe(const Frames& frames);
    struct Source {
        std::string name;
        bool stale = false;
        bool hasSpoken = false;
    };
    /// Takes the health of the sources, a few times a second, and carries out what `isofield alerts` has asked.
    void observe(const std::vector<Source>& sources);
    /// Applies the acknowledge and close commands that are queued in the journal. Nothing is done before the rules are
    /// known.
    void applyQueuedCommands();

    void acknowledge(AlertId id);
    void shelve(AlertId id, Duration duration);
    /// Clears an alert that has no data, or whose rule is gone, on the operator's word.
    void close(AlertId id);
    [[nodiscard]] bool canClose(const Alert& alert) const;

    /// The alerts that are up or have yet to be acknowledged, by id.
    [[nodiscard]] std::vector<Alert> listed() const;
    /// How the raised alerts stand, as far as a frame has shown them since their rule was last changed.
    [[nodiscard]] std::map<AlertId, RuleEvaluator::Standing> standings() const;
    /// Waits this long at most for the messages to go out, and warns of any that have not.
    void finish(Duration patience);

private:
    struct Watched {
        RuleEvaluator watch;
        Layer layer;
    };

    void record(Alert alert, const std::string& what);
    void save();
    void deliver(const Target& target, const std::stop_token& stop);
    [[nodiscard]] bool isOrphan(const Alert& alert) const;

    // In blind_spots.cpp.
    [[nodiscard]] const Alert* blindSpot(const std::string& rule, const std::string& zone = {}) const;
    void raiseBlindSpot(Alert alert);
    void watchTheClock(Time now);
    void lookBeyond(const Frame& frame, const Rule& rule);

    Listener m_listener;
    std::shared_ptr<const Clock> m_clock;
    bool m_exercise;
    bool m_isKept;
    std::vector<Target> m_targets;
    std::optional<FileLock> m_lock;
    Journal m_journal;
    std::string m_token;

    mutable std::recursive_mutex m_mutex;
    std::condition_variable_any m_changed;
    std::vector<Watched> m_watched;
    double m_minAreaKm2 = 0;
    std::map<AlertId, Alert> m_alerts;
    std::map<AlertId, std::pair<std::int64_t, Time>> m_lastChanges; // their entries and wall times
    std::vector<std::string> m_sources;
    AlertId m_lastAlert;
    std::int64_t m_lastEntry;
    std::vector<Journal::Entry> m_unsaved;
    std::size_t m_told = 0; // of those
    bool m_isFailing = false;
    std::size_t m_over = 0; // listed alerts that are cleared
    /// Whether the latest frame was too early to count, once one has come, and since when frames have been.
    std::optional<bool> m_isBehind;
    Clock::Instant m_behindSince;
    std::optional<Grid> m_fittedMap;
    std::optional<Point> m_stray; // in lon/lat, of the reading beyond it that has raised an alert
    std::vector<std::jthread> m_senders;
};

} // namespace isofield
