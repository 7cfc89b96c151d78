#include "tests/support/csv_job.h"

#include "engine/base/text.h"
#include "engine/exec/evaluator.h"
#include "engine/exec/window_batch_stream.h"
#include "tests/support/scratch_folder.h"

namespace isofield {

CsvJob::CsvJob(const std::vector<std::string>& files, Options given, unsigned threads)
    : options{std::move(given)}, pool{threads} {
    const ScratchFolder folder;
    std::vector<std::string> paths;
    paths.reserve(files.size());
    for (const std::string& text : files)
        paths.push_back(folder.write("feed" + std::to_string(paths.size()) + ".csv", text));
    LoadListener listener;
    listener.notice = [this](const Notice& notice) { notices += notice.text + "\n"; };
    planner.open({{{defaultStream, paths}}}, options, pool, listener);
    feed = planner.sources().feeds().at(defaultStream);
}

std::vector<Reading> CsvJob::readings() const {
    std::vector<Reading> all;
    for (const auto cursor = feed->read(dawnOfTime); const auto batch = cursor->next();)
        for (std::size_t i = 0; i < batch->size(); ++i)
            all.push_back((*batch)[i]);
    return all;
}

std::string describeReading(const Reading& reading, const SensorNames& names) {
    return join({names.nameOf(reading.id), formatTime(reading.time), formatNumber(reading.position.x),
                 formatNumber(reading.position.y), formatNumber(reading.value)},
                " ") +
           "\n";
}

std::string CsvJob::described() const {
    std::string text;
    for (const Reading& reading : readings())
        text += describeReading(reading, feed->names());
    return text;
}

FittedPlan CsvJob::fit() {
    return planner.plan(options, {.everyCell = true, .outlines = true}, pool);
}

std::vector<Frame> CsvJob::frames() {
    const Plan plan = fit().plan;
    Evaluator evaluator{plan};
    FeedCache feeds{planner.sources().feeds()};
    WindowBatchStream batches{feeds, windowSpecsOf(plan), plan.grid().crs, dawnOfTime, pool};
    std::vector<Frame> all;
    while (const auto batch = batches.next({}))
        all.push_back(evaluator.evaluate(batch->windows[0], pool));
    return all;
}

} // namespace isofield
