#include "ui/models/session.h"

#include "engine/core/text.h"
#include "engine/fit/planner.h"
#include "engine/runtime/player.h"

#include <cmath>
#include <utility>

namespace isofield {
namespace {

constexpr double usualWindowsPerSecond = 3;
constexpr std::size_t timesKept = 120;

/// An algorithm that can miss cells is always checked, so that the window can say what it missed.
FittedPlan planForDisplay(Planner& planner, const Options& options, const Study& study, const Workers& workers) {
    Needs needs = study.needs;
    needs.everyCell = needs.outlines = needs.sensors = true;
    needs.timing = !study.variants.empty();
    FittedPlan planned = planner.plan(options, needs, workers);
    const auto* predicate = planned.plan.find<ApplyPredicate>();
    planned.plan.needs.trace |= needs.timing || (predicate && canMissCells(predicate->algorithm));
    return planned;
}

bool computeAlike(std::vector<Plan> a, std::vector<Plan> b) {
    for (std::vector<Plan>* plans : {&a, &b})
        for (Plan& plan : *plans)
            plan.needs = {};
    return a == b;
}

} // namespace

/// One open feed. It is made and destroyed in the background, since both take time.
struct Session::Job {
    Job(const std::vector<std::string>& sources, std::shared_ptr<const Feed> opened)
        : feed{std::move(opened)}, planner{sources, feed} {}

    std::shared_ptr<const Feed> feed;
    Planner planner; // for the background thread

    std::mutex mutex;
    std::vector<DrawingPtr> newest; // not yet collected
    std::vector<WindowTimes> times;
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
    return std::max(Duration{1},
                    std::chrono::round<Duration>((feed().last - feed().first) / feed().expectedWindows(shape)));
}

void Session::open(std::vector<std::string> sources, Options options, Playback playback) {
    std::exchange(m_loading, {}).request_stop();
    m_background.run(
        [this, sources = std::move(sources), options = std::move(options), playback, stop = m_loading.get_token()] {
            const auto deliver = [&](std::function<void()> result) { m_background.deliver(std::move(result), stop); };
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
                const FittedPlan planned = planForDisplay(job->planner, options, {}, workers);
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
        std::vector<DrawingPtr> drawings;
        WindowTimes times{frame->number, {}};
        for (const FramePtr& each : frames) {
            drawings.push_back(std::make_shared<const Drawing>(each));
            if (each->trace && each->trace->order.empty())
                times.ms.push_back(each->trace->ms);
        }
        const std::uint64_t readings = job->feed->countUpTo(frame->end);
        const std::lock_guard lock{job->mutex};
        job->readingsSoFar = readings;
        if (times.ms.size() == frames.size())
            job->times.push_back(std::move(times));
        if (std::exchange(job->newest, std::move(drawings)).empty())
            ifCurrent([this] { collect(); });
    };
    const auto stop = [this, ifCurrent](const std::exception_ptr& failure) {
        ifCurrent([this, failure] { stopped(failure); });
    };
    job->player.emplace(job->feed, std::vector{planned.plan}, m_pool, Player::Listener{publish, stop}, m_clock);

    m_drawings.clear();
    m_times.clear();
    m_running = {planned.plan};
    m_wanted = options;
    adopt(planned, options);
    m_speed = playback.speed.value_or(usualWindowsPerSecond * toSeconds(slide()));
    Q_EMIT opened();
    Q_EMIT planChanged();
    Q_EMIT drawingChanged();
    setSpeed(m_speed);
    seek(scene().opensAt.value_or(dawnOfTime));
    play();
    if (m_study != Study{})
        replan();
}

void Session::adopt(const FittedPlan& planned, const Options& options) {
    m_options = options;
    m_fitted = planned.fitted;
    m_plan = planned.plan;
    m_warnings = planned.notices;
}

void Session::setOptions(const Options& options) {
    m_wanted = options;
    replan();
}

void Session::setStudy(const Study& study) {
    if (std::exchange(m_study, study) != study)
        replan();
}

void Session::replan() {
    if (!m_job)
        return;
    std::exchange(m_planning, {}).request_stop();
    m_background.run([this, job = m_job, options = m_wanted, study = m_study, stop = m_planning.get_token()] {
        // Newer wishes, or another feed, make the answer moot.
        const auto deliver = [&](std::function<void()> result) { m_background.deliver(std::move(result), stop); };
        try {
            const Workers workers{m_pool, stop};
            workers.throwIfStopped();
            const FittedPlan planned = planForDisplay(job->planner, options, study, workers);
            std::vector<Plan> plans(study.variants.empty(), planned.plan);
            for (Options variant : study.variants) {
                variant.insert(options.begin(), options.end());
                plans.push_back(planForDisplay(job->planner, variant, study, workers).plan);
            }
            deliver([this, planned, plans, options] {
                if (!computeAlike(plans, m_running))
                    m_times.clear();
                if (std::exchange(m_running, plans) != plans)
                    m_job->player->setPlans(plans);
                adopt(planned, options);
                Q_EMIT planChanged();
            });
        } catch (const std::exception& error) {
            deliver([this, reason = QString::fromUtf8(error.what())] {
                m_wanted = m_options;
                Q_EMIT optionsRefused(reason);
            });
        }
    });
}

void Session::collect() {
    std::unique_lock lock{m_job->mutex};
    m_drawings = std::exchange(m_job->newest, {});
    std::vector<WindowTimes> times = std::exchange(m_job->times, {});
    const std::uint64_t readings = m_job->readingsSoFar;
    lock.unlock();

    for (WindowTimes& latest : times) {
        if (!m_times.empty() && m_times.back().window == latest.window)
            m_times.pop_back();
        if (latest.ms.size() == m_running.size())
            m_times.push_back(std::move(latest));
        if (m_times.size() > timesKept)
            m_times.pop_front();
    }
    measureRate(readings);
    Q_EMIT drawingChanged();
}

void Session::measureRate(std::uint64_t readingsSoFar) {
    if (m_rateTimer.isValid() && readingsSoFar >= m_rateBase) {
        const double seconds = double(m_rateTimer.nsecsElapsed()) / 1e9;
        if (seconds < 1 && m_readingsPerSecond > 0)
            return;
        m_readingsPerSecond = double(readingsSoFar - m_rateBase) / seconds;
    }
    m_rateBase = readingsSoFar;
    m_rateTimer.start();
}

void Session::stopped(const std::exception_ptr& failure) {
    m_atEnd = !failure && drawing() && drawing()->frame->end >= feed().last;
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
