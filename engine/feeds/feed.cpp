#include "engine/feeds/feed.h"

#include "engine/core/text.h"
#include "engine/feeds/demo_feed.h"
#include "engine/feeds/file_feed.h"

#include <filesystem>

namespace isofield {
namespace {

constexpr std::string_view demoPrefix = "demo:";

} // namespace

double FeedInfo::expectedWindows(const WindowShape& shape) const {
    if (const auto* timed = std::get_if<TimeWindow>(&shape))
        return toSeconds(last - first) / toSeconds(timed->slide) + 1;
    return std::max(1.0, expectedReadings / double(std::get<CountWindow>(shape).slide));
}

void checkSources(const std::vector<std::string>& sources) {
    if (sources.empty())
        throw UsageError{"", "no source is given", "name a CSV file, or demo:fukushima"};
    for (const std::string& source : sources) {
        if (source.starts_with(demoPrefix)) {
            if (sources.size() > 1)
                throw UsageError{source, "a demo cannot be merged with another source", "give it alone"};
            continue;
        }
        if (source == "-")
            throw UsageError{source, "this version reads no live sources",
                             "to read piped CSV as a file, name /dev/stdin"};
        if (const std::size_t scheme = source.find("://"); scheme != std::string::npos)
            throw UsageError{source.substr(0, scheme + 3), "this version reads no live sources", "name a CSV file"};
        std::error_code error;
        const auto status = std::filesystem::status(source, error);
        if (error)
            throw IoError{source, lowerCase(error.message()), "check the name and the folder that you are in"};
        if (std::filesystem::is_directory(status))
            throw IoError{source, "this is a folder", "name the CSV files in it"};
    }
}

std::shared_ptr<const Feed> openFeed(const std::vector<std::string>& sources, const ReadOptions& options,
                                     const Workers& workers, const LoadListener& listener) {
    checkSources(sources);
    if (sources[0].starts_with(demoPrefix))
        return openDemo(sources[0].substr(demoPrefix.size()), options);
    return openFiles(sources, options, workers, listener);
}

} // namespace isofield
