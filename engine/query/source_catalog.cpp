#include "engine/query/source_catalog.h"

#include "engine/sources/files/schema.h"
#include "engine/sources/reject_log.h"
#include "engine/sources/sources.h"

namespace isofield {
namespace {

/// Bare words only lead to warnings, and are no reason to read a file again.
ReadOptions essenceOf(ReadOptions options) {
    options.bareWords.clear();
    options.rejects.clear();
    return options;
}

} // namespace

std::optional<LiveStatus> LiveSources::status() const {
    std::optional<LiveStatus> all;
    const auto add = [&](const LiveStatus& own) {
        if (!all) {
            all = own;
            return;
        }
        all->sources.insert(all->sources.end(), own.sources.begin(), own.sources.end());
        all->silentSince = all->silentSince ? all->silentSince : own.silentSince;
        all->ended = all->ended && own.ended;
    };
    for (const auto& feed : feeds)
        add(feed->status());
    for (const auto& folder : folders) {
        LiveStatus own;
        own.silentSince = folder->silentSince();
        SourceStatus& source = own.sources.emplace_back();
        source.name = folder->title();
        source.state = LinkState::Listening;
        source.detail = "for images";
        source.stale = own.silentSince.has_value();
        for (const auto& [name, band] : folder->bands())
            source.rows += band->rows({});
        add(own);
    }
    return all;
}

std::map<const Feed*, LiveSources::Freshness> LiveSources::freshness() const {
    std::map<const Feed*, Freshness> all;
    for (const auto& feed : feeds) {
        const LiveStatus own = feed->status();
        std::optional<Duration> least;
        for (const SourceStatus& source : own.sources)
            least = source.lag ? std::min(*source.lag, least.value_or(Duration::max())) : least;
        all[feed.get()] = {own.silentSince || own.ended, least.value_or(Duration{})};
    }
    for (const auto& folder : folders)
        for (const auto& [name, band] : folder->bands())
            all[band.get()] = {folder->silentSince().has_value()};
    return all;
}

void LiveSources::finish() const {
    for (const auto& feed : feeds)
        feed->finish();
    for (const auto& folder : folders)
        folder->finish();
}

void LiveSources::close() const {
    finish();
    for (const auto& feed : feeds)
        feed->close();
}

void SourceCatalog::declare(const Sources& streams, const Settings& settings, const Workers& workers,
                            const NoticeSink& notice) {
    if (m_images && streams == m_declared)
        return;
    m_sensors = streams;
    m_images = std::make_shared<const ImageStreams>(m_sensors, settings, workers, notice, m_clock);
    m_declared = streams;
    if (!settings.live.record.empty() && !m_sensors.empty() && !m_images->bands().empty())
        notice(
            {Notice::Level::Note,
             settings.live.record + " records the readings and no images; keep their files, and name them beside it"});
}

std::vector<std::string> SourceCatalog::bands() const {
    std::vector<std::string> names;
    for (const auto& [name, band] : m_images->bands())
        if (!band.isAlias)
            names.push_back(name);
    return names;
}

const StreamSchema& SourceCatalog::schemaOf(const std::string& stream, const ReadOptions& options,
                                            const Workers& workers) {
    if (!m_schemas.contains(stream))
        m_schemas.emplace(stream, isofield::schemaOf(m_sensors.at(stream), options, workers));
    return m_schemas.at(stream);
}

std::vector<std::string> SourceCatalog::columnNames(const Workers& workers) {
    std::vector<std::string> names;
    for (const auto& [name, stream] : m_open)
        for (const StreamSchema::Column& column : schemaOf(name, stream.options, workers).columns)
            names.push_back(column.name);
    return names;
}

void SourceCatalog::open(const ReadSensors& read, const LiveOptions& live, const Workers& workers,
                         LoadListener listener) {
    const auto found = m_open.find(read.stream);
    const OpenStream* before = found == m_open.end() ? nullptr : &found->second;
    if (before && before->options == read.options)
        return;
    if (!m_rejects && !read.options.rejects.empty())
        m_rejects = std::make_shared<RejectLog>(read.options.rejects);
    listener.rejects = before ? nullptr : m_rejects;

    OpenStream stream{read.options, before ? before->live : nullptr};
    if (stream.live) {
        stream.live->setReading(read.options);
    } else if (anyIsLive(read.sources, read.options)) {
        m_feeds[read.stream] = stream.live =
            m_live.emplace_back(openLiveFeed(read.sources, read.options, live, workers, listener, m_clock));
    } else {
        // When a file is read again, only new notices are passed on.
        listener.notice = [&, tell = listener.notice](const Notice& notice) {
            stream.said.insert(notice.text);
            if (!before || !before->said.contains(notice.text))
                tell(notice);
        };
        ReadOptions options = read.options;
        options.rejects.clear();
        m_feeds[read.stream] = openFeed(read.sources, options, workers, listener);
        m_variants.push_back({read.stream, essenceOf(options), m_feeds[read.stream]});
    }
    m_open[read.stream] = std::move(stream);
}

void SourceCatalog::useBands(const std::vector<std::string>& names) {
    for (const auto& [name, band] : m_images->bands())
        m_feeds.erase(name);
    for (const std::string& name : names)
        m_feeds[name] = m_images->bands().at(name).feed;
}

std::shared_ptr<const Feed> SourceCatalog::feedFor(const ReadSensors& read, const Workers& workers) {
    const ReadOptions options = essenceOf(read.options);
    if (OpenStream& stream = m_open.at(read.stream); stream.live) {
        if (essenceOf(std::exchange(stream.options, options)) != options)
            stream.live->setReading(options);
        return stream.live;
    }
    std::erase_if(m_variants, [](const Variant& variant) { return variant.feed.expired(); });
    for (const Variant& variant : m_variants)
        if (auto feed = variant.feed.lock(); feed && variant.stream == read.stream && variant.options == options)
            return feed;
    auto feed = openFeed(read.sources, options, workers);
    m_variants.push_back({read.stream, options, feed});
    return feed;
}

const ReadOptions* SourceCatalog::readingOf(const std::string& stream) const {
    const auto found = m_open.find(stream);
    return found == m_open.end() ? nullptr : &found->second.options;
}

LiveSources SourceCatalog::live() const {
    LiveSources all{m_live, m_images ? m_images->sets() : std::vector<std::shared_ptr<ImageSet>>{}};
    std::erase_if(all.folders, [](const auto& set) { return !set->isWatched(); });
    return all;
}

} // namespace isofield
