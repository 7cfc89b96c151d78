#include "app/commands.h"
#include "app/console.h"
#include "engine/core/platform.h"
#include "engine/core/text.h"
#include "engine/output/frame_files.h"
#include "engine/output/json_lines.h"
#include "engine/plan/option_values.h"
#include "engine/runtime/player.h"

#include "engine/feeds/record_feed.h"
#include "engine/feeds/sources.h"
#include "engine/live/live_feed.h"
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
        if (files && !frame->preview)
            files->write(*frame, frame->range);
        printOutput(frameLine(*frame, request.own.contains("timing")) + "\n");
        reached = frame->end;
        if (frame->offGrid > 0 && !std::exchange(warned, true))
            printNotice({Notice::Level::Warning,
                         "frame " + std::to_string(frame->number) + " has " + countOf(frame->offGrid, "reading") +
                             " beyond the grid's reach, counted in off_grid; to map them, widen --extent"});
        if (frame->number + 1 == frames && !frame->preview)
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

/// One `isofield run`.
class Run {
public:
    explicit Run(const Request& request)
        : m_request{request}, m_settings{parseSettings(request.options)}, m_kinds{kindsOf(request)},
          m_folder{request.path("out")} {
        std::ignore =
            std::tuple{request.speed(), request.frames(), request.threads()}; // wrong usage shows before a long load
        checkSources(request.operands, m_settings.read);
        checkRecordingPath(m_settings.live.record, request.operands);
        onInterrupt([interrupt = m_interrupt] { interrupt.request_stop(); });
        m_pool.emplace(request.threads());
    }

    RowCounts execute() {
        try {
            return anyIsLive(m_request.operands, m_settings.read) ? watch() : replay();
        } catch (const Cancelled&) {
            m_progress.clear();
            printError("interrupted before the first window");
            RowCounts rows = m_progress.rows();
            rows.dropped += std::exchange(rows.used, 0);
            return rows;
        }
    }

private:
    [[nodiscard]] Workers workers() { return {*m_pool, m_interrupt.get_token()}; }

    void openFiles() {
        if (m_folder && !m_files)
            m_files.emplace(*m_folder, m_kinds, printNotice);
    }

    FittedPlan fit(const std::shared_ptr<const Feed>& feed, const Workers& fitters) {
        Needs needs = m_folder ? m_kinds.needs() : Needs{};
        needs.timing = m_request.own.contains("timing");
        FittedPlan fitted = Planner{m_request.operands, feed}.plan(m_request.options, needs, fitters);
        openFiles();
        printFit(fitted);
        if (canMissCells(m_settings.algorithm))
            printNotice({Notice::Level::Warning,
                         nameOf(m_settings.algorithm) + std::string{" can miss cells and whole regions; auto cannot"}});
        return fitted;
    }

    RowCounts replay() {
        const auto feed = openFeed(m_request.operands, m_settings.read, workers(), m_progress.listener());
        m_progress.clear();
        printOrigin(feed->info().scene);
        const FittedPlan fitted = fit(feed, workers());
        if (!m_settings.live.record.empty())
            recordFeed(*feed, m_settings.live.record,
                       settingsToRecord(m_request.options, fitted.fitted, feed->info().presets), workers(),
                       printNotice);
        return feed->rows(playThrough(m_request, feed, fitted.plan, *m_pool, m_files, m_interrupt.get_token()));
    }

    /// An interrupt ends the sources, and all else follows from that.
    RowCounts watch() {
        openFiles();
        const auto feed = openLiveFeed(m_request.operands, m_settings.read, m_settings.live, workers(), {printNotice});
        feed->setSettings(settingsToRecord(m_request.options, {}));
        const std::stop_callback onSignal{m_interrupt.get_token(), [&] { feed->finish(); }};
        if (const auto duration = listeningTimeFor(m_settings)) {
            feed->listenFor({}, {});
            if (!feed->hasListenedFor(*duration))
                printError("fitting the map on the first " + formatDuration(*duration) +
                           " of readings; to start at once, give --extent, --radius and --window");
            feed->listenFor(*duration, {});
        }
        if (const LiveStatus status = feed->status(); !status.ended || status.rows().used > 0) {
            const FittedPlan fitted = fit(feed->sample(), *m_pool);
            feed->setSettings(settingsToRecord(m_request.options, fitted.fitted));
            playThrough(m_request, feed, fitted.plan, *m_pool, m_files, {});
        }
        feed->close();
        feed->checkOutcome(m_interrupt.stop_requested());
        return feed->rows({});
    }

    const Request& m_request;
    Settings m_settings;
    FileKinds m_kinds;
    std::optional<std::string> m_folder;
    std::stop_source m_interrupt;
    std::optional<ThreadPool> m_pool; // its threads must start after signals are set aside
    LoadProgress m_progress;
    std::optional<FrameFiles> m_files;
};

} // namespace

int runCommand(const Request& request) {
    printOutput(summaryLine(Run{request}.execute()) + "\n");
    return 0;
}

} // namespace isofield
