#pragma once

#include "engine/feeds/feed.h"
#include "engine/plan/plan.h"
#include "engine/plan/settings.h"
#include "ui/models/background.h"
#include "ui/models/drawing.h"

#include <QElapsedTimer>

#include "engine/live/status.h"
#include <QTimer>
#include <deque>

namespace isofield {

class Clock;
struct FittedPlan;

struct Playback {
    /// Times real time. By default, three windows a second.
    std::optional<double> speed{};
    /// End after this many frames.
    std::optional<int> frames{};
    /// A preview can be the last of those.
    bool previewsCount = false;
};

/// What the window wants beyond one plain map.
struct Study {
    /// Options that each add to the session's own, for maps side by side.
    std::vector<Options> variants{};
    /// Only its trace, order and error count.
    Needs needs{};
    friend bool operator==(const Study&, const Study&) = default;
};

/// How long each variant took over one window.
struct WindowTimes {
    std::size_t window = 0;
    std::vector<double> ms;
};

/// The feed that the window shows, its plan and its playback. It knows no widget. Call it on the GUI thread only:
/// every call returns at once, and the answer comes as a signal.
class Session final : public QObject {
    Q_OBJECT
public:
    explicit Session(unsigned threads, std::shared_ptr<Clock> clock = nullptr);
    ~Session() override;

    /// Starts playing once loaded, or once a live feed is fitted. Until then, and if that fails, the previous feed
    /// stays.
    void open(std::vector<std::string> sources, Options options, Playback playback = {});
    void cancelLoading();
    /// Files are read again for this.
    void setExcluded(const std::vector<std::string>& sensors);
    /// Fits what the options leave open again, on a live feed's latest readings.
    void refit();
    /// Plans the same feed with other options. If they are refused, the old ones stay.
    void setOptions(const Options& options);
    /// Its variants must hold valid options.
    void setStudy(const Study& study);

    void play();
    void pause();
    void step();
    void seek(Time time);
    /// Infinity is flat out.
    void setSpeed(double speed);

    [[nodiscard]] bool isOpen() const { return m_job != nullptr; }
    [[nodiscard]] bool isLive() const { return isOpen() && feed().live; }
    /// Of the live feed that is open, or is about to be.
    [[nodiscard]] const std::optional<LiveStatus>& liveStatus() const { return m_liveStatus; }
    /// Set while all sources of the open feed are stale.
    [[nodiscard]] std::optional<Time> silentSince() const {
        return m_liveStatus && !m_waiting ? m_liveStatus->silentSince : std::nullopt;
    }
    [[nodiscard]] bool isPlaying() const { return m_playing; }
    [[nodiscard]] bool isAtEnd() const { return m_atEnd; }
    [[nodiscard]] double speed() const { return m_speed; }
    /// Over the last second or so of playing.
    [[nodiscard]] double readingsPerSecond() const { return m_playing ? m_readingsPerSecond : 0; }
    /// The newest frame; null before the first. The display may skip frames, but the engine evaluates every window.
    [[nodiscard]] DrawingPtr drawing() const { return m_drawings.empty() ? nullptr : m_drawings[0]; }
    /// That frame and, in a study of variants, those of the others.
    [[nodiscard]] const std::vector<DrawingPtr>& drawings() const { return m_drawings; }
    /// Of the latest windows under the current variants, with none skipped.
    [[nodiscard]] const std::deque<WindowTimes>& times() const { return m_times; }
    [[nodiscard]] const Study& study() const { return m_study; }

    // These need an open feed.
    [[nodiscard]] const FeedInfo& feed() const;
    [[nodiscard]] const Scene& scene() const { return m_scene; }
    [[nodiscard]] const std::vector<std::string>& sources() const;
    [[nodiscard]] std::string nameOf(SensorId sensor) const;
    [[nodiscard]] std::vector<std::string> excluded() const;
    [[nodiscard]] const Plan& plan() const { return m_plan; }
    [[nodiscard]] const Options& options() const { return m_options; }
    [[nodiscard]] const Options& fitted() const { return m_fitted; }
    /// About the current plan.
    [[nodiscard]] const std::vector<Notice>& warnings() const { return m_warnings; }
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
    void drawingChanged();
    void playbackChanged();
    /// The feed, or the frames that were asked for, ran out.
    void ended();
    /// About the feed that is open.
    void noticed(const isofield::Notice& notice);
    void failed(const std::exception_ptr& error);

private:
    struct Job;

    using Deliver = std::function<void(std::function<void()>)>;

    // In session_sources.cpp.
    void load(const std::shared_ptr<Job>& job);
    /// A failure ends the load, and a newer load makes the work moot.
    void inBackground(std::function<void(const Workers&, const Deliver&)> work);
    void connectTo(const std::shared_ptr<Job>& job, const Job* old, LoadListener listener, const Workers& workers,
                   const Deliver& deliver);
    void watchLive();
    void dispose(std::shared_ptr<Job> job);

    /// `again` says that it is the open feed, read anew.
    void start(const std::shared_ptr<Job>& next, const FittedPlan& planned, bool again);
    void startPlayer(const Plan& plan);
    void replan();
    void adopt(const FittedPlan& planned, const Options& options);
    void collect();
    void measureRate(std::uint64_t readingsSoFar);
    void stopped(const std::exception_ptr& failure);
    void setPlaying(bool playing);

    ThreadPool m_pool;
    std::shared_ptr<Clock> m_clock;
    std::stop_source m_loading;
    std::stop_source m_planning;
    std::stop_source m_alive;
    std::shared_ptr<Job> m_job;
    Scene m_scene;

    std::shared_ptr<Job> m_waiting; // a live feed that is not yet fitted
    bool m_fitting = false;
    std::optional<LiveStatus> m_liveStatus;
    QTimer m_liveTimer;
    Options m_options;
    Options m_fitted;
    Plan m_plan;
    std::vector<Notice> m_warnings;
    Options m_wanted; // may not be answered yet
    Study m_study;
    std::vector<Plan> m_running;
    std::vector<DrawingPtr> m_drawings;
    std::deque<WindowTimes> m_times;
    bool m_playing = false;
    bool m_atEnd = false;
    double m_speed = 1;

    QElapsedTimer m_rateTimer;
    std::uint64_t m_rateBase = 0;
    double m_readingsPerSecond = 0;

    Background m_background; // last, so that its jobs end before anything that they use
};

} // namespace isofield
