#include "engine/query/image_streams.h"

#include "engine/base/text.h"
#include "engine/geo/ground.h"
#include "engine/geo/transforms.h"
#include "engine/model/plan/operators.h"

namespace isofield {
namespace {

/// How many scans of `one` are at a time of `other`.
std::size_t sharedTimes(const ImageFeed& one, const ImageFeed& other) {
    std::size_t count = 0;
    for (ScanPtr scan = one.scanAt(dawnOfTime); scan; scan = one.scanAfter(scan->time))
        count += other.scanAt(scan->time)->time == scan->time;
    return count;
}

bool shareScans(const ImageFeed& a, const ImageFeed& b) {
    const ImageSchema &first = a.schema(), &second = b.schema();
    const bool oneInstrument = !first.scanner.empty() && first.scanner == second.scanner;
    const std::size_t shared = sharedTimes(a, b);
    const auto [fewer, more] = std::minmax({a.rows({}).used, b.rows({}).used});
    // So few scans cannot show an interval of their own.
    const bool lacksOne = shared == fewer && more == fewer + 1 && fewer < 4;
    return (oneInstrument && a.info().live && b.info().live) ||
           (shared > 0 && (oneInstrument || lacksOne || abs(first.interval - second.interval) <= first.interval / 10));
}

} // namespace

ImageStreams::ImageStreams(Sources& streams, const Settings& settings, const Workers& workers, const NoticeSink& notice,
                           const std::shared_ptr<const Clock>& clock) {
    Sources images;
    for (auto& [name, sources] : streams) {
        const auto first = std::stable_partition(sources.begin(), sources.end(), [&](const std::string& source) {
            return !isImageSource(source, settings.read);
        });
        if (first != sources.begin() && first != sources.end() && name != defaultStream)
            throw UsageError{"--stream " + printable(name), "it has both images and readings", "give them a name each"};
        if (first != sources.end())
            images[name] = {first, sources.end()};
        sources.erase(first, sources.end());
    }
    std::erase_if(streams, [&](const auto& stream) { return stream.second.empty() && images.contains(stream.first); });
    ReadOptions options = settings.read;
    if (!streams.empty()) { // they are the readings'
        options.unit.reset();
        options.scale = 1;
        options.time.clear();
    }
    const auto isTaken = [&](const std::string& name) {
        const auto isCalledSo = [&](const auto& each) { return lowerCase(each.first) == lowerCase(name); };
        return std::any_of(streams.begin(), streams.end(), isCalledSo) ||
               std::any_of(m_bands.begin(), m_bands.end(), isCalledSo);
    };
    const auto open = [&](const std::vector<std::string>& sources) -> const ImageSet& {
        return *m_sets.emplace_back(
            std::make_shared<ImageSet>(sources, options, settings.live, workers, notice, clock));
    };
    for (const auto& [name, sources] : images)
        if (name != defaultStream)
            m_bands[name] = {open(sources).onlyBand(), {}};
    if (images.contains(defaultStream)) {
        const auto& bands = open(images[defaultStream]).bands();
        for (const auto& [name, feed] : bands)
            m_bands[isTaken(name) ? name + "_image" : name] = {feed, {}};
        for (const char* alias : {"image", defaultStream})
            if (bands.size() == 1 && !isTaken(alias))
                m_bands[alias] = {bands.begin()->second, {}, true};
    }
    groupByScanner(notice);
}

void ImageStreams::groupByScanner(const NoticeSink& notice) {
    for (auto band = m_bands.begin(); band != m_bands.end(); ++band) {
        const auto sameScanner = std::find_if(m_bands.begin(), band, [&](const auto& other) {
            return shareScans(*other.second.feed, *band->second.feed);
        });
        band->second.schema = band->second.feed->schema();
        band->second.schema.scanner = sameScanner == band ? band->first : sameScanner->second.schema.scanner;
    }
    for (auto& [name, band] : m_bands)
        for (const auto& [otherName, other] : m_bands)
            if (other.schema.scanner == band.schema.scanner)
                band.schema.interval = std::min(band.schema.interval, other.schema.interval);
    for (const auto& [name, band] : m_bands) {
        const FeedInfo& info = band.feed->info();
        const auto series = std::find_if(m_bands.begin(), m_bands.end(), [&](const auto& other) {
            return other.second.schema.interval < longestDuration && other.second.feed->info().first <= info.first;
        });
        if (band.schema.interval == longestDuration && info.first != Time{} && series != m_bands.end())
            notice({Notice::Level::Warning,
                    join({inQuotes(name), " is one image, of ", formatTime(info.first), ", so it meets every scan of ",
                          inQuotes(series->first),
                          " from then on and none before; if it holds at all times, end its name in #@undated"},
                         "")});
    }
}

std::vector<QueryTemplate> ImageStreams::products() const {
    std::map<std::string, BandInRole> roles;
    for (const auto& [name, band] : m_bands)
        if (!band.isAlias)
            roles.try_emplace(band.feed->role().empty() ? lowerCase(name) : band.feed->role(),
                              BandInRole{name, band.schema.unit});
    return productsFor(roles);
}

std::vector<std::string> ImageStreams::usualQueries(bool asPictures) const {
    std::vector<std::string> queries;
    bool hasPicture = false;
    for (const QueryTemplate& product : asPictures ? products() : std::vector<QueryTemplate>{}) {
        const bool isPicture = product.query.find("RGB(") != std::string::npos;
        if (!hasPicture && (isPicture || product.query.find("PREDICATE(") != std::string::npos))
            queries.push_back(product.query);
        hasPicture = hasPicture || isPicture;
    }
    for (const auto& [name, band] : m_bands)
        if (!hasPicture && !band.isAlias)
            queries.push_back(queryForBand(name));
    return queries;
}

bool suitsAMap(const Grid& grid) {
    return grid.crs.isProjected() && Ground{grid}.worstDistortion() <= 0.1 &&
           !isMirrored(grid.crs, grid.extent().centre());
}

std::optional<Area> extentOver(const Grid& image, const Settings& settings) {
    if (!settings.extent)
        return std::nullopt;
    const Box box = *settings.extent, world{-180, -90, 360, 90};
    const bool isDegrees = world.contains({box.west, box.south}) && world.contains({box.east, box.north});
    const Crs crs = settings.crs.value_or(isDegrees ? Crs{} : image.crs);
    if (crs.isProjected() && box.east <= box.west)
        throw UsageError{"--extent", "the east is not beyond the west", "give west,south,east,north"};
    return Area{box, crs};
}

Defaults defaultsOver(const Grid& image, const Settings& settings) {
    Grid part = image;
    if (const auto area = extentOver(image, settings)) {
        Box box = *settings.extent;
        box.east += box.east < box.west ? 360 : 0;
        part = Grid::covering(area->crs(), box, box.longerSide() / 512);
    }
    const Box lonLat = footprintOf(part, Crs{});
    if (lonLat.empty())
        throw UsageError{"", "no part of the image is on the Earth", "check its CRS, and --extent"};
    const Crs plane = settings.crs           ? *settings.crs
                      : suitsAMap(image)     ? image.crs
                      : lonLat.width() > 200 ? Crs::parse("+proj=eqc +datum=WGS84 +units=m").value()
                                             : Crs::equalAreaAt(lonLat.centre());
    const Box extent = footprintOf(part, plane);
    if (extent.empty())
        throw UsageError{"--crs", "no part of the image has a place in it", "choose a CRS for its part of the world"};
    Defaults defaults;
    defaults.grid = Grid::covering(plane, extent, extent.longerSide() / std::max(settings.size, 2));
    defaults.method.radiusMetres = defaults.grid.cellMetres();
    defaults.condition = settings.condition;
    return defaults;
}

} // namespace isofield
