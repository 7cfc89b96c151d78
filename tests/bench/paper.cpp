#include "engine/base/platform.h"
#include "engine/base/text.h"

#include "engine/pipeline/study/comparison.h"

#include "tests/bench/bench.h"
#include "tests/support/query_job.h"
#include "tests/support/scratch_folder.h"

#include <cstdio>

namespace isofield::bench {
namespace {

void printRows(const std::string& job, QueryPlanner& planner, Options options, std::size_t windows, Time from,
               ThreadPool& pool) {
    for (const char* neighbors : {"4", "all"}) {
        options["neighbors"] = neighbors;
        std::vector<Plan> plans;
        for (const char* algorithm : algorithmNames) {
            options["algorithm"] = algorithm;
            plans.push_back(planner.plan(options, {}, pool).plan);
        }
        const std::vector<AlgorithmRecord> records =
            compareAlgorithms({plans, planner.sources().feeds()}, windows, pool, {}, from);
        for (std::size_t i = 0; i < records.size(); ++i) {
            const AlgorithmRecord& r = records[i];
            std::printf("%s,%s,%s,%.3f,%ju,%ju,%ju,%ju\n", job.c_str(), neighbors, algorithmNames[i], r.medianMs(),
                        std::uintmax_t{r.passingCells}, std::uintmax_t{r.missedCells}, std::uintmax_t{r.regions},
                        std::uintmax_t{r.missedRegions});
        }
    }
}

} // namespace

void repeatPaper(const std::string& campFire) {
    constexpr std::size_t windows = 12;
    ThreadPool pool;
    const ScratchFolder folder;
    std::puts("source,readings,percent,neighbors,algorithm,ms,passing,missed_cells,regions,missed_regions");
    // Each scenario starts at a time at which each plume is wide enough for 38% of the cells.
    for (const auto& [name, start] :
         {std::pair{"cambridge", "2024-06-03T09:42-04:00"}, {"fukushima", "2011-03-15T15:00+09:00"}})
        for (int sensors = 16'384; sensors <= 262'144; sensors *= 2) {
            std::string scenario = contentsOf(resourcePath(std::string{"scenarios/"} + name + ".toml"));
            scenario.replace(scenario.find("262144"), 6, std::to_string(sensors));
            QueryPlanner planner;
            planner.open({{{defaultStream, {"demo:" + folder.write("scenario.toml", scenario)}}}}, {}, pool);
            const Plan whole = planner.plan({{"above", "none"}}, {}, pool).plan;
            const Time from = parseTime(start).value();
            const Duration slide = std::get<TimeWindow>(whole.find<CutWindows>()->shape).slide;
            const FramePtr middle =
                Stepper{planner.sources().feeds(), whole, pool}.seek(from + windows / 2 * slide).at(0);
            for (const int percent : {10, 28, 38})
                printRows(name + ("," + std::to_string(sensors) + "," + std::to_string(percent)), planner,
                          {{"above", formatNumber(thresholdFor(middle->field, percent / 100.0))}}, windows, from, pool);
        }

    QueryPlanner planner;
    planner.open({{{defaultStream, {campFire}}}}, {}, pool);
    printRows("camp-fire,,", planner, {{"above", "55.4"}}, SIZE_MAX, dawnOfTime, pool);
}

} // namespace isofield::bench
