#pragma once

#include "engine/runtime/assembly.h"
#include "engine/runtime/player.h"
#include "ui/models/session.h"

namespace isofield {

/// What the background makes of a session's wishes.
struct Session::Prepared {
    Inquiry inquiry;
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
    std::vector<Example> products{};
    WatchList watchList{};
};

/// The open streams of a session. It is made and ended in the background, since both take time.
struct Session::Job {
    Job(Inquiry asked, Options given, Playback wanted, std::vector<Rule> own, std::shared_ptr<const Clock> time)
        : inquiry{std::move(asked)}, options{std::move(given)}, playback{wanted}, rules{std::move(own)},
          clock{std::move(time)}, assembly{clock} {}

    /// Opens or reads again what the wishes need, and plans them. For the background thread.
    [[nodiscard]] Prepared prepare(const Inquiry& asked, const Options& given, const Study& study,
                                   const Workers& workers, const LoadListener& listener);

    // As it was opened.
    const Inquiry inquiry;
    const Options options;
    const Playback playback;
    const std::vector<Rule> rules;
    const std::shared_ptr<const Clock> clock;
    AlertDesk::Listener alertListener;
    /// The job before it, which may have its journal.
    std::weak_ptr<Job> previous;

    /// Null until there is a rule. It is made in the background, and then any thread may use it.
    std::atomic<std::shared_ptr<AlertDesk>> desk;
    std::string journal; // that desk's; for the background thread

    Assembly assembly; // for the background thread

    // For the GUI thread, once it has the job.
    std::vector<std::shared_ptr<LiveFeed>> live;
    std::vector<std::shared_ptr<ImageSet>> watched;
    std::vector<std::string> firstQueries;
    std::optional<Duration> listeningTime;

    Mailbox mailbox;
    std::optional<Player> player;
};

} // namespace isofield
