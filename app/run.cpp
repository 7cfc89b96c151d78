#include "app/commands.h"
#include "app/console.h"
#include "engine/core/platform.h"
#include "engine/core/text.h"
#include "engine/output/frame_files.h"
#include "engine/output/json_lines.h"
#include "engine/plan/option_values.h"
#include "engine/runtime/player.h"

#include <future>
#include <utility>

namespace isofield {
namespace {

FileKinds kindsOf(const Request& request) {
    if (!request.own.contains("write"))
        return {};
    if (!request.own.contains("out"))
        throw UsageError{"--write", "there is no folder to write to", "give --out too"};
    std::array<bool, 4> wanted{};
    for (const std::string& kind : split(request.own.at("write"), ','))
        readOption("write", kind, [&] { wanted[readChoice(kind, {"field", "result", "regions", "png"})] = true; });
    return {wanted[0], wanted[1], wanted[2], wanted[3]};
}

/// Plays to the end, to the last frame that is wanted, or to an interrupt. Returns the end of the last window.
Time playThrough(const Request& request, const std::shared_ptr<const Feed>& feed, const Plan& plan, ThreadPool& pool,
                 std::optional<FrameFiles>& files, const std::stop_token& interrupt) {
    const std::size_t frames = request.mostFrames();
    Time reached = dawnOfTime;
    bool warned = false, stopped = false;
    std::promise<void> outcome;
    std::future<void> ended = outcome.get_future();
    std::optional<Player> player;
    const auto publish = [&](const Frames& published) {
        const FramePtr& frame = published[0];
        // Files come first, so that a script which waits for the line finds them.
        if (files)
            files->write(*frame, feed->info().scene.range);
        printOutput(frameLine(*frame, request.own.contains("timing")) + "\n");
        reached = frame->end;
        if (frame->offGrid > 0 && !std::exchange(warned, true))
            printNotice({Notice::Level::Warning,
                         "frame " + std::to_string(frame->number) + " has " + countOf(frame->offGrid, "reading") +
                             " beyond the grid's reach, counted in off_grid; to map them, widen --extent"});
        if (frame->number + 1 == frames)
            player->finish();
    };
    player.emplace(feed, std::vector{plan}, pool, Player::Listener{publish, [&](const std::exception_ptr& failure) {
                                                                       if (!std::exchange(stopped, true))
                                                                           failure ? outcome.set_exception(failure)
                                                                                   : outcome.set_value();
                                                                   }});
    player->setSpeed(request.speed());
    player->play();
    const std::stop_callback onSignal{interrupt, [&] { player->finish(); }};
    ended.get();
    return reached;
}

} // namespace

int runCommand(const Request& request) {
    const Settings settings = parseSettings(request.options);
    const FileKinds kinds = kindsOf(request);
    const auto folder = request.path("out");
    std::ignore = std::tuple{request.speed(), request.frames()}; // wrong usage shows before a long load

    std::stop_source interrupt;
    onInterrupt([interrupt] { interrupt.request_stop(); });
    ThreadPool pool{request.threads()};
    const Workers workers{pool, interrupt.get_token()};
    RowCounts rows;
    try {
        const auto feed = openFeed(request.operands, settings.read, workers,
                                   {printNotice, [&](const RowCounts& soFar, std::optional<double>) { rows = soFar; }});
        printOrigin(feed->info().scene);
        Needs needs = folder ? kinds.needs() : Needs{};
        needs.timing = request.own.contains("timing");
        const FittedPlan fitted = Planner{request.operands, feed}.plan(request.options, needs, workers);
        std::optional<FrameFiles> files;
        if (folder)
            files.emplace(*folder, kinds, printNotice);
        printFit(fitted);
        if (canMissCells(settings.algorithm))
            printNotice({Notice::Level::Warning,
                         nameOf(settings.algorithm) + std::string{" can miss cells and whole regions; auto cannot"}});
        rows = feed->rows(playThrough(request, feed, fitted.plan, pool, files, interrupt.get_token()));
    } catch (const Cancelled&) {
        printError("interrupted before the first window");
        rows.dropped += std::exchange(rows.used, 0);
    }
    printOutput(summaryLine(rows) + "\n");
    return 0;
}

} // namespace isofield
