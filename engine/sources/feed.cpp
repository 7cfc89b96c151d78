#include "engine/sources/feed.h"

#include "engine/sources/demo_feed.h"
#include "engine/sources/files/file_feed.h"
#include "engine/sources/filtered_feed.h"
#include "engine/sources/sources.h"

namespace isofield {

double FeedInfo::expectedWindows(const WindowShape& shape) const {
    if (const auto* timed = std::get_if<TimeWindow>(&shape))
        return toSeconds(usualLast - usualFirst) / toSeconds(timed->slide) + 1;
    return std::max(1.0, expectedReadings / double(std::get<CountWindow>(shape).slide));
}

std::shared_ptr<const Feed> openFeed(const std::vector<std::string>& sources, const ReadOptions& options,
                                     const Workers& workers, const LoadListener& listener) {
    checkSources(sources, options);
    if (anyIsLive(sources, options))
        throw UsageError{"", "this needs sources that end",
                         "keep a live feed with 'isofield run --record FILE', and name that file"};
    if (!sources[0].starts_with(demoPrefix))
        return openFiles(sources, options, workers, listener);
    auto demo = openDemo(sources[0].substr(demoPrefix.size()), options);
    return options.where ? filtered(demo, *options.where, workers, options.whereOnlyCounts) : demo;
}

} // namespace isofield
