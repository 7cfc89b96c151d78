#pragma once

#include "engine/server/blocking_executor.h"
#include "engine/server/deck.h"
#include "engine/server/limits.h"

#include <list>

namespace isofield {

/// A query as a client knows it. Those that come to the same plan share a job.
struct Registration {
    std::string id;
    std::string text;
    /// The server started with it, and it cannot be removed.
    bool standing = false;
    /// It goes once no client has asked for it for this long.
    std::optional<Duration> expiry{};
    std::shared_ptr<RunningQuery> job{};
    /// Some rule raises alerts on it.
    bool isWatched = false;
    std::atomic<Clock::Instant> lastAsked{};
    std::stop_source removal{};
};

using RegistrationPtr = std::shared_ptr<Registration>;

/// The engine of a server: its streams, the queries that run on them, and its alerts. It knows nothing of HTTP.
/// Any thread may call it, also while it starts.
class QueryRegistry {
public:
    struct Listener {
        NoticeSink notice = [](const Notice&) {};
        /// Those of the project's rules.
        std::function<void(const Alert&)> alert = [](const Alert&) {};
        /// A live source has failed for good.
        std::function<void(std::exception_ptr)> failed = [](const std::exception_ptr&) {};
    };

    struct Wish {
        std::string text;
        /// Makes its first predicate a rule of this name.
        std::optional<std::string> alert{};
        std::optional<Duration> expiry{};
    };

    /// `speed` is times real time; nullopt is a frame a second. Throws UsageError.
    QueryRegistry(const Project& project, const ServerLimits& limits, std::optional<double> speed, ThreadPool& pool,
                  Listener listener, std::shared_ptr<Clock> clock = std::make_shared<Clock>());
    ~QueryRegistry();

    /// Opens the streams, fits what the options leave open, and starts the project's queries and rules. Call it once.
    /// Throws an Error, or Cancelled.
    FittedPlan start(const std::stop_token& stop);
    [[nodiscard]] bool hasStarted() const { return m_hasStarted; }

    // These throw Refusal until it has started.
    [[nodiscard]] const Catalogue& catalogue() const;
    /// Throws an Error, which is a QueryError for a fault in the text.
    RegistrationPtr add(const Wish& wish);
    /// Throws Refusal if there is none.
    [[nodiscard]] RegistrationPtr find(const std::string& id) const;
    /// The same, and for a standing one.
    void remove(const std::string& id);

    /// In the order in which they came.
    [[nodiscard]] std::vector<RegistrationPtr> registrations() const;
    /// Nullopt if no source is live, or they are not open yet.
    [[nodiscard]] std::optional<LiveStatus> liveStatus() const;
    [[nodiscard]] const ServerLimits& limits() const { return m_limits; }
    [[nodiscard]] const ProjectView& view() const { return m_view; }
    [[nodiscard]] ServerMetrics& metrics() { return m_metrics; }
    [[nodiscard]] const Clock& clock() const { return *m_clock; }

private:
    struct Seat {
        /// None for the deck of the live readings.
        std::vector<StreamWindowSpec> cuts;
        std::unique_ptr<Deck> deck;
    };

    void checkStarted() const;
    void startStanding(const Workers& workers);
    void watchRules();
    void tell(const Alert& alert);
    [[nodiscard]] RunningQuery::Terms termsFor(const Wish& wish);
    [[nodiscard]] std::list<Seat>::iterator seatFor(const FedPlan& fed);
    [[nodiscard]] Deck::Surroundings surroundings();
    void checkRoom(const FedPlan& fed);
    Deck& seat(const std::shared_ptr<RunningQuery>& job);
    void drop(const RegistrationPtr& registration);
    void checkHealth();

    ServerLimits m_limits;
    std::optional<double> m_speed;
    ThreadPool& m_pool;
    Listener m_listener;
    std::shared_ptr<Clock> m_clock;
    Settings m_settings;
    AlertOptions m_alerts;
    ServerMetrics m_metrics;
    Catalogue m_catalogue;
    ProjectView m_view;
    std::atomic<bool> m_isOpen = false;
    std::atomic<bool> m_hasStarted = false;
    std::atomic<int> m_looksUntilTrim = 0;
    std::stop_source m_closing;

    mutable std::mutex m_mutex;
    std::vector<RegistrationPtr> m_registrations;
    std::multimap<std::string, std::shared_ptr<RunningQuery>>
        m_watchedBy; // the standing jobs, by the names of their rules
    std::list<Seat> m_seats;

    std::optional<AlertManager> m_alertManager;
    BlockingExecutor m_clerk{1}; // registers one query at a time
    std::jthread m_sentry;
};

} // namespace isofield
