#include "ui/models/session.h"

#include "engine/exec/window_batch.h"
#include "ui/models/job.h"

#include <cmath>
#include <utility>

namespace isofield {
namespace {

constexpr double usualWindowsPerSecond = 3;
constexpr std::size_t timesKept = 120;

} // namespace

Session::Session(unsigned threads, std::shared_ptr<Clock> clock)
    : m_pool{threads}, m_clock{clock ? std::move(clock) : std::make_shared<Clock>()} {
    m_liveTimer.setInterval(250);
    connect(&m_liveTimer, &QTimer::timeout, this, &Session::watchLive);
    // The last frame is on show for a moment.
    m_loopTimer.setSingleShot(true);
    m_loopTimer.setInterval(1500);
    connect(&m_loopTimer, &QTimer::timeout, this, &Session::play);
}

Session::~Session() {
    m_loading.request_stop();
    m_planning.request_stop();
    m_alive.request_stop();
    dropReview();
    dispose(std::move(m_waiting));
    dispose(std::move(m_job));
}

Duration Session::slide() const {
    if (const Duration own = m_layers.shown().slide; own > Duration{})
        return own < longestDuration ? own : std::chrono::minutes{1};
    const WindowShape shape = windowSpecsOf(plan())[0].cut.shape;
    return std::max(Duration{1}, std::chrono::round<Duration>((feed().usualLast - feed().usualFirst) /
                                                              feed().expectedWindows(shape)));
}

double Session::usualSpeed() const {
    Duration scans = longestDuration;
    for (const StreamWindowSpec& cut : windowSpecsOf(plan()))
        scans = std::min(scans, cut.isImage() ? cut.slide() : scans);
    return isCurrent()               ? HUGE_VAL
           : scans < longestDuration ? toSeconds(scans)
                                     : usualWindowsPerSecond * toSeconds(slide());
}

void Session::startPlayer() {
    Job* job = m_job.get();
    const auto ifCurrent = [this, weak = std::weak_ptr{m_job}](std::function<void()> result) {
        m_background.deliver([this, weak, result = std::move(result)] {
            if (m_job == weak.lock())
                result();
        });
    };
    const auto publish = [this, job, ifCurrent](const Frames& frames) {
        // A screenshot of a live feed does not wait for a window to close.
        const Playback& playback = job->playback;
        const bool last = playback.frames && frames[0]->number + 1 >= std::size_t(*playback.frames) &&
                          (!frames[0]->preview || playback.previewsCount);
        if (last)
            job->player->finish();
        if (const auto own = job->alertManager.load(); own && !job->isRehearsing)
            own->observe(frames);
        if (job->frameBuffer.put(frames, last))
            ifCurrent([this] { collect(); });
    };
    const auto stop = [this, ifCurrent](const std::exception_ptr& failure) {
        ifCurrent([this, failure] { stopped(failure); });
    };
    const auto pass = [this, job, ifCurrent](Time now) {
        if (job->frameBuffer.putGap(now))
            ifCurrent([this] { collect(); });
    };
    const auto tell = [this, ifCurrent](const Notice& notice) {
        ifCurrent([this, notice] { Q_EMIT noticed(notice); });
    };
    const auto fillIn = [this, job, ifCurrent](const Frames& arriving) {
        if (job->frameBuffer.putRows(arriving))
            ifCurrent([this] { collect(); });
    };
    job->frameBuffer.begin(m_generation, m_feeds);
    job->player.emplace(m_feeds, m_running, m_pool, Player::Listener{publish, stop, pass, tell, fillIn}, m_clock);
}

void Session::start(const std::shared_ptr<Job>& next, const Prepared& prepared) {
    m_planning.request_stop();
    m_rereading = false;
    dropReview();
    dispose(std::exchange(m_job, next));
    m_present = {};
    m_layers = {};
    m_drawings.clear();
    m_recent.clear();
    m_times.clear();
    m_now.reset();
    m_wanted = prepared.options;
    m_wantedQueries = prepared.spec.queries;
    m_wantedFocus = prepared.spec.focus;
    m_wantedRules = prepared.rules;
    next->firstQueries = prepared.spec.queries;
    adopt(prepared);
    startPlayer();
    m_scene = feed().scene;
    m_atEnd = false;
    m_speed = next->playback.speed.value_or(isLive() ? usualSpeed() : next->view.speed.value_or(usualSpeed()));
    takeView(next->view);
    Q_EMIT loadingEnded();
    Q_EMIT opened();
    Q_EMIT planChanged();
    Q_EMIT presentationChanged();
    Q_EMIT alertsChanged();
    Q_EMIT drawingChanged();
    watchLive();

    setSpeed(m_speed);
    next->player->seek(next->view.time && !isLive() ? std::min(*next->view.time, feed().last)
                                                    : m_scene.opensAt.value_or(dawnOfTime));
    play();
    if (m_study != Study{})
        replan();
}

void Session::collect() {
    std::optional<FrameBuffer::Post> post = m_job->frameBuffer.take();
    if (!post || post->generation != m_generation)
        return;
    std::erase_if(m_recent, [](const FramePtr& frame) { return frame->preview; });
    m_recent.insert(m_recent.end(), post->frames.begin(), post->frames.end());
    FrameBuffer::trim(m_recent);
    if (isLive())
        keepPresent(*post);
    if (!m_review)
        show(*post);
}

void Session::show(FrameBuffer::Post& post) {
    for (WindowTimes& latest : post.times) {
        if (!m_times.empty() && m_times.back().window == latest.window)
            m_times.pop_back();
        if (latest.ms.size() == m_running.size())
            m_times.push_back(std::move(latest));
        if (m_times.size() > timesKept)
            m_times.pop_front();
    }
    m_layers.take(post.drawings, post.arriving);
    if (post.now) {
        m_now = post.now;
        if (!m_spec.queries.empty())
            m_layers.expire(*m_now, isCurrent());
    }
    if (!post.drawings.empty())
        measureRate(post.readingsSoFar);
    showDrawings(m_spec.queries.empty() ? (post.drawings.empty() ? m_drawings : post.drawings)
                                        : std::vector<DrawingPtr>{});
    if (post.now)
        Q_EMIT momentShown();
}

void Session::showDrawings(const std::vector<DrawingPtr>& variants) {
    m_drawings = variants.size() > 1 ? variants : std::vector<DrawingPtr>(drawing() != nullptr, drawing());
    // The threshold's slider spans the field's values, if there is one.
    const DrawingPtr& gauged = (m_layers.field() ? *m_layers.field() : m_layers.shown()).drawing;
    if (gauged && std::exchange(m_scene.range, gauged->frame->range) != gauged->frame->range)
        Q_EMIT rangeChanged();
    Q_EMIT drawingChanged();
}

void Session::showLayer(std::size_t index) {
    m_layers.show(index);
    Q_EMIT layersChanged();
    showDrawings();
}

void Session::outlineLayer(std::size_t index, bool on) {
    m_layers.setOutlined(index, on);
    Q_EMIT layersChanged();
    showDrawings();
}

void Session::restyleLayer(const LayerStyle& look) {
    m_layers.setStyle(look);
    Q_EMIT layersRestyled();
    showDrawings();
}

void Session::moveLayer(bool up) {
    m_layers.moveShown(up);
    Q_EMIT layersChanged();
    showDrawings();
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
    m_present.ended = isLive();
    if (!m_review) {
        m_atEnd = isLive() || (!failure && m_now && *m_now >= feed().last);
        if (m_looping && m_playing && m_atEnd && !isLive())
            return m_loopTimer.start();
        setPlaying(false);
    }
    if (failure)
        Q_EMIT failed(failure);
    else
        Q_EMIT ended();
}

Player* Session::player() const {
    std::optional<Player>& own = m_review ? m_review->player : m_job->player;
    return own ? &*own : nullptr;
}

void Session::setPlaying(bool playing) {
    m_playing = playing;
    m_loopTimer.stop();
    m_rateTimer.invalidate();
    Q_EMIT playbackChanged();
}

void Session::play() {
    if (m_atEnd)
        seek(dawnOfTime);
    if (Player* own = player())
        own->play();
    setPlaying(true);
}

void Session::pause() {
    if (isCurrent())
        return seek(m_present.now.value_or(Time::max()));
    if (Player* own = player())
        own->pause();
    setPlaying(false);
}

void Session::step() {
    if (isCurrent())
        return;
    if (Player* own = player())
        own->step();
    setPlaying(false);
}

void Session::seek(Time time) {
    if (isLive())
        return lookBack(time);
    m_job->player->seek(time);
    if (m_loopTimer.isActive())
        m_job->player->play();
    m_atEnd = false;
    setPlaying(m_playing);
}

void Session::setSpeed(double speed) {
    m_speed = speed;
    if (Player* own = player())
        own->setSpeed(std::isfinite(speed) ? std::optional{speed} : std::nullopt);
    Q_EMIT playbackChanged();
}

void Session::setLooping(bool looping) {
    m_looping = looping;
    setPlaying(m_playing && !m_loopTimer.isActive());
}

} // namespace isofield
