#include "ui/models/session.h"

#include "engine/core/text.h"
#include "engine/fit/planner.h"
#include "engine/runtime/player.h"

#include <cmath>
#include <utility>

namespace isofield {
namespace {

constexpr Needs displayNeeds{.everyCell = true, .outlines = true, .sensors = true};
constexpr double usualWindowsPerSecond = 3;

} // namespace

/// One open feed. It is made and destroyed in the background, since both take time.
struct Session::Job {
    Job(const std::vector<std::string>& sources, std::shared_ptr<const Feed> opened)
        : feed{std::move(opened)}, planner{sources, feed} {}

    std::shared_ptr<const Feed> feed;
    Planner planner; // for the background thread

    std::mutex mutex;
    DrawingPtr newest; // not yet collected
    std::uint64_t readingsSoFar = 0;

    std::optional<Player> player;
};

Session::Session(unsigned threads, std::shared_ptr<Clock> clock)
    : m_pool{threads}, m_clock{clock ? std::move(clock) : std::make_shared<Clock>()} {}

Session::~Session() {
    m_loading.request_stop();
    m_planning.request_stop();
    dispose(std::move(m_job));
}

void Session::dispose(std::shared_ptr<Job> job) {
    if (job)
        m_background.run([job = std::move(job)] { job->player.reset(); });
}

const FeedInfo& Session::feed() const {
    return m_job->feed->info();
}

Duration Session::slide() const {
    const WindowShape& shape = m_plan.find<CutWindows>()->shape;
    if (const auto* timed = std::get_if<TimeWindow>(&shape))
        return timed->slide;
    const double share = std::min(1.0, double(std::get<CountWindow>(shape).slide) / feed().expectedReadings);
    return std::max(Duration{1}, std::chrono::round<Duration>((feed().last - feed().first) * share));
}

void Session::open(std::vector<std::string> sources, Options options, Playback playback) {
    std::exchange(m_loading, {}).request_stop();
    m_background.run(
        [this, sources = std::move(sources), options = std::move(options), playback, stop = m_loading.get_token()] {
            const auto deliver = [&](std::function<void()> result) {
                m_background.deliver([stop, result = std::move(result)] {
                    if (!stop.stop_requested())
                        result();
                });
            };
            const QString name = QString::fromStdString(printable(join(sources)));
            std::vector<Notice> notices;
            const auto progress = [&](const RowCounts&, std::optional<double> share) {
                deliver([this, name, share] { Q_EMIT loading(name, share.value_or(-1)); });
            };
            try {
                progress({}, std::nullopt);
                const Workers workers{m_pool, stop};
                const LoadListener listener{[&](const Notice& notice) { notices.push_back(notice); }, progress};
                const auto job =
                    std::make_shared<Job>(sources, openFeed(sources, parseSettings(options).read, workers, listener));
                const FittedPlan planned{job->planner.plan(options, displayNeeds, workers)};
                deliver([=, this] {
                    m_planning.request_stop();
                    dispose(std::exchange(m_job, job));
                    start(planned, options, playback);
                    for (const Notice& notice : notices)
                        Q_EMIT noticed(notice);
                });
            } catch (...) {
                deliver([this, error = std::current_exception()] { Q_EMIT failed(error); });
            }
        });
}

void Session::start(const FittedPlan& planned, const Options& options, Playback playback) {
    Job* job = m_job.get();
    const auto ifCurrent = [this, weak = std::weak_ptr{m_job}](std::function<void()> result) {
        m_background.deliver([this, weak, result = std::move(result)] {
            if (m_job == weak.lock())
                result();
        });
    };
    const auto publish = [this, job, ifCurrent, playback](const Frames& frames) {
        const FramePtr& frame = frames[0];
        if (playback.frames && frame->number + 1 >= std::size_t(*playback.frames))
            job->player->finish();
        auto drawing = std::make_shared<const Drawing>(frame);
        const std::uint64_t readings = job->feed->countUpTo(frame->end);
        const std::lock_guard lock{job->mutex};
        job->readingsSoFar = readings;
        if (!std::exchange(job->newest, std::move(drawing)))
            ifCurrent([this] { collect(); });
    };
    const auto stop = [this, ifCurrent](const std::exception_ptr& failure) {
        ifCurrent([this, failure] { stopped(failure); });
    };
    job->player.emplace(job->feed, std::vector{planned.plan}, m_pool, Player::Listener{publish, stop}, m_clock);

    m_drawing = nullptr;
    adopt(planned, options);
    m_speed = playback.speed.value_or(usualWindowsPerSecond * toSeconds(slide()));
    Q_EMIT opened();
    Q_EMIT planChanged();
    Q_EMIT drawingChanged();
    setSpeed(m_speed);
    seek(scene().opensAt.value_or(dawnOfTime));
    play();
}

void Session::adopt(const FittedPlan& planned, const Options& options) {
    m_options = options;
    m_fitted = planned.fitted;
    m_plan = planned.plan;
    m_warnings = planned.notices;
}

void Session::setOptions(const Options& options) {
    if (!m_job)
        return;
    std::exchange(m_planning, {}).request_stop();
    m_background.run([this, job = m_job, options, stop = m_planning.get_token()] {
        try {
            Workers{m_pool, stop}.throwIfStopped();
            const FittedPlan planned{job->planner.plan(options, displayNeeds, {m_pool, stop})};
            m_background.deliver([this, weak = std::weak_ptr{job}, planned, options] {
                if (m_job != weak.lock())
                    return;
                if (planned.plan != m_plan)
                    m_job->player->setPlans({planned.plan});
                adopt(planned, options);
                Q_EMIT planChanged();
            });
        } catch (const Cancelled&) { // newer options follow
        } catch (const std::exception& error) {
            m_background.deliver([this, reason = QString::fromUtf8(error.what())] { Q_EMIT optionsRefused(reason); });
        }
    });
}

void Session::collect() {
    std::unique_lock lock{m_job->mutex};
    DrawingPtr drawing = std::exchange(m_job->newest, nullptr);
    const std::uint64_t readings = m_job->readingsSoFar;
    lock.unlock();

    m_drawing = std::move(drawing);
    if (!m_rateTimer.isValid() || readings < m_rateBase) {
        m_rateTimer.start();
        m_rateBase = readings;
    } else if (const double seconds = double(m_rateTimer.nsecsElapsed()) / 1e9;
               seconds >= 1 || m_readingsPerSecond == 0) {
        m_readingsPerSecond = double(readings - std::exchange(m_rateBase, readings)) / seconds;
        m_rateTimer.start();
    }
    Q_EMIT drawingChanged();
}

void Session::stopped(const std::exception_ptr& failure) {
    m_atEnd = !failure && m_drawing && m_drawing->frame->end >= feed().last;
    setPlaying(false);
    if (failure)
        Q_EMIT failed(failure);
    else
        Q_EMIT ended();
}

void Session::setPlaying(bool playing) {
    m_playing = playing;
    m_rateTimer.invalidate();
    Q_EMIT playbackChanged();
}

void Session::play() {
    if (m_atEnd)
        seek(dawnOfTime);
    m_job->player->play();
    setPlaying(true);
}

void Session::pause() {
    m_job->player->pause();
    setPlaying(false);
}

void Session::step() {
    m_job->player->step();
    setPlaying(false);
}

void Session::seek(Time time) {
    m_job->player->seek(time);
    m_atEnd = false;
    setPlaying(m_playing);
}

void Session::setSpeed(double speed) {
    m_speed = speed;
    m_job->player->setSpeed(std::isfinite(speed) ? std::optional{speed} : std::nullopt);
    Q_EMIT playbackChanged();
}

} // namespace isofield
