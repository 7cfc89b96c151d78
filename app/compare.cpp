#include "app/commands.h"
#include "app/console.h"
#include "app/text_table.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/io/formats/imagery/image_source.h"
#include "engine/pipeline/study/comparison.h"
#include "engine/pipeline/study/validation.h"

#include <cmath>
#include <set>

namespace isofield {
namespace {

std::string nameOf(std::optional<int> neighbors) {
    return neighbors ? std::to_string(*neighbors) : "all";
}

std::string rounded(double number, int digits) {
    return std::isfinite(number) ? formatNumber(roundToDigits(number, digits)) : "";
}

TextTable algorithmTable(const Request& request, Pipeline& pipeline, ThreadPool& pool, const std::stop_token& stop) {
    std::vector<Options> variants;
    variants.reserve(algorithmNames.size());
    for (const char* name : algorithmNames)
        variants.push_back({{"algorithm", name}});
    const BoundPlans bound = pipeline.plan({.variants = variants}, stop).bound;
    const std::vector<Plan>& plans = bound.plans;
    const auto records = compareAlgorithms(bound, request.mostFrames(), pool, stop);
    printError("over " + countOf(records[0].ms.size(), "window") +
               ": ms is the median for a window, and the counts are sums");

    TextTable table{{"algorithm", "tile", "neighbors", "ms", "interpolated", "passing", "missed_cells", "regions",
                     "missed_regions"}};
    for (std::size_t i = 0; i < plans.size(); ++i) {
        const ApplyPredicate& predicate = *plans[i].find<ApplyPredicate>();
        const AlgorithmRecord& record = records[i];
        table.push_back({nameOf(predicate.algorithm),
                         usesTiles(predicate.algorithm) ? std::to_string(predicate.tileSide) : "",
                         nameOf(plans[i].find<Interpolate>()->method.neighbors), rounded(record.medianMs(), 3)});
        for (const std::uint64_t count :
             {record.interpolatedCells, record.passingCells, record.missedCells, record.regions, record.missedRegions})
            table.back().push_back(std::to_string(count));
    }
    return table;
}

/// The plan's own k, power and radius, and some on each side. A time scale that was not given follows the radius.
std::vector<IdwMethod> methodsAround(const IdwMethod& own, bool timeScaleGiven) {
    std::vector<IdwMethod> methods;
    for (const double factor : {0.5, 1.0, 2.0})
        for (const std::optional<int> neighbors : std::set<std::optional<int>>{1, 4, 9, own.neighbors})
            for (const double power : std::set{1.0, 2.0, 3.0, own.power}) {
                if (neighbors == 1 && power != own.power) // one reading has no weights
                    continue;
                IdwMethod& method = methods.emplace_back(own);
                method.radiusMetres *= factor;
                method.metresPerSecond *= timeScaleGiven ? 1 : factor;
                method.neighbors = neighbors;
                method.power = power;
            }
    return methods;
}

/// Every window if `--frames` says how many. Otherwise about 60, or as few as 3 where they are large.
std::size_t strideFor(const Request& request, const FeedInfo& feed, const WindowShape& shape) {
    if (request.frames())
        return 1;
    const double windows = feed.expectedWindows(shape), each = feed.expectedReadings / windows;
    return std::size_t(std::max(1.0, windows / std::clamp(500'000 / each, 3.0, 60.0)));
}

TextTable validationTable(const Request& request, const Plan& plan, const Feed& feed, const Workers& workers) {
    const bool timeScaleGiven = parseSettings(request.options, feed.info().presets).metresPerSecond.has_value();
    const std::vector<IdwMethod> methods = methodsAround(plan.find<Interpolate>()->method, timeScaleGiven);
    const std::size_t stride = strideFor(request, feed.info(), plan.find<CutWindows>()->shape);
    Validation validation = validate(feed, plan, methods, request.mostFrames(), stride, workers);
    if (validation.windows == 0) // gaps made the feed shorter than it seemed
        validation = validate(feed, plan, methods, request.mostFrames(), 1, workers);
    printError("five-fold validation on " + countOf(validation.windows, "window") + ", with blocks of " +
               formatMetres(roundToDigits(validation.blockMetres, 4)) + "; errors count only where coverage is");

    TextTable table{{"held_out", "radius", "neighbors", "power", "readings", "coverage", "mae", "rmse", "passing",
                     "misses", "false_alarms"}};
    for (const Skill& skill : validation.skills) {
        table.push_back({skill.holdOut == HoldOut::Sensors ? "sensors" : "blocks",
                         formatMetres(roundToDigits(skill.method.radiusMetres, 6)), nameOf(skill.method.neighbors),
                         formatNumber(skill.method.power), std::to_string(skill.readings), rounded(skill.coverage(), 3),
                         rounded(skill.meanAbsoluteError(), 4), rounded(skill.rootMeanSquareError(), 4)});
        for (const std::uint64_t count : {skill.passing, skill.misses, skill.falseAlarms})
            table.back().push_back(plan.find<ApplyPredicate>() ? std::to_string(count) : "");
    }
    return table;
}

} // namespace

int compareCommand(const Request& request) {
    request.refuseProjects();
    const Settings settings = parseSettings(request.options);
    const bool validating = request.own.contains("validate");
    if (request.options.contains("algorithm"))
        throw UsageError{"--algorithm", "compare runs every algorithm", "leave it out"};
    std::ignore = request.frames(); // wrong usage shows before a long load

    std::stop_source interrupt;
    onInterrupt([interrupt] { interrupt.request_stop(); });
    for (const std::string& source : request.operands)
        if (isImageSource(source, settings.read))
            throw UsageError{source, "it is an image, and the algorithms are for sensors' readings",
                             "map it with isofield view or run"};
    ThreadPool pool{request.threads()};
    const Workers workers{pool, interrupt.get_token()};
    try {
        LoadProgress progress;
        Pipeline pipeline{
            {{{{defaultStream, request.operands}}}, request.options}, {.load = progress.listener()}, pool};
        pipeline.open(workers.stop());
        progress.clear();
        const PlannedJob fitted = pipeline.plan({}, workers.stop());
        const std::shared_ptr<const Feed> feed = fitted.bound.feeds.at(defaultStream);
        if (!validating && !fitted.plan.find<ApplyPredicate>())
            throw UsageError{"", "the algorithms have nothing to search for", "give --above or --below"};
        printOrigin(feed->info().scene);
        printFit(fitted);
        const TextTable table = validating ? validationTable(request, fitted.plan, *feed, workers)
                                           : algorithmTable(request, pipeline, pool, interrupt.get_token());
        printOutput(request.own.contains("csv") ? commaSeparated(table) : aligned(table));
    } catch (const Cancelled&) {
        printError("interrupted before there was a result");
    }
    return 0;
}

} // namespace isofield
