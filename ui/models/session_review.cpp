// The part of Session that looks back through a live feed.

#include "ui/models/job.h"

#include <cmath>
#include <utility>

namespace isofield {

bool Session::isTrying() const {
    return m_review && plan().nodes() != m_present.prepared->planned.plan.nodes();
}

void Session::keepPresent(const FrameBuffer::Post& post) {
    std::vector<DrawingPtr>& kept = m_present.drawings;
    for (const DrawingPtr& newer : post.drawings)
        std::erase_if(kept, [&](const DrawingPtr& older) { return older->frame->query == newer->frame->query; });
    kept.insert(kept.end(), post.drawings.begin(), post.drawings.end());
    m_present.now = post.now ? post.now : m_present.now;
    // After a restart, what a recording has need not wait for a window to close.
    if (!m_present.now && !kept.empty() && m_options.contains("record") && m_layers.shown().slide > Duration{})
        m_present.now = kept.back()->frame->end - slide();
    Q_EMIT presentChanged();
}

void Session::lookBack(Time time) {
    if (!m_present.now || time > *m_present.now)
        return goLive();
    if (m_review && time <= m_review->last) {
        m_review->wanted = time;
        return m_review->player ? seekInReview(time) : void();
    }
    const bool begins = !m_review;
    dropReview();
    m_review = std::make_shared<Review>();
    m_review->last = *m_present.now;
    m_review->wanted = time;
    if (begins) {
        m_atEnd = false;
        m_speed = usualSpeed();
        setPlaying(false);
    }
    Q_EMIT loading("Reading the past", -1);
    m_background.run([this, feeds = m_feeds, stop = m_review->reading.get_token()] {
        try {
            m_background.deliver(
                [this, past = HistorySnapshot::of(feeds, {m_pool, stop})] {
                    m_review->past = past;
                    Q_EMIT loadingEnded();
                    startReview();
                },
                stop);
        } catch (const std::exception&) {
            m_background.deliver([this, failure = std::current_exception()] { reviewEnded(failure); }, stop);
        }
    });
}

void Session::startReview() {
    Review* review = m_review.get();
    const auto ifCurrent = [this, stop = review->reading.get_token()](std::function<void()> result) {
        m_background.deliver(std::move(result), stop);
    };
    const auto collectPast = [this] {
        if (auto post = m_review->frameBuffer.take())
            show(*post);
    };
    // Later windows were still open, and lack readings.
    const auto isWhole = [review](Time end) {
        if (end > review->last)
            review->player->finish();
        return end <= review->last;
    };
    const auto publish = [=](const Frames& frames) {
        if (isWhole(frames[0]->end) && review->frameBuffer.put(frames, false))
            ifCurrent(collectPast);
    };
    const auto pass = [=](Time now) {
        if (isWhole(now) && review->frameBuffer.putGap(now))
            ifCurrent(collectPast);
    };
    const auto stop = [=, this](const std::exception_ptr& failure) {
        ifCurrent([this, failure] { reviewEnded(failure); });
    };
    const auto tell = [=, this](const Notice& notice) { ifCurrent([this, notice] { Q_EMIT noticed(notice); }); };
    review->frameBuffer.begin(m_generation, review->past->feeds);
    review->player.emplace(review->past->feeds, m_running, m_pool, Player::Listener{publish, stop, pass, tell},
                           m_clock);
    setSpeed(m_speed);
    if (m_playing)
        review->player->play();
    seekInReview(review->wanted);
}

void Session::seekInReview(Time time) {
    const HistorySnapshot& past = *m_review->past;
    const Time first = past.firstFor(plan()), last = std::min(m_review->last, past.last());
    if (first <= last)
        return m_review->player->seek(std::clamp(time, first, last));
    reviewEnded(std::make_exception_ptr(UsageError{"", "too little of the feed is kept to map an earlier window whole",
                                                   "start it with --record FILE"}));
}

void Session::tryOut(const Prepared& prepared) {
    if (!m_review)
        return;
    m_options = prepared.options;
    m_planned = prepared.planned;
    m_layers.setPlan(plan(), m_spec.queries);
    m_times.clear();
    if (std::exchange(m_running, prepared.plans) != prepared.plans && m_review->player) {
        m_review->player->setPlans(m_running);
        if (const Time shown = m_now.value_or(m_review->wanted); shown < m_review->past->firstFor(plan()))
            seekInReview(shown);
    }
    Q_EMIT planChanged();
    Q_EMIT playbackChanged();
}

void Session::reviewEnded(const std::exception_ptr& failure) {
    if (!failure && m_playing && *m_present.now > m_review->last + 2 * slide())
        return lookBack(m_review->last + Duration{1});
    if (!failure && (m_wanted != m_present.prepared->options)) { // a hand on a control must not slip onto the live rule
        setPlaying(false);
        return seekInReview(m_review->last);
    }
    goLive();
    if (failure)
        Q_EMIT failed(failure);
}

void Session::dropReview() {
    if (!m_review)
        return;
    m_review->reading.request_stop();
    m_background.run([review = std::exchange(m_review, {})] { review->player.reset(); });
}

void Session::goLive() {
    if (!m_review)
        return;
    const bool wasReading = !m_review->player;
    dropReview();
    const Prepared& live = *m_present.prepared;
    const bool hasTried = m_options != live.options || m_running != live.plans;
    m_wanted = m_options = live.options;
    m_planned = live.planned;
    m_running = live.plans;
    m_layers.setPlan(plan(), m_spec.queries);
    m_layers.forgetFrames();
    m_drawings.clear();
    m_times.clear();
    m_atEnd = m_present.ended;
    m_speed = m_job->playback.speed.value_or(HUGE_VAL);
    if (wasReading)
        Q_EMIT loadingEnded();
    if (hasTried)
        Q_EMIT planChanged();
    setPlaying(!m_present.ended);
    FrameBuffer::Post post{m_generation, m_present.now, m_present.drawings};
    show(post);
    if (m_study != live.study)
        replan();
}

} // namespace isofield
