#include "engine/query/assembly.h"

#include "engine/base/text.h"
#include "engine/model/plan/explain.h"
#include "engine/model/plan/stream_windows.h"
#include "engine/operators/field/interpolator.h"
#include "engine/query/image_streams.h"
#include "engine/query/optimiser.h"
#include "engine/sources/files/schema.h"
#include "engine/sources/filtered_feed.h"
#include "engine/sources/record_feed.h"
#include "engine/sources/reject_log.h"
#include "engine/sources/sources.h"

#include <utility>

namespace isofield {

namespace {

std::vector<StreamWindowSpec> sensorWindowSpecsOf(const Plan& plan) {
    std::vector<StreamWindowSpec> cuts = windowSpecsOf(plan);
    std::erase_if(cuts, [](const StreamWindowSpec& cut) { return cut.isImage(); });
    return cuts;
}

} // namespace

Plan Assembly::optimised(const Plan& written, bool optimise, Algorithm algorithm) const {
    return rewritten(written,
                     {optimise, optimise, optimise || algorithm != Algorithm::Auto ? algorithm : Algorithm::Naive,
                      m_spec.openEnded});
}

Plan Assembly::draft(const Settings& settings, const Workers& workers) {
    m_queries.clear();
    for (const std::string& text : m_spec.queries)
        m_queries.push_back(
            parseQuery({m_spec.queries.size() == 1 ? "query" : "query " + std::to_string(m_queries.size() + 1), text}));
    m_scope = {{}, m_spec.parameters, {}, {}, true, !settings.live.record.empty(), m_scope.areas};
    for (const auto& [name, band] : m_images->bands())
        m_scope.streams[name] = {name, {}, {.known = true}, settings.read, true, band.schema};
    for (const Interpolator* interpolator : allInterpolators())
        m_scope.interpolators.push_back({interpolator->name(), interpolator->picksOne()});
    for (const auto& [name, sources] : m_sensors) {
        if (!m_schemas.contains(name))
            m_schemas[name] = schemaOf(sources, settings.read, workers);
        Scope::Stream& stream =
            m_scope.streams[name] = {name, sources, m_schemas[name], settings.read, m_reading.contains(name)};
        if (stream.isOpen) {
            stream.options = m_reading[name];
            stream.options.exclude = settings.read.exclude;
            stream.schema.value = stream.options.value.empty() ? stream.schema.value : stream.options.value;
        }
    }
    m_scope.defaults.grid = {Crs::parse("EPSG:3857").value(), 0, 0, 1, 1, 1};
    m_scope.defaults.method.radiusMetres = 1;
    if (settings.slide && !settings.window) // one that comes with a window is that window's
        m_scope.slide = std::get<Duration>(*settings.slide);
    m_scope.defaults.condition = settings.condition;
    // A recording or a demo brings its threshold, which is known only once it is open.
    if (!settings.condition.isSet() &&
        std::any_of(m_schemas.begin(), m_schemas.end(), [](auto& schema) { return schema.second.finished; }))
        m_scope.defaults.condition.above = 0;
    if (settings.window && std::holds_alternative<std::int64_t>(*settings.window))
        m_scope.defaults.window = CountWindow{1, 1};
    return optimised(compile(m_queries, m_scope), m_spec.optimise, settings.algorithm);
}

void Assembly::open(const QuerySpec& spec, const Options& options, const Workers& workers, LoadListener listener) {
    Settings settings = parseSettings(options);
    if (!m_images || spec.streams != m_spec.streams) {
        m_sensors = spec.streams;
        m_images = std::make_shared<const ImageStreams>(m_sensors, settings, workers, listener.notice, m_clock);
        if (!settings.live.record.empty() && !m_sensors.empty() && !m_images->bands().empty())
            listener.notice({Notice::Level::Note, settings.live.record + " records the readings and no images; keep "
                                                                         "their files, and name them beside it"});
    }
    m_spec = spec;
    if (spec.queries.empty() && !m_images->bands().empty()) {
        m_spec.queries = m_images->usualQueries(spec.openEnded);
        if (m_sensors.contains(defaultStream))
            m_spec.queries.insert(m_spec.queries.begin(), plainQuery);
    }
    const std::vector<std::string> sources = QuerySpec{m_sensors}.sources();
    if (m_spec.queries.empty() || std::count(sources.begin(), sources.end(), "-") > 1)
        checkSources(sources, settings.read);
    checkRecordingPath(settings.live.record, spec.sources());

    m_draft = {};
    if (m_spec.queries.empty()) {
        m_queries.clear();
        m_scope.needsDefaultWindow = true;
        ReadOptions read = m_reading.contains(defaultStream) ? m_reading[defaultStream] : settings.read;
        read.exclude = settings.read.exclude;
        read.withoutValue = false;
        m_draft.add(CutWindows{m_scope.defaults.window}, {m_draft.add(ReadSensors{sources, read})});
    } else {
        m_draft = draft(settings, workers);
    }

    std::vector<ReadSensors> reads;
    for (const PlanNode& node : m_draft.nodes())
        if (const auto* read = std::get_if<ReadSensors>(&node.operation))
            reads.push_back(*read);
    if (reads.empty() && !settings.live.record.empty())
        throw UsageError{"--record", "a recording holds readings, and only images are read",
                         "leave it out, and keep the images' files"};
    for (const auto& [name, band] : m_images->bands())
        m_feeds.erase(name);
    for (const StreamWindowSpec& cut : windowSpecsOf(m_draft))
        if (cut.isImage())
            m_feeds[cut.stream] = m_images->bands().at(cut.stream).feed;
    if (reads.size() > 1 && !settings.live.record.empty())
        throw UsageError{"--record", "a recording holds one stream", "record each in a run of its own"};
    if (!m_rejects && !settings.read.rejects.empty())
        m_rejects = std::make_shared<RejectLog>(settings.read.rejects);
    listener.rejects = m_rejects;
    for (const ReadSensors& read : reads)
        openStream(read, settings, workers, listener);

    if (!m_scope.needsDefaultWindow)
        settings.window = Duration{1};
    m_listeningTime = m_live.empty() || m_planner ? std::nullopt : listeningTimeFor(settings);
}

/// Readings that come before the plan must meet the same rules as those that come after it.
TimeWindow Assembly::givenWindowOf(const std::string& stream, const Settings& settings) const {
    for (const Query& query : m_queries)
        for (const Query::Source& source : query.sources)
            if (const auto shape =
                    lowerCase(source.stream) == lowerCase(stream) ? m_scope.windowOf(source) : std::nullopt)
                return std::holds_alternative<TimeWindow>(*shape) ? std::get<TimeWindow>(*shape) : TimeWindow{};
    const auto* size = settings.window ? std::get_if<Duration>(&*settings.window) : nullptr;
    return size ? TimeWindow{*size, std::get<Duration>(settings.slide.value_or(*size))} : TimeWindow{};
}

void Assembly::openStream(const ReadSensors& read, const Settings& settings, const Workers& workers,
                          const LoadListener& listener) {
    const bool isOpen = m_reading.contains(read.stream);
    if (isOpen && m_reading[read.stream] == read.options)
        return;
    if (!anyIsLive(read.sources, read.options)) {
        LoadListener own = listener;
        if (isOpen) { // its rows have been reported once
            own.rejects = nullptr;
            own.notice = [&](const Notice& notice) {
                if (notice.text.find("query") != std::string::npos)
                    listener.notice(notice);
            };
        }
        ReadOptions options = read.options;
        options.rejects.clear();
        m_feeds[read.stream] = openFeed(read.sources, options, workers, own);
    } else if (isOpen) {
        const auto isOurs = [&](const auto& live) { return live == m_feeds[read.stream]; };
        (*std::find_if(m_live.begin(), m_live.end(), isOurs))->setReading(read.options);
    } else {
        LiveOptions live = settings.live;
        live.window = givenWindowOf(read.stream, settings);
        m_feeds[read.stream] =
            m_live.emplace_back(openLiveFeed(read.sources, read.options, live, workers, listener, m_clock));
    }
    m_reading[read.stream] = read.options;
}

void Assembly::makePlanner(const Workers& workers) {
    std::vector<std::shared_ptr<const Feed>> feeds;
    std::vector<std::pair<std::string, std::optional<Formula>>> seen;
    for (const StreamWindowSpec& cut : sensorWindowSpecsOf(m_draft)) {
        if (std::count(seen.begin(), seen.end(), std::pair{cut.stream, cut.cut.filter}) > 0)
            continue;
        seen.emplace_back(cut.stream, cut.cut.filter);
        std::shared_ptr<const Feed> feed = m_feeds.at(cut.stream);
        if (const auto* live = dynamic_cast<const LiveFeed*>(feed.get()))
            feed = live->sample();
        feeds.push_back(cut.cut.filter ? filtered(feed, *cut.cut.filter, workers) : feed);
    }
    // One that has no readings has nothing to say, unless none has.
    std::stable_partition(feeds.begin(), feeds.end(),
                          [](const auto& feed) { return feed->read(dawnOfTime)->next().has_value(); });
    while (feeds.size() > 1 && !feeds.back()->read(dawnOfTime)->next())
        feeds.pop_back();
    m_planner.emplace(QuerySpec{m_sensors}.sources(), feeds);
}

const Grid* Assembly::imageGrid() const {
    for (const PlanNode& node : m_draft.nodes())
        if (const auto* image = std::get_if<ReadImage>(&node.operation))
            return &image->schema.grid;
    return nullptr;
}

/// Queries that all have a WINDOW give the options theirs.
Options Assembly::withOwnWindow(Options options) const {
    if (!m_scope.needsDefaultWindow)
        std::visit(
            [&](auto shape) {
                options["window"] = formatWindowLength(shape.size);
                options["slide"] = formatWindowLength(shape.slide);
            },
            sensorWindowSpecsOf(m_draft).at(0).cut.shape);
    return options;
}

/// The defaults of queries.
FittedPlan Assembly::fit(Options options, FrameNeeds needs, const Workers& workers) {
    const std::vector<StreamWindowSpec> cuts = sensorWindowSpecsOf(m_draft);
    if (cuts.empty())
        return {{}, {}, {}, defaultsOver(*imageGrid(), parseSettings(options))};
    options = withOwnWindow(std::move(options));
    // A field that meets an image is best interpolated on that image's own plane.
    const Options all = withPresets(options, m_feeds.at(cuts[0].stream)->info().presets);
    const bool adopts =
        !all.contains("crs") && !all.contains("extent") && imageGrid() &&
        std::any_of(m_draft.nodes().begin(), m_draft.nodes().end(),
                    [](const PlanNode& node) { return std::holds_alternative<Conform>(node.operation); }) &&
        suitsAMap(*imageGrid());
    if (adopts)
        options["crs"] = imageGrid()->crs.text();
    FittedPlan fitted = m_planner->plan(options, needs, workers);
    if (adopts)
        fitted.fitted["crs"] = options["crs"];
    fitted.fitted.erase("time-scale"); // each field has its own
    return fitted;
}

FittedPlan Assembly::plan(const Options& options, FrameNeeds needs, const Workers& workers) {
    const bool hasSensors = !sensorWindowSpecsOf(m_draft).empty();
    if (!m_planner && hasSensors)
        makePlanner(workers);
    if (m_queries.empty()) {
        FittedPlan fitted = m_planner->plan(options, needs, workers);
        Plan plan;
        for (const PlanNode& node : fitted.plan.nodes())
            plan.add(node.flow == Flow::Readings ? m_draft.nodes()[0].operation : node.operation, node.inputs);
        plan.needs = needs;
        fitted.plan = m_spec.optimise ? plan : optimised(plan, false, fitted.defaults.algorithm);
        fitted.plan.minAreaKm2 = parseSettings(options).alerts.minAreaKm2;
        fitted.explanation = "The plan:\n" + explain(fitted.plan);
        return fitted;
    }

    FittedPlan fitted = fit(options, needs, workers);
    Scope scope = m_scope;
    scope.defaults = fitted.defaults;
    scope.isDraft = false;
    if (m_spec.focus)
        scope.focus = Area{m_spec.focus->box, m_spec.focus->crs};
    if (!hasSensors) { // otherwise these options are the field's
        const Settings settings = parseSettings(options);
        scope.imageCrs = settings.crs || settings.cellMetres ? std::optional{fitted.defaults.grid.crs} : std::nullopt;
        scope.imageCellMetres = settings.cellMetres;
        scope.focus = scope.focus ? scope.focus : extentOver(*imageGrid(), settings);
    }
    for (auto& [name, stream] : scope.streams)
        stream.isOpen = true;
    Plan written = compile(m_queries, scope);
    written.needs = needs;
    const Plan plain = optimised(written, false, fitted.defaults.algorithm);
    fitted.plan = m_spec.optimise ? optimised(written, true, fitted.defaults.algorithm) : plain;
    fitted.plan.minAreaKm2 = parseSettings(options).alerts.minAreaKm2;
    fitted.explanation =
        "As written:\n" + explain(plain) + (m_spec.optimise ? "After rewriting:\n" + explain(fitted.plan) : "");
    return fitted;
}

void Assembly::record(const Options& options, const Options& fitted, const Workers& workers, const NoticeSink& notice) {
    const std::string path = parseSettings(options).live.record;
    if (path.empty())
        return;
    const std::string name = sensorWindowSpecsOf(m_draft).at(0).stream;
    const std::shared_ptr<const Feed>& feed = m_feeds.at(name);
    const Options settings = settingsToRecord(withOwnWindow(options), fitted, feed->info().presets);
    const ReadOptions& read = m_reading.at(name);
    if (!m_live.empty())
        m_live[0]->setSettings(settings);
    else
        recordFeed(read.whereOnlyCounts ? *filtered(feed, *read.where, workers) : *feed, read, path, settings, workers,
                   notice);
}

std::vector<std::shared_ptr<ImageSet>> Assembly::watched() const {
    std::vector<std::shared_ptr<ImageSet>> sets =
        m_images ? m_images->sets() : std::vector<std::shared_ptr<ImageSet>>{};
    std::erase_if(sets, [](const auto& set) { return !set->isWatched(); });
    return sets;
}

std::vector<std::string> Assembly::bands() const {
    std::vector<std::string> names;
    for (const auto& [name, band] : m_images->bands())
        if (!band.isAlias)
            names.push_back(name);
    return names;
}

std::vector<QueryTemplate> Assembly::products() const {
    return m_images->products();
}

std::vector<std::string> Assembly::columnNames(const Workers& workers) {
    std::vector<std::string> names;
    for (const auto& [name, options] : m_reading) {
        if (!m_schemas.contains(name))
            m_schemas[name] = schemaOf(m_sensors.at(name), options, workers);
        for (const StreamSchema::Column& column : m_schemas[name].columns)
            names.push_back(column.name);
    }
    return names;
}

} // namespace isofield
