#include "engine/sources/feed.h"

#include "engine/sources/demo_feed.h"
#include "engine/sources/files/file_feed.h"
#include "engine/sources/files/window_stream.h"
#include "engine/sources/filtered_feed.h"
#include "engine/sources/sources.h"

#include <cassert>

namespace isofield {
namespace {

class NoReadings final : public BatchCursor {
public:
    std::optional<ReadingBatch> next() override { return std::nullopt; }
};

} // namespace

std::unique_ptr<BatchCursor> Feed::read(Time) const {
    return std::make_unique<NoReadings>();
}

std::unique_ptr<WindowSource> Feed::windows(const std::vector<WindowSpec>& specs, const Crs& plane, Time from) const {
    std::vector<WindowShape> shapes;
    shapes.reserve(specs.size());
    for (const WindowSpec& spec : specs) {
        assert(!spec.filter);
        shapes.push_back(spec.shape);
    }
    return std::make_unique<WindowStream>(*this, shapes, plane, from);
}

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
