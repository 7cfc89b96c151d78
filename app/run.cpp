#include "app/commands.h"
#include "app/console.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/exec/evaluator.h"
#include "engine/exec/player.h"
#include "engine/io/formats/writers/alert_messages.h"
#include "engine/io/formats/writers/json_lines.h"
#include "engine/model/plan/explain.h"
#include "engine/model/plan/option_values.h"
#include "engine/pipeline/alerting/alerting.h"
#include "engine/pipeline/frame_files.h"
#include "engine/query/assembly.h"
#include "engine/sources/imagery/image_set.h"
#include "engine/sources/live/live_feed.h"
#include "engine/sources/sources.h"

#include <algorithm>
#include <future>
#include <set>
#include <thread>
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

/// A name that users typed, as that of a folder.
std::string folderFor(const Output& output) {
    std::string name = (output.query > 0 ? std::to_string(output.query) + "-" : "") + output.name;
    std::replace_if(
        name.begin(), name.end(), [](char c) { return c == '/' || c == '.' || (c >= 0 && c < ' '); }, '_');
    return name;
}

/// One `isofield run`.
class Run {
public:
    Run(const Request& request, const Project& job)
        : m_request{request}, m_options{job.options}, m_settings{parseSettings(m_options)},
          m_alerts{alertsOf(m_settings, job.rules)}, m_kinds{kindsOf(request)}, m_folder{request.path("out")},
          m_spec{job.spec}, m_view{job.view} {
        if (m_alerts.rules.empty() && !(m_alerts.journal.empty() && m_alerts.targets.empty()))
            throw UsageError{m_alerts.journal.empty() ? "--notify" : "--journal", "no rule raises alerts",
                             "give --alert too"};
        std::ignore =
            std::tuple{request.speed(), request.frames(), request.threads()}; // wrong usage shows before a long load
        onInterrupt([interrupt = m_interrupt] { interrupt.request_stop(); });
        m_pool.emplace(request.threads());
    }

    /// Nullopt if it only explains.
    std::optional<RowCounts> execute() {
        try {
            const bool live = anyIsLive(m_spec.sources(), m_settings.read);
            m_assembly.open(m_spec, m_options, {*m_pool, m_interrupt.get_token()},
                            live ? LoadListener{printNotice} : m_progress.listener());
            m_progress.clear();
            const std::stop_callback onSignal{m_interrupt.get_token(), [watched = m_assembly.watched()] {
                                                  for (const auto& folders : watched)
                                                      folders->finish();
                                              }};
            if (!m_alerts.rules.empty() && !m_request.own.contains("explain"))
                openAlertManager();
            const std::optional<RowCounts> rows = m_assembly.live().empty() ? replay() : watch();
            m_sentry = {};
            if (m_alertManager)
                m_alertManager->finish(std::chrono::seconds{3});
            return rows;
        } catch (const Cancelled&) {
            m_progress.clear();
            printError("interrupted before the first window");
            RowCounts rows = m_progress.rows();
            rows.dropped += std::exchange(rows.used, 0);
            return rows;
        }
    }

private:
    /// Sources can go stale before there is any plan.
    void openAlertManager() {
        const auto status = [live = m_assembly.live(), folders = m_assembly.watched()] {
            return statusOf(live, folders);
        };
        const auto print = [](const Alert& alert) { printOutput(alertObject(alert).done() + "\n"); };
        m_alertManager.emplace(m_alerts, m_settings.live.link, isExercise(m_assembly.feeds()),
                               AlertManager::Listener{print, printNotice});
        if (status())
            m_sentry = std::jthread{[this, status](const std::stop_token& stop) {
                for (; !stop.stop_requested(); std::this_thread::sleep_for(std::chrono::milliseconds{100}))
                    try {
                        m_alertManager->observe(sourcesIn(status()));
                    } catch (const IoError&) { // the output is gone, which ends the run at its next frame
                    }
            }};
    }

    /// One raster has the folder to itself, and several have one each within it.
    void openFiles(const Plan& plan) {
        std::vector<Output> rasters = plan.outputs();
        std::erase_if(rasters, [&](const Output& output) { return plan[output.node].flow != Flow::Raster; });
        for (const Output& output : m_folder ? rasters : std::vector<Output>{})
            m_files.try_emplace({output.query, output.name},
                                std::filesystem::path{*m_folder} / (rasters.size() > 1 ? folderFor(output) : ""),
                                m_kinds, printNotice);
    }

    /// Nullopt if it only explains.
    std::optional<Plan> fit(const Workers& workers) {
        std::set<std::string> titles;
        for (const auto& [name, feed] : m_assembly.feeds())
            if (titles.insert(feed->info().scene.title).second)
                printOrigin(feed->info().scene);
        FrameNeeds needs = m_folder ? m_kinds.needs() : FrameNeeds{};
        needs.everyCell = needs.everyCell || m_alertManager;
        needs.sensors = m_alertManager.has_value();
        needs.timing = m_request.own.contains("timing");
        const FittedPlan fitted = m_assembly.plan(m_options, needs, workers);
        if (m_request.own.contains("explain")) {
            printFit(fitted);
            printOutput(fitted.explanation);
            if (fitted.plan.map)
                printOutput("For each frame:\n" + explain(fitted.plan, Evaluator{fitted.plan}.remarks()));
            return std::nullopt;
        }
        if (m_alertManager) {
            m_alertManager->watch(m_alerts.rules, layersOf(fitted.plan), m_alerts.minAreaKm2);
            m_alertManager->setFittedMap(fittedMapOf(fitted));
            m_alertManager->applyQueuedCommands();
        }
        openFiles(fitted.plan);
        printFit(fitted);
        if (canMissCells(m_settings.algorithm))
            printNotice({Notice::Level::Warning,
                         nameOf(m_settings.algorithm) + std::string{" can miss cells and whole regions; auto cannot"}});
        m_assembly.record(m_options, fitted.fitted, workers, printNotice);
        return fitted.plan;
    }

    void publish(const Frame& frame) {
        // Files come first, so that a script which waits for the line finds them.
        if (m_folder && frame.hasRaster && !frame.preview)
            m_files.at({frame.query, frame.name}).write(frame, m_view);
        printOutput(frameLine(frame, m_request.own.contains("timing")) + "\n");
        m_reached = frame.end;
        if (frame.offGrid > 0 && !std::exchange(m_warned, true))
            printNotice({Notice::Level::Warning,
                         "frame " + std::to_string(frame.number) + " has " + countOf(frame.offGrid, "reading") +
                             " beyond the grid's reach, counted in off_grid; to map them, widen --extent"});
    }

    /// To the end, to the last frame that is wanted, or to an interrupt.
    void play(const Plan& plan, const std::stop_token& interrupt) {
        bool stopped = false;
        std::promise<void> outcome;
        std::future<void> ended = outcome.get_future();
        std::optional<Player> player;
        const auto onFrames = [&, most = m_request.mostFrames()](const Frames& frames) {
            for (const FramePtr& frame : frames) {
                publish(*frame);
                if (frame->number + 1 == most && !frame->preview)
                    player->finish();
            }
            if (m_alertManager)
                m_alertManager->observe(frames);
        };
        const auto onStop = [&](const std::exception_ptr& failure) {
            if (!std::exchange(stopped, true))
                failure ? outcome.set_exception(failure) : outcome.set_value();
        };
        player.emplace(m_assembly.feeds(), std::vector{plan}, *m_pool,
                       Player::Listener{.frames = onFrames, .stopped = onStop, .notice = printNotice});
        player->setSpeed(m_request.speed());
        player->play();
        const std::stop_callback onSignal{interrupt, [&] { player->finish(); }};
        ended.get();
        if (m_reached == dawnOfTime && plan.map && rows().rejected > 0 && !m_interrupt.stop_requested())
            throw IoError{"", "no scan could be used", "see the warnings above"};
        if (m_reached == dawnOfTime && !m_interrupt.stop_requested())
            printNotice({Notice::Level::Warning, "no frame was made; check the times that the query keeps"});
    }

    [[nodiscard]] RowCounts rows() const {
        RowCounts all;
        for (const auto& [name, feed] : m_assembly.feeds())
            all += feed->rows(m_reached);
        return all;
    }

    std::optional<RowCounts> replay() {
        const auto plan = fit({*m_pool, m_interrupt.get_token()});
        if (plan) // folders that are followed end on an interrupt, and what they have is played out
            play(*plan, m_assembly.watched().empty() ? m_interrupt.get_token() : std::stop_token{});
        return plan ? std::optional{rows()} : std::nullopt;
    }

    /// An interrupt ends the sources, and all else follows from that.
    std::optional<RowCounts> watch() {
        const auto& feeds = m_assembly.live();
        m_assembly.record(m_options, {}, *m_pool, printNotice);
        const std::stop_callback onSignal{m_interrupt.get_token(), [&] {
                                              for (const auto& feed : feeds)
                                                  feed->finish();
                                          }};
        if (const auto duration = m_assembly.listeningTime()) {
            const auto heard = [&](Duration time) {
                return std::any_of(feeds.begin(), feeds.end(), [&](auto& feed) { return feed->hasListenedFor(time); });
            };
            while (feeds.size() > 1 && !heard({}))
                std::this_thread::sleep_for(std::chrono::milliseconds{50});
            const auto first =
                std::find_if(feeds.begin(), feeds.end() - 1, [](auto& feed) { return feed->hasListenedFor({}); });
            (*first)->listenFor({}, {});
            if (!heard(*duration))
                printError("fitting the map on the first " + formatDuration(*duration) +
                           " of readings; to start at once, give --extent, --radius and --window");
            (*first)->listenFor(*duration, {});
        }
        const auto isBarren = [](const auto& feed) { return feed->status().ended && feed->status().rows().used == 0; };
        if (std::none_of(feeds.begin(), feeds.end(), isBarren)) {
            const auto plan = fit(*m_pool);
            if (!plan)
                return std::nullopt;
            play(*plan, {});
        }
        for (const auto& feed : feeds)
            feed->close();
        for (const auto& feed : feeds)
            feed->checkOutcome(m_interrupt.stop_requested());
        return rows();
    }

    const Request& m_request;
    Options m_options;
    Settings m_settings;
    AlertOptions m_alerts;
    FileKinds m_kinds;
    std::optional<std::string> m_folder;
    QuerySpec m_spec;
    ProjectView m_view;
    std::stop_source m_interrupt;
    std::optional<ThreadPool> m_pool; // its threads must start after signals are set aside
    LoadProgress m_progress;
    Assembly m_assembly;
    std::map<std::pair<std::size_t, std::string>, FrameFiles> m_files; // by query and column
    Time m_reached = dawnOfTime;
    bool m_warned = false;
    std::optional<AlertManager> m_alertManager;
    std::jthread m_sentry; // tells it of stale sources
};

} // namespace

int runCommand(const Request& request) {
    const Project job = request.project();
    if (const auto rows = request.savesProject(job) ? std::nullopt : Run{request, job}.execute())
        printOutput(summaryLine(*rows) + "\n");
    return 0;
}

} // namespace isofield
