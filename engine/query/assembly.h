#pragma once

#include "engine/model/query_spec.h"

#include "engine/query/compiler.h"
#include "engine/query/fit/defaults_fitter.h"
#include "engine/query/query_templates.h"
#include "engine/sources/live/live_feed.h"

namespace isofield {

class ImageSet;
class ImageStreams;

/// Opens the streams that an inquiry reads, and makes plans for them. One thread at a time. Its calls throw an Error.
class Assembly {
public:
    explicit Assembly(std::shared_ptr<const Clock> clock = std::make_shared<Clock>()) : m_clock{std::move(clock)} {}

    /// Opens what is not open yet, and reads files again whose columns or options have changed.
    void open(const QuerySpec& spec, const Options& options, const Workers& workers, LoadListener listener = {});

    // These are about the latest call of `open`.
    /// With the queries that stand for images which it gave alone.
    [[nodiscard]] const QuerySpec& spec() const { return m_spec; }
    [[nodiscard]] const Feeds& feeds() const { return m_feeds; }
    [[nodiscard]] const std::vector<std::shared_ptr<LiveFeed>>& live() const { return m_live; }
    /// Those that follow a folder.
    [[nodiscard]] std::vector<std::shared_ptr<ImageSet>> watched() const;
    /// The names of the image streams, and the ready products that they allow.
    [[nodiscard]] std::vector<std::string> bands() const;
    [[nodiscard]] std::vector<QueryTemplate> products() const;
    /// How long to listen to live feeds before the first plan; nullopt if nothing is left to fit.
    [[nodiscard]] std::optional<Duration> listeningTime() const { return m_listeningTime; }
    /// Some stream has no WINDOW of its own.
    [[nodiscard]] bool usesDefaultWindow() const { return m_scope.needsDefaultWindow; }
    /// The options may differ from those in all but how streams are read.
    [[nodiscard]] FittedPlan plan(const Options& options, FrameNeeds needs, const Workers& workers);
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
    [[nodiscard]] TimeWindow givenWindowOf(const std::string& stream, const Settings& settings) const;
    [[nodiscard]] Options withOwnWindow(Options options) const;
    void openStream(const ReadSensors& read, const Settings& settings, const Workers& workers,
                    const LoadListener& listener);
    void makePlanner(const Workers& workers);
    [[nodiscard]] FittedPlan fit(Options options, FrameNeeds needs, const Workers& workers);
    /// That of the draft's first image, or null.
    [[nodiscard]] const Grid* imageGrid() const;

    std::shared_ptr<const Clock> m_clock;
    QuerySpec m_spec;
    std::shared_ptr<const ImageStreams> m_images;
    std::map<std::string, std::vector<std::string>> m_sensors; // the sources of the other streams
    std::vector<Query> m_queries;
    Scope m_scope;
    std::map<std::string, StreamSchema> m_schemas;
    Plan m_draft;
    std::map<std::string, ReadOptions> m_reading; // of the open streams
    std::shared_ptr<RejectLog> m_rejects;
    Feeds m_feeds;
    std::vector<std::shared_ptr<LiveFeed>> m_live;
    std::optional<Duration> m_listeningTime;
    std::optional<DefaultsFitter> m_planner;
};

} // namespace isofield
