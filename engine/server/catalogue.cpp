#include "engine/server/catalogue.h"

#include "engine/base/text.h"
#include "engine/io/formats/imagery/image_source.h"
#include "engine/operators/field/interpolator.h"
#include "engine/query/image_streams.h"
#include "engine/query/lexer.h"
#include "engine/query/optimiser.h"
#include "engine/server/limits.h"
#include "engine/sources/files/schema.h"

#include <utility>

namespace isofield {
namespace {

/// The columns of numbers that are worth a map, as a query writes them. None if the stream has a value of its own.
std::vector<std::string> measuresOf(const StreamSchema& schema, const ReadOptions& options) {
    constexpr std::size_t most = 16;
    constexpr std::array places{"lon", "lng", "long", "longitude", "lat", "latitude", "x", "y", "easting", "northing"};
    std::vector<std::string> names;
    for (const StreamSchema::Column& column : schema.columns)
        if (schema.value.empty() && names.size() < most && column.type && column.type <= ValueType::Float &&
            column.name != schema.id && column.name != schema.time && column.name != options.x &&
            column.name != options.y &&
            std::count(places.begin(), places.end(), lowerCase(shortName(column.name))) == 0)
            names.push_back(asName(column.name));
    return names;
}

std::string fieldQuery(const std::string& stream, const std::string& column, const std::string& name) {
    return "SELECT ST-IDW(loc, " + column + ") AS " + name + "\nFROM " + asName(stream);
}

std::string nameFor(const std::string& stream, const Feed& feed) {
    return stream + "#" + std::to_string(reinterpret_cast<std::uintptr_t>(&feed));
}

/// Bare words only lead to warnings, and are no reason to read a file again.
ReadOptions essenceOf(ReadOptions options) {
    options.bareWords.clear();
    options.rejects.clear();
    return options;
}

} // namespace

Catalogue::Catalogue(Project project, std::shared_ptr<const Clock> clock)
    : m_project{std::move(project)}, m_settings{parseSettings(m_project.options)}, m_assembly{std::move(clock)} {}

/// An assembly opens what queries read, so each stream that none of these reads gets one that stands in.
std::vector<std::string> Catalogue::probesFor(const std::vector<std::string>& queries) const {
    std::set<std::string> named;
    for (std::size_t i = 0; i < queries.size(); ++i)
        for (const Query::Source& source :
             parseQuery({queries.size() == 1 ? "query" : "query " + std::to_string(i + 1), queries[i]}).sources)
            named.insert(lowerCase(source.stream));
    std::vector<std::string> all = queries;
    for (const auto& [name, schema] : m_schemas)
        if (const auto measures = measuresOf(schema, m_settings.read); !named.contains(lowerCase(name)))
            all.push_back(fieldQuery(name, measures.empty() ? "val" : join({"(", join(measures), ")"}, ""), "field"));
    return all;
}

void Catalogue::open(const Workers& workers, const LoadListener& listener) {
    QuerySpec spec = m_project.spec;
    if (spec.streams.empty())
        throw UsageError{"", "there is no stream to serve", "give a SOURCE, a project or --stream NAME=SOURCE"};
    for (auto [name, sources] : spec.streams) {
        std::erase_if(sources, [&](const std::string& source) { return isImageSource(source, m_settings.read); });
        if (!sources.empty())
            m_schemas[name] = schemaOf(sources, m_settings.read, workers);
    }
    const bool isPlain = spec.queries.empty() && spec.streams.contains(defaultStream);
    m_standing = spec.queries;
    if (isPlain && m_schemas.contains(defaultStream) &&
        measuresOf(m_schemas[defaultStream], m_settings.read).size() < 2)
        m_standing = {plainQuery};

    spec.openEnded = true;
    spec.queries = probesFor(m_standing);
    m_assembly.open(spec, m_project.options, workers, listener);
    if (isPlain && m_schemas.empty())
        spec.queries = m_standing = m_assembly.spec().queries;
    // Only now are the bands known.
    for (const std::string& band : m_assembly.bands())
        spec.queries.push_back(queryForBand(band));
    m_assembly.open(spec, m_project.options, workers, listener);
    if (!m_assembly.live().empty())
        m_assembly.record(m_project.options, {}, workers, listener.notice);

    for (const auto& [name, text] : spec.parameters)
        if (std::error_code absent; std::filesystem::is_regular_file(text, absent))
            m_scope.areas.emplace(text, Area::read(text));
}

FittedPlan Catalogue::fit(const Workers& workers, const NoticeSink& notice) {
    if (const auto duration = m_assembly.listeningTime()) {
        notice({Notice::Level::Note, "fitting the map on the first " + formatDuration(*duration) +
                                         " of readings; to start at once, give --extent, --radius and --window"});
        const auto& feeds = m_assembly.live();
        while (std::none_of(feeds.begin(), feeds.end(), [&](auto& feed) { return feed->hasListenedFor(*duration); })) {
            workers.throwIfStopped();
            std::this_thread::sleep_for(std::chrono::milliseconds{50});
        }
    }
    FittedPlan fitted = m_assembly.plan(m_project.options, {}, workers);
    m_assembly.record(m_project.options, fitted.fitted, workers, notice);

    m_scope.parameters = m_project.spec.parameters;
    m_scope.defaults = fitted.defaults;
    for (const Interpolator* interpolator : allInterpolators())
        m_scope.interpolators.push_back({interpolator->name(), interpolator->picksOne()});
    describe(fitted.plan);
    if (m_schemas.empty()) { // otherwise these options are the field's
        if (m_settings.crs || m_settings.cellMetres)
            m_scope.imageCrs = fitted.defaults.grid.crs;
        m_scope.imageCellMetres = m_settings.cellMetres;
        m_scope.focus = extentOver(m_streams[0].grid, m_settings);
    }
    return fitted;
}

void Catalogue::describe(const Plan& plan) {
    m_products = m_assembly.products();
    for (const PlanNode& node : plan.nodes()) {
        Scope::Stream stream;
        if (const auto* image = std::get_if<ReadImage>(&node.operation)) {
            stream = {image->stream, {}, {.known = true}, m_settings.read, true, image->schema};
            m_products.push_back({stream.name, queryForBand(stream.name)});
        } else if (const auto* read = std::get_if<ReadSensors>(&node.operation)) {
            stream = {read->stream, read->sources, m_schemas.at(read->stream), essenceOf(read->options), true};
            stream.schema.value = stream.options.value.empty() ? stream.schema.value : stream.options.value;
            if (!stream.options.withoutValue)
                m_products.push_back({stream.name, fieldQuery(stream.name, "val", "field")});
            for (const ColumnSpec& column : stream.options.columns)
                if (const std::string name = shortName(column.name); column.measured && column.type <= ValueType::Float)
                    m_products.push_back(
                        {join({stream.name, name}, ": "), fieldQuery(stream.name, asName(column.name), asName(name))});
            m_readings.push_back({stream.name, stream.options, m_assembly.feeds().at(stream.name)});
        } else {
            continue;
        }
        const Grid& grid = stream.image ? stream.image->grid : m_scope.defaults.grid;
        m_streams.push_back({stream, m_assembly.feeds().at(stream.name), grid, footprintOf(grid, Crs{})});
        m_scope.streams[stream.name] = stream;
    }
}

Plan Catalogue::compile(const Query& query, FrameNeeds needs, bool isStanding) const {
    Scope scope = m_scope;
    for (auto& [name, stream] : scope.streams)
        if (!isStanding && !m_assembly.feeds().at(name)->info().live) {
            stream.options.columns.clear();
            stream.options.withoutValue = true; // unless the query names it
        }
    Plan written = isofield::compile({query}, scope);
    written.needs = needs;
    const bool optimise = m_project.spec.optimise;
    const Algorithm algorithm = scope.defaults.algorithm;
    return rewritten(
        written, {optimise, optimise, optimise || algorithm != Algorithm::Auto ? algorithm : Algorithm::Naive, true});
}

std::shared_ptr<const Feed> Catalogue::feedFor(const ReadSensors& read, const Workers& workers) {
    const ReadOptions options = essenceOf(read.options);
    const std::shared_ptr<const Feed>& first = m_assembly.feeds().at(read.stream);
    if (const auto live = std::find(m_assembly.live().begin(), m_assembly.live().end(), first);
        live != m_assembly.live().end()) {
        ReadOptions& present = m_scope.streams.at(read.stream).options;
        if (present.withoutValue && !options.withoutValue)
            throw Refusal{400, "the live stream " + inQuotes(read.stream) + " is read without a val",
                          "name its column"};
        if (options.columns.size() > std::max(present.columns.size(), ServerLimits::liveColumns))
            throw Refusal{422,
                          "queries may name up to " + countOf(ServerLimits::liveColumns, "column") +
                              " of a live stream in all",
                          "use those that others have named, or restart the server", "columns"};
        if (std::exchange(present, options) != options)
            (*live)->setReading(options);
        return first;
    }
    std::erase_if(m_readings, [](const Reading& reading) { return reading.feed.expired(); });
    for (const Reading& reading : m_readings)
        if (auto feed = reading.feed.lock(); feed && reading.stream == read.stream && reading.options == options)
            return feed;
    auto feed = openFeed(read.sources, options, workers);
    m_readings.push_back({read.stream, options, feed});
    return feed;
}

FedPlan Catalogue::feed(const Plan& plan, std::size_t number, const Workers& workers) {
    FedPlan fed;
    Feeds feeds = m_assembly.feeds();
    for (PlanNode node : plan.nodes()) {
        if (auto* read = std::get_if<ReadSensors>(&node.operation)) {
            feeds[read->stream] = feedFor(*read, workers);
            // Once another query maps a column, rows come that have only that. This makes the plan leave them out.
            read->options.withoutValue = read->options.withoutValue || feeds[read->stream]->info().live;
        }
        fed.plan.add(std::move(node.operation), std::move(node.inputs));
    }
    for (Output output : plan.outputs()) {
        output.query = number;
        fed.plan.select(std::move(output));
    }
    fed.plan.needs = plan.needs;
    fed.plan.map = plan.map;
    fed.plan.streamlined = plan.streamlined;
    fed.plan.minAreaKm2 = m_settings.alerts.minAreaKm2;

    fed.cuts = windowSpecsOf(plan);
    for (StreamWindowSpec& cut : fed.cuts) {
        const std::shared_ptr<const Feed>& own = feeds.at(cut.stream);
        fed.feeds[cut.stream = nameFor(cut.stream, *own)] = own;
    }
    return fed;
}

FedPlan Catalogue::liveCuts() const {
    FedPlan fed;
    for (const Stream& stream : m_streams)
        if (stream.feed->info().live && !stream.described.image) {
            fed.cuts.push_back({nameFor(stream.described.name, *stream.feed), {m_scope.defaults.window}});
            fed.feeds[fed.cuts.back().stream] = stream.feed;
        }
    return fed;
}

} // namespace isofield
