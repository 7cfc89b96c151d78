#include "ui/models/session.h"

#include "ui/models/job.h"

#include <cmath>
#include <utility>

namespace isofield {
namespace {

constexpr double usualWindowsPerSecond = 3;
constexpr std::size_t timesKept = 120;

bool computeAlike(std::vector<Plan> a, std::vector<Plan> b) {
    for (std::vector<Plan>* plans : {&a, &b})
        for (Plan& plan : *plans)
            plan.needs = {};
    return a == b;
}

} // namespace

FittedPlan planForDisplay(Planner& planner, const Options& options, const Study& study, const Workers& workers) {
    Needs needs = study.needs;
    needs.everyCell = needs.outlines = needs.sensors = true;
    needs.timing = !study.variants.empty();
    FittedPlan planned = planner.plan(options, needs, workers);
    const auto* predicate = planned.plan.find<ApplyPredicate>();
    planned.plan.needs.trace |= needs.timing || (predicate && canMissCells(predicate->algorithm));
    return planned;
}

Session::Session(unsigned threads, std::shared_ptr<Clock> clock)
    : m_pool{threads}, m_clock{clock ? std::move(clock) : std::make_shared<Clock>()} {
    m_liveTimer.setInterval(250);
    connect(&m_liveTimer, &QTimer::timeout, this, &Session::watchLive);
}

Session::~Session() {
    m_loading.request_stop();
    m_planning.request_stop();
    m_alive.request_stop();
    dispose(std::move(m_waiting));
    dispose(std::move(m_job));
}

const FeedInfo& Session::feed() const {
    return m_job->feed->info();
}

Duration Session::slide() const {
    const WindowShape& shape = m_plan.find<CutWindows>()->shape;
    if (const auto* timed = std::get_if<TimeWindow>(&shape))
        return timed->slide;
    return std::max(Duration{1}, std::chrono::round<Duration>((feed().usualLast - feed().usualFirst) /
                                                              feed().expectedWindows(shape)));
}

void Session::startPlayer(const Plan& plan) {
    Job* job = m_job.get();
    const auto ifCurrent = [this, weak = std::weak_ptr{m_job}](std::function<void()> result) {
        m_background.deliver([this, weak, result = std::move(result)] {
            if (m_job == weak.lock())
                result();
        });
    };
    const auto publish = [this, job, ifCurrent](const Frames& frames) {
        const FramePtr& frame = frames[0];
        // A screenshot of a live feed does not wait for a window to close.
        const Playback& playback = job->playback;
        const bool last = playback.frames && frame->number + 1 >= std::size_t(*playback.frames) &&
                          (!frame->preview || playback.previewsCount);
        if (last)
            job->player->finish();
        // The map must not jump back from an open window to the one before it.
        const Duration length = frame->end - frame->start;
        if (frame->preview)
            job->previewed = {frame->end, length};
        else if (!last && job->previewed && job->previewed->second == length && frame->end < job->previewed->first)
            return;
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
    job->player.emplace(job->feed, std::vector{plan}, m_pool, Player::Listener{publish, stop}, m_clock);
}

void Session::start(const std::shared_ptr<Job>& next, const FittedPlan& planned, bool again) {
    m_planning.request_stop();
    dispose(std::exchange(m_job, next));
    startPlayer(planned.plan);
    const Time position = again && drawing() ? drawing()->frame->end : feed().scene.opensAt.value_or(dawnOfTime);
    m_drawings.clear();
    m_times.clear();
    m_running = {planned.plan};
    m_wanted = next->options;
    adopt(planned, m_wanted);
    Q_EMIT loadingEnded();
    if (!again) {
        m_scene = feed().scene;
        m_atEnd = false;
        m_speed = next->playback.speed.value_or(isLive() ? HUGE_VAL : usualWindowsPerSecond * toSeconds(slide()));
        Q_EMIT opened();
    }
    Q_EMIT planChanged();
    Q_EMIT drawingChanged();
    watchLive();

    setSpeed(m_speed);
    seek(position);
    if (!again || m_playing)
        play();
    if (m_study != Study{})
        replan();
}

void Session::adopt(const FittedPlan& planned, const Options& options) {
    m_options = options;
    m_fitted = planned.fitted;
    m_plan = planned.plan;
    m_warnings = planned.notices;
    if (m_job->live)
        m_job->live->setSettings(settingsToRecord(m_options, m_fitted));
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
            const FittedPlan planned = planForDisplay(*job->planner, options, study, workers);
            std::vector<Plan> plans(study.variants.empty(), planned.plan);
            for (Options variant : study.variants) {
                variant.insert(options.begin(), options.end());
                plans.push_back(planForDisplay(*job->planner, variant, study, workers).plan);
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
    if (const ValueRange& range = drawing()->frame->range; std::exchange(m_scene.range, range) != range)
        Q_EMIT rangeChanged();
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
    m_atEnd = isLive() || (!failure && drawing() && drawing()->frame->end >= feed().last);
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
    m_atEnd = m_atEnd && isLive();
    setPlaying(m_playing);
}

void Session::setSpeed(double speed) {
    m_speed = speed;
    m_job->player->setSpeed(std::isfinite(speed) ? std::optional{speed} : std::nullopt);
    Q_EMIT playbackChanged();
}

} // namespace isofield
