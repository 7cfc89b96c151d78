#pragma once

#include "engine/fit/planner.h"
#include "engine/live/live_feed.h"
#include "engine/query/compiler.h"

namespace isofield {

/// What is asked of which streams, beside the options.
struct Inquiry {
    /// Their sources, by name.
    std::map<std::string, std::vector<std::string>> streams;
    /// With none, the options alone say what to make of the default stream.
    std::vector<std::string> queries{};
    std::map<std::string, std::string> parameters{};
    bool optimise = true;
    /// Other queries may follow, so filters stay out of the readers.
    bool openEnded = false;

    /// Of all streams.
    [[nodiscard]] std::vector<std::string> sources() const;

    friend bool operator==(const Inquiry&, const Inquiry&) = default;
};

/// The query that options alone stand for.
inline constexpr const char* plainQuery = "SELECT ST-IDW(@Grid, loc, val, @IC) FROM sensors";

/// Opens the streams that an inquiry reads, and makes plans for them. One thread at a time. Its calls throw an Error.
class Assembly {
public:
    explicit Assembly(std::shared_ptr<const Clock> clock = std::make_shared<Clock>()) : m_clock{std::move(clock)} {}

    /// Opens what is not open yet, and reads files again whose columns or options have changed.
    void open(const Inquiry& inquiry, const Options& options, const Workers& workers, LoadListener listener = {});

    // These are about the latest call of `open`.
    [[nodiscard]] const Feeds& feeds() const { return m_feeds; }
    [[nodiscard]] const std::vector<std::shared_ptr<LiveFeed>>& live() const { return m_live; }
    /// How long to listen to live feeds before the first plan; nullopt if nothing is left to fit.
    [[nodiscard]] std::optional<Duration> listeningTime() const { return m_listeningTime; }
    /// Some stream has no WINDOW of its own.
    [[nodiscard]] bool usesDefaultWindow() const { return m_scope.needsDefaultWindow; }
    /// The options may differ from those in all but how streams are read.
    [[nodiscard]] FittedPlan plan(const Options& options, Needs needs, const Workers& workers);
    /// Records the feed now, or from now on if it is live, if the options ask for that.
    void record(const Options& options, const Options& fitted, const Workers& workers, const NoticeSink& notice);
    /// The streams' columns, as far as they are known.
    [[nodiscard]] std::vector<std::string> columnNames(const Workers& workers);

    /// The next plan is fitted anew, on a live feed's latest readings.
    void forgetFit() { m_planner.reset(); }

private:
    /// With defaults that only stand in, since the real ones take the open feeds.
    [[nodiscard]] Plan draft(const Settings& settings, const Workers& workers);
    [[nodiscard]] Plan optimised(const Plan& written, bool optimise, Algorithm algorithm) const;
    void openStream(const ReadSensors& read, const Settings& settings, const Workers& workers,
                    const LoadListener& listener);
    void makePlanner(const Workers& workers);

    std::shared_ptr<const Clock> m_clock;
    Inquiry m_inquiry;
    std::vector<Query> m_queries;
    Scope m_scope;
    std::map<std::string, StreamSchema> m_schemas;
    Plan m_draft;
    std::map<std::string, ReadOptions> m_reading; // of the open streams
    std::shared_ptr<RejectLog> m_rejects;
    Feeds m_feeds;
    std::vector<std::shared_ptr<LiveFeed>> m_live;
    std::optional<Duration> m_listeningTime;
    std::optional<Planner> m_planner;
};

} // namespace isofield
