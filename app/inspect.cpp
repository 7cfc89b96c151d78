#include "app/commands.h"
#include "app/console.h"
#include "engine/core/text.h"
#include "engine/feeds/preview.h"
#include "engine/feeds/rows/column_names.h"
#include "engine/feeds/sources.h"
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <unordered_set>

namespace isofield {
namespace {

constexpr std::size_t readingsShown = 5;
constexpr std::size_t mostSensorsCounted = 1'000'000;

void printFact(const std::string& label, const std::string& text) {
    if (!text.empty())
        printOutput(label + std::string(12 - label.size(), ' ') + printable(text) + "\n");
}

void printPreview(const Preview& preview) {
    printFact("file", preview.name + (preview.files > 1 ? ", the first of " + formatCount(preview.files) : ""));
    printFact("format", preview.format + (preview.wide ? "; a column for each station" : ""));
    printFact("columns", preview.header.size() <= 60 ? join(preview.header) : listNames(preview.header));
    printFact("read with", asCommandLine(preview.options));
    std::size_t shown = 0;
    for (const Preview::Row& row : preview.rows)
        if (row.reading && shown < readingsShown)
            printFact(shown++ == 0 ? "readings" : "",
                      join({row.sensor.empty() ? "-" : row.sensor, formatTime(row.reading->time),
                            formatNumber(row.reading->position.x) + "," + formatNumber(row.reading->position.y),
                            formatNumber(row.reading->value)},
                           "  "));
}

void printContents(const Feed& feed) {
    Box bounds;
    float least = HUGE_VALF, most = -HUGE_VALF;
    std::unordered_set<std::uint64_t> sensors;
    for (const auto cursor = feed.read(dawnOfTime); const auto batch = cursor->next();)
        for (std::size_t i = 0; i < batch->size(); ++i) {
            bounds.include({batch->x[i], batch->y[i]});
            least = std::min(least, batch->value[i]);
            most = std::max(most, batch->value[i]);
            if (sensors.size() <= mostSensorsCounted)
                sensors.insert(sensorKeyOf((*batch)[i]));
        }
    const FeedInfo& info = feed.info();
    const RowCounts rows = feed.rows(info.last);
    printFact("rows", formatCount(rows.rows()) + ": " + formatCount(rows.used) + " used" +
                          (rows.used < rows.rows() ? ", " + describeUnused(rows) : ""));
    printFact("sensors", sensors.size() > mostSensorsCounted ? "over " + formatCount(mostSensorsCounted)
                                                             : formatCount(sensors.size()));
    printFact("times", formatTime(info.first) + " to " + formatTime(info.last));
    printFact("extent", join({formatNumber(bounds.west), formatNumber(bounds.south), formatNumber(bounds.east),
                              formatNumber(bounds.north)},
                             ",") +
                            " in " + info.crs.text());
    printFact("values",
              formatNumber(least) + " to " + formatNumber(most) + (feed.unit().empty() ? "" : " " + feed.unit()));
    printFact("settings", asCommandLine(info.presets));
}

} // namespace

int inspectCommand(const Request& request) {
    const ReadOptions options = parseSettings(request.options).read;
    checkSources(request.operands, options);
    ThreadPool pool{request.threads()};
    const Workers workers{pool};

    // A pipe can be read only once, and a demo has no rows to show.
    const auto isOnDisk = [](const std::string& source) {
        std::error_code absent;
        return std::filesystem::is_regular_file(source, absent) || std::filesystem::is_directory(source, absent);
    };
    if (std::all_of(request.operands.begin(), request.operands.end(), isOnDisk)) {
        const Preview preview = previewFiles(request.operands, options, workers);
        printPreview(preview);
        if (preview.problem)
            std::rethrow_exception(preview.problem);
    }
    const auto feed = openFeed(request.operands, options, workers, LoadProgress{}.listener());
    printOrigin(feed->info().scene);
    printContents(*feed);
    return 0;
}

} // namespace isofield
