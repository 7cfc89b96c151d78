#pragma once

#include "engine/exec/player.h"
#include "engine/pipeline/history_snapshot.h"
#include "engine/query/assembly.h"
#include "ui/models/session.h"

namespace isofield {

/// What the background makes of a session's wishes.
struct Session::Prepared {
    QuerySpec spec;
    Options options;
    FittedPlan planned;
    /// One for each variant, or else the planned one.
    std::vector<Plan> plans{};
    Feeds feeds{};
    std::vector<std::shared_ptr<LiveFeed>> live{};
    std::vector<std::string> columns{};
    bool usesDefaultWindow = true;
    std::vector<std::shared_ptr<ImageSet>> watched{};
    std::vector<std::string> bands{};
    std::vector<QueryTemplate> products{};
    WatchList watchList{};
    std::vector<Rule> rules{};
    Study study{};
    /// It is only for looking back.
    bool isTrial = false;
};

/// The open streams of a session. It is made and ended in the background, since both take time.
struct Session::Job {
    Job(Project job, Playback wanted, std::shared_ptr<const Clock> time)
        : spec{std::move(job.spec)}, options{std::move(job.options)}, rules{std::move(job.rules)},
          view{std::move(job.view)}, playback{wanted}, clock{std::move(time)}, assembly{clock} {}

    // These are for the background thread.
    /// Opens or reads again what the wishes need, and plans them.
    [[nodiscard]] Prepared prepare(const Project& wishes, const Study& study, const Workers& workers,
                                   const LoadListener& listener);
    /// The same, as it was opened.
    [[nodiscard]] Prepared prepare(const Workers& workers, const LoadListener& listener) {
        return prepare({spec, options, rules}, {}, workers, listener);
    }
    /// Once there is a rule, or a journal that may have alerts of an earlier run.
    void openAlertManager(const AlertOptions& alerts, const Options& given);
    /// Only plans what is open.
    [[nodiscard]] Prepared plan(const Options& given, const Study& study, const Workers& workers);

    // As it was opened.
    const QuerySpec spec;
    const Options options;
    const std::vector<Rule> rules;
    const ProjectView view;
    const Playback playback;
    const std::shared_ptr<const Clock> clock;
    AlertManager::Listener alertListener;
    /// The job before it, which may have its journal.
    std::weak_ptr<Job> previous;

    /// Null until there is a rule. It is made in the background, and then any thread may use it.
    std::atomic<std::shared_ptr<AlertManager>> alertManager;
    /// Frames are not shown to it.
    std::atomic<bool> isRehearsing = false;
    std::string journal; // that desk's; for the background thread

    Assembly assembly; // for the background thread

    // For the GUI thread, once it has the job.
    std::vector<std::shared_ptr<LiveFeed>> live;
    std::vector<std::shared_ptr<ImageSet>> watched;
    std::vector<std::string> firstQueries;
    /// That of its demos.
    Presentation presentation;
    std::optional<Duration> listeningTime;

    FrameBuffer frameBuffer;
    std::optional<Player> player;
};

/// A second evaluation of a live feed, over what it has kept.
struct Session::Review {
    /// The latest window that had closed when it began.
    Time last;
    /// Where it is to start.
    Time wanted;
    std::stop_source reading{};
    std::optional<HistorySnapshot> past{};
    FrameBuffer frameBuffer{};
    std::optional<Player> player{};
};

} // namespace isofield
