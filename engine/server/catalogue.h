#pragma once

#include "engine/exec/window_batch.h"
#include "engine/model/project.h"
#include "engine/query/assembly.h"

namespace isofield {

/// A plan, and the open feeds that it reads.
struct FedPlan {
    Plan plan;
    /// The plan's, in their order. A stream's name here also tells apart the ways in which its file is read.
    std::vector<StreamWindowSpec> cuts{};
    /// By those names.
    Feeds feeds{};
};

/// The streams and parameters that a server was given, which are all that a query can name.
///
/// `open`, `fit`, `compile` and `feed` take turns, and the first two come first. Any thread may call the rest.
class Catalogue {
public:
    struct Stream {
        Scope::Stream described;
        std::shared_ptr<const Feed> feed;
        Grid grid;
        /// In lon/lat.
        Box extent;
    };

    Catalogue(Project project, std::shared_ptr<const Clock> clock);

    /// Opens every stream. Throws an Error.
    void open(const Workers& workers, const LoadListener& listener);
    /// Fits what the options leave open, for which it may have to listen to live sources. Throws an Error.
    FittedPlan fit(const Workers& workers, const NoticeSink& notice);

    /// The standing queries read a file together, and any other reads it as `isofield run` would for that one alone. It
    /// opens nothing, and changes no stream. Throws an Error.
    [[nodiscard]] Plan compile(const Query& query, FrameNeeds needs, bool isStanding) const;
    /// Reads files again if the plan needs other columns of them, and has live streams read those too. The plan's
    /// frames are of the query with this number. Throws an Error.
    [[nodiscard]] FedPlan feed(const Plan& plan, std::size_t number, const Workers& workers);

    // These follow `open`.
    [[nodiscard]] const Assembly& assembly() const { return m_assembly; }
    /// Those that it starts with.
    [[nodiscard]] const std::vector<std::string>& standingQueries() const { return m_standing; }

    // These follow `fit`.
    [[nodiscard]] const std::vector<Stream>& streams() const { return m_streams; }
    /// One or more for each stream, after the ready products of images.
    [[nodiscard]] const std::vector<QueryTemplate>& products() const { return m_products; }
    [[nodiscard]] const Defaults& defaults() const { return m_scope.defaults; }
    [[nodiscard]] const std::map<std::string, std::string>& parameters() const { return m_project.spec.parameters; }
    /// Each live stream of readings, in the default windows.
    [[nodiscard]] FedPlan liveCuts() const;

private:
    struct Reading {
        std::string stream;
        ReadOptions options;
        std::weak_ptr<const Feed> feed;
    };

    [[nodiscard]] std::vector<std::string> probesFor(const std::vector<std::string>& queries) const;
    void describe(const Plan& plan);
    [[nodiscard]] std::shared_ptr<const Feed> feedFor(const ReadSensors& read, const Workers& workers);

    Project m_project;
    Settings m_settings;
    Assembly m_assembly;
    std::map<std::string, StreamSchema> m_schemas; // of the streams of readings
    std::vector<std::string> m_standing;
    Scope m_scope;
    std::vector<Stream> m_streams;
    std::vector<QueryTemplate> m_products;
    std::vector<Reading> m_readings;
};

} // namespace isofield
