#pragma once

#include "engine/pipeline/alerting/alert_manager.h"
#include "engine/query/assembly.h"
#include "ui/models/background_thread.h"
#include "ui/models/frame_buffer.h"
#include "ui/models/layer_set.h"
#include "ui/models/watch_list.h"
#include <QElapsedTimer>
#include <QTimer>
#include <deque>

namespace isofield {

class Player;

struct Playback {
    /// Times real time. By default, three windows a second, or where there are images, one scan.
    std::optional<double> speed{};
    /// End after this many frames.
    std::optional<int> frames{};
    /// A preview can be the last of those.
    bool previewsCount = false;
};

/// What the window wants beyond one plain map.
struct Study {
    /// Options that each add to the session's own, for maps side by side. With queries, they are left out.
    std::vector<Options> variants{};
    /// Only its trace, order and error count.
    FrameNeeds needs{};
    friend bool operator==(const Study&, const Study&) = default;
};

/// The streams that the window shows, their plan and their playback. It knows no widget. Call it on the GUI thread
/// only: every call returns at once, and the answer comes as a signal.
class Session final : public QObject {
    Q_OBJECT
public:
    explicit Session(unsigned threads, std::shared_ptr<Clock> clock = nullptr);
    ~Session() override;

    /// Starts playing once loaded, or once a live feed is fitted. Until then, and if that fails, the previous feed
    /// stays.
    void ask(QuerySpec spec, Options options, Playback playback = {});
    void openProject(const Project& project, Playback playback = {});
    /// The same, for one stream and no query.
    void open(std::vector<std::string> sources, Options options, Playback playback = {});
    void cancelLoading();
    /// Files are read again for this.
    void setExcluded(const std::vector<std::string>& sensors);
    /// Fits what the options leave open again, on a live feed's latest readings.
    void refit();
    /// Plans the same streams with other options. If they are refused, the old ones stay.
    void setOptions(const Options& options);
    /// The same for queries. Files are read again for columns that they did not need so far.
    void setQueries(std::vector<std::string> queries);
    /// Its variants must hold valid options.
    void setStudy(const Study& study);
    void showLayer(std::size_t index);
    void outlineLayer(std::size_t index, bool on);
    // These are about the shown layer.
    void restyleLayer(const LayerStyle& look);
    void moveLayer(bool up);
    /// Images are read and worked out only there. If some have no cell in it, that is a failure, and the old one stays.
    void setFocus(std::optional<Focus> focus);

    /// Those beside the one that the options make.
    void setRules(std::vector<Rule> rules);
    /// It does nothing unless there has been a rule.
    void actOnAlerts(const std::function<void(AlertManager&)>& act);

    /// While it is, the frames of a replay raise no alert.
    void setRehearsing(bool rehearsing);

    void setPresentation(Presentation presentation);
    /// For showing times. Empty is the feed's own. Throws UsageError for a name that is not known.
    void setZone(const std::string& name);

    void play();
    /// On a live feed, this and `seek` look back. That is a second evaluation, while the live one and its alerts go on.
    /// Options that are set meanwhile hold only for it, and any other change of the plan ends it.
    void pause();
    void step();
    void seek(Time time);
    void goLive();
    /// Infinity is flat out.
    void setSpeed(double speed);
    /// A feed that ends starts again.
    void setLooping(bool looping);

    [[nodiscard]] bool isOpen() const { return m_job != nullptr; }
    [[nodiscard]] bool isLive() const { return isOpen() && feed().live; }
    /// A live feed is waited for. What is open meanwhile is about to go.
    [[nodiscard]] bool isConnecting() const { return m_waiting != nullptr; }
    /// Of the live feeds that are open, or are about to be.
    [[nodiscard]] const std::optional<LiveStatus>& liveStatus() const { return m_liveStatus; }
    /// Set while all sources of an open stream are stale.
    [[nodiscard]] std::optional<Time> silentSince() const {
        return m_liveStatus && !m_waiting ? m_liveStatus->silentSince : std::nullopt;
    }
    [[nodiscard]] bool isLookingBack() const { return m_review != nullptr; }
    /// It is live, and shows the present.
    [[nodiscard]] bool isCurrent() const { return isLive() && !isLookingBack(); }
    /// The plan that it looks back with is not the live one.
    [[nodiscard]] bool isTrying() const;
    /// The end of the latest window that a live feed has closed.
    [[nodiscard]] std::optional<Time> present() const { return m_present.now; }
    [[nodiscard]] bool isLooping() const { return m_looping; }
    [[nodiscard]] bool isPlaying() const { return m_playing; }
    [[nodiscard]] bool isAtEnd() const { return m_atEnd; }
    [[nodiscard]] double speed() const { return m_speed; }
    /// Over the last second or so of playing.
    [[nodiscard]] double readingsPerSecond() const { return m_playing ? m_readingsPerSecond : 0; }
    /// The end of the latest whole window that is shown.
    [[nodiscard]] std::optional<Time> now() const { return m_now; }
    [[nodiscard]] const LayerSet& layers() const { return m_layers; }
    /// The shown layer's newest frame, or null. The display may skip frames, but the engine evaluates every window.
    [[nodiscard]] DrawingPtr drawing() const { return m_layers.shown().drawing; }
    /// That frame and, in a study of variants, those of the others.
    [[nodiscard]] const std::vector<DrawingPtr>& drawings() const { return m_drawings; }
    /// The latest frames of a live feed that have the current plan's cells, the oldest first.
    [[nodiscard]] std::span<const FramePtr> recentFrames() const {
        return isTrying() ? std::span<const FramePtr>{} : m_recent;
    }
    /// Of the latest windows under the current variants, with none skipped.
    [[nodiscard]] const std::deque<WindowTimes>& times() const { return m_times; }
    [[nodiscard]] const Study& study() const { return m_study; }
    /// A rule watches a live feed.
    [[nodiscard]] bool isOnWatch() const;
    /// Null until there has been a rule, unless a live feed has a journal.
    [[nodiscard]] std::shared_ptr<AlertManager> alertManager() const;
    [[nodiscard]] const WatchList& watchList() const { return m_watchList; }
    [[nodiscard]] const Clock& clock() const { return *m_clock; }
    [[nodiscard]] ThreadPool& pool() { return m_pool; }

    // These need an open feed.
    /// That of the first stream, with the times of all.
    [[nodiscard]] const FeedInfo& feed() const { return m_info; }
    [[nodiscard]] const Feeds& feeds() const { return m_feeds; }
    [[nodiscard]] const Scene& scene() const { return m_scene; }
    /// The job as it stands, with as much of its view as a session knows.
    [[nodiscard]] Project project() const;
    /// That of the project as it was opened.
    [[nodiscard]] const ProjectView& firstView() const;
    [[nodiscard]] const std::vector<Rule>& rules() const { return m_rules; }
    [[nodiscard]] const Presentation& presentation() const { return m_presentation; }
    [[nodiscard]] const std::string& zoneName() const { return m_zoneName; }
    [[nodiscard]] const QuerySpec& spec() const { return m_spec; }
    [[nodiscard]] std::vector<std::string> excluded() const;
    /// As far as they are known.
    [[nodiscard]] std::vector<std::string> columns() const;
    /// The image streams, and the ready products that they allow.
    [[nodiscard]] const std::vector<std::string>& bands() const { return m_bands; }
    [[nodiscard]] const std::vector<QueryTemplate>& products() const { return m_products; }
    /// The first that the plan reads, if any.
    [[nodiscard]] std::optional<std::string> sensorStream() const;
    [[nodiscard]] const FittedPlan& planned() const { return m_planned; }
    [[nodiscard]] const Plan& plan() const { return m_planned.plan; }
    [[nodiscard]] const Options& options() const { return m_options; }
    [[nodiscard]] const Options& fitted() const { return m_planned.fitted; }
    /// About the current plan.
    [[nodiscard]] const std::vector<Notice>& warnings() const { return m_planned.notices; }
    /// Some query leaves its window to the options.
    [[nodiscard]] bool usesDefaultWindow() const { return m_usesDefaultWindow; }
    /// The data time from one window to the next; for count windows, its mean.
    [[nodiscard]] Duration slide() const;

Q_SIGNALS:
    /// `share` is negative where it is not known.
    void loading(const QString& what, double share);
    void loadingEnded();
    /// A live feed is being opened, and notices are about it from now on.
    void connecting();
    void opened();
    void liveChanged();
    /// A live feed's values have outgrown the scene's range.
    void rangeChanged();
    void planChanged();
    void optionsRefused(const QString& reason);
    void queriesRefused(const std::exception_ptr& error);
    /// Another is shown, or outlined.
    void layersChanged();
    void layersRestyled();
    void drawingChanged();
    /// After that, if it was for a whole window.
    void momentShown();
    /// A live feed has new frames, whether or not they are shown.
    void presentChanged();
    void playbackChanged();
    void presentationChanged();
    /// Its state has.
    void alertChanged(const isofield::Alert& alert);
    /// The list of them has, in any way.
    void alertsChanged();
    /// The feed, or the frames that were asked for, ran out.
    void ended();
    /// About the feed that is open.
    void noticed(const isofield::Notice& notice);
    void failed(const std::exception_ptr& error);

private:
    struct Job;
    struct Prepared;
    struct Review;

    using Deliver = std::function<void(std::function<void()>)>;

    // In session_sources.cpp.
    /// A failure ends the load, and a newer load makes the work moot.
    void inBackground(std::function<void(const Workers&, const Deliver&)> work);
    /// Its notices may come on any thread, at any later time.
    [[nodiscard]] LoadListener listenerFor(const QuerySpec& spec, const Deliver& deliver);
    void connectTo(const std::shared_ptr<Job>& job, Job* old, const Workers& workers, const Deliver& deliver);
    void watchLive();
    void dispose(std::shared_ptr<Job> job);

    // In session_project.cpp.
    void takeView(const ProjectView& view);

    // In session_review.cpp.
    void lookBack(Time time);
    void startReview();
    void tryOut(const Prepared& prepared);
    void seekInReview(Time time);
    void reviewEnded(const std::exception_ptr& failure);
    void dropReview();
    void keepPresent(const FrameBuffer::Post& post);

    // In session_alerts.cpp.
    [[nodiscard]] AlertManager::Listener alertListener();
    void watchAlerts(const Prepared& prepared);

    // In session_plans.cpp.
    void replan();
    void switchTo(const Prepared& prepared);
    void adopt(const Prepared& prepared);

    void start(const std::shared_ptr<Job>& next, const Prepared& prepared);
    void startPlayer();
    [[nodiscard]] double usualSpeed() const;
    /// That of what is shown; null while the past is being read.
    [[nodiscard]] Player* player() const;
    void collect();
    void show(FrameBuffer::Post& post);
    void showDrawings(const std::vector<DrawingPtr>& variants = {});
    void measureRate(std::uint64_t readingsSoFar);
    void stopped(const std::exception_ptr& failure);
    void setPlaying(bool playing);

    ThreadPool m_pool;
    std::shared_ptr<Clock> m_clock;
    std::stop_source m_loading;
    std::stop_source m_planning;
    std::stop_source m_alive;
    std::shared_ptr<Job> m_job;
    std::shared_ptr<Job> m_waiting; // a live feed that is not yet fitted
    bool m_fitting = false;
    bool m_rereading = false;
    std::optional<LiveStatus> m_liveStatus;
    QTimer m_liveTimer;

    // These may not be answered yet.
    Options m_wanted;
    std::vector<std::string> m_wantedQueries;
    std::optional<Focus> m_wantedFocus;
    std::vector<Rule> m_wantedRules;
    Study m_study;

    QuerySpec m_spec;
    Options m_options;
    std::vector<Rule> m_rules;
    FittedPlan m_planned;
    std::vector<Plan> m_running;
    Feeds m_feeds;
    FeedInfo m_info;
    Scene m_scene;
    WatchList m_watchList;
    std::vector<std::string> m_columns;
    std::vector<std::string> m_bands;
    std::vector<QueryTemplate> m_products;
    bool m_usesDefaultWindow = true;
    std::size_t m_generation = 0; // rises with each change of queries or feeds

    LayerSet m_layers;
    std::vector<DrawingPtr> m_drawings;
    std::vector<FramePtr> m_recent;
    std::deque<WindowTimes> m_times;
    std::optional<Time> m_now;
    bool m_playing = false;
    bool m_atEnd = false;
    double m_speed = 1;
    bool m_looping = false;
    QTimer m_loopTimer;
    Presentation m_presentation;
    std::string m_zoneName;

    /// Of a live feed, for coming back to.
    struct Present {
        std::shared_ptr<const Prepared> prepared;
        std::vector<DrawingPtr> drawings;
        std::optional<Time> now;
        bool ended = false;
    } m_present;
    std::shared_ptr<Review> m_review;

    QElapsedTimer m_rateTimer;
    std::uint64_t m_rateBase = 0;
    double m_readingsPerSecond = 0;

    BackgroundThread m_background; // last, so that its jobs end before anything that they use
};

} // namespace isofield
