#include "engine/server/deck.h"

#include "engine/server/shared_scan.h"
#include "engine/sources/imagery/image_feed.h"

#include <utility>

namespace isofield {
namespace {

template <class Item>
bool has(const std::vector<Item>& items, const Item& item) {
    return std::find(items.begin(), items.end(), item) != items.end();
}

bool isLiveReadings(const StreamWindowSpec& cut, const Feed& feed) {
    return !cut.isImage() && feed.info().live;
}

bool covers(const std::vector<StreamWindowSpec>& cuts, const std::vector<StreamWindowSpec>& others) {
    return std::all_of(others.begin(), others.end(), [&](const StreamWindowSpec& other) {
        return std::any_of(cuts.begin(), cuts.end(), [&](const StreamWindowSpec& cut) {
            return other.isImage() ? cut.scanner == other.scanner : cut == other;
        });
    });
}

} // namespace

bool shareADeck(const std::vector<StreamWindowSpec>& a, const std::vector<StreamWindowSpec>& b) {
    return covers(a, b) && covers(b, a);
}

Deck::Deck(Surroundings surroundings, FedPlan always)
    : m_around{std::move(surroundings)}, m_always{std::move(always)} {}

Deck::~Deck() {
    {
        const std::lock_guard lock{m_mutex};
        m_closing.request_stop();
        noteChange();
    }
    if (m_thread.joinable())
        m_thread.join();
}

void Deck::start() {
    if (!m_thread.joinable())
        m_thread = std::thread{[this] { serve(); }};
}

void Deck::noteChange() {
    m_change.request_stop();
    m_wake.notify_all();
}

void Deck::add(std::shared_ptr<RunningQuery> job) {
    const std::lock_guard lock{m_mutex};
    m_newcomers.push_back(job);
    m_jobs.push_back(std::move(job));
    noteChange();
}

bool Deck::remove(const RunningQuery& job) {
    const std::lock_guard lock{m_mutex};
    for (Jobs* jobs : {&m_jobs, &m_newcomers})
        std::erase_if(*jobs, [&](const auto& each) { return each.get() == &job; });
    noteChange();
    return m_jobs.empty();
}

std::size_t Deck::cutsWith(const std::vector<StreamWindowSpec>& more) const {
    const std::lock_guard lock{m_mutex};
    std::vector<StreamWindowSpec> cuts = wantedBy(m_jobs).cuts;
    std::copy_if(more.begin(), more.end(), std::back_inserter(cuts),
                 [&](const StreamWindowSpec& cut) { return !has(cuts, cut); });
    return std::size_t(
        std::count_if(cuts.begin(), cuts.end(), [](const StreamWindowSpec& cut) { return !cut.isImage(); }));
}

FedPlan Deck::wantedBy(const Jobs& jobs) const {
    FedPlan all = m_always;
    for (const auto& job : jobs)
        for (const StreamWindowSpec& cut : job->terms().fed.cuts)
            if (!has(all.cuts, cut)) {
                all.cuts.push_back(cut);
                all.feeds[cut.stream] = job->terms().fed.feeds.at(cut.stream);
            }
    return all;
}

bool Deck::isLive() const {
    return std::any_of(m_cutting.feeds.begin(), m_cutting.feeds.end(),
                       [](const auto& feed) { return feed.second->info().live; });
}

void Deck::serve() {
    while (!m_closing.stop_requested()) {
        try {
            serveOnce();
        } catch (const Cancelled&) { // the jobs have changed
        } catch (const std::exception&) {
            m_failure = std::current_exception();
            if (!m_always.cuts.empty())
                m_around.failed(m_failure);
        }
    }
}

/// Sees to changes among the jobs, and then plays one moment unless there are more.
void Deck::serveOnce() {
    std::unique_lock lock{m_mutex};
    if (m_closing.stop_requested())
        return;
    m_change = {};
    const std::stop_token change = m_change.get_token();
    const Jobs jobs = m_jobs, newcomers = std::exchange(m_newcomers, {});
    lock.unlock();

    FedPlan wanted = wantedBy(jobs);
    if (m_failure || wanted.cuts.empty()) {
        try {
            if (m_failure)
                std::rethrow_exception(m_failure);
        } catch (const std::exception& error) {
            for (const auto& job : jobs)
                job->fail(error.what());
        }
        lock.lock();
        m_wake.wait(lock, [&] { return change.stop_requested(); });
        return;
    }
    if (!m_stream ||
        !std::is_permutation(wanted.cuts.begin(), wanted.cuts.end(), m_cutting.cuts.begin(), m_cutting.cuts.end())) {
        Jobs settled = jobs;
        std::erase_if(settled, [&](const auto& job) { return has(newcomers, job); });
        recut(std::move(wanted), settled);
    }
    catchUp(newcomers);

    while (!m_next) {
        const std::optional<WindowBatch> windowBatch = m_stream->next(change);
        if (Pieces pieces = windowBatch ? piecesOf(*windowBatch) : Pieces{}; !windowBatch || !pieces.empty())
            m_next = std::move(pieces);
    }
    if (m_next->empty())
        reachEnd(jobs);
    else if (isLive() || awaitTurn())
        play(*std::exchange(m_next, {}), jobs);
}

/// Goes on from the same moment with other cuts.
void Deck::recut(FedPlan wanted, const Jobs& jobs) {
    std::erase_if(m_latest, [&](const Piece& piece) { return !has(wanted.cuts, piece.cut); });
    for (const StreamWindowSpec& cut : wanted.cuts)
        if (cut.isImage())
            joinScans(cut, wanted);
    if (!m_feedCache || m_feedCache->feeds() != wanted.feeds || !m_always.cuts.empty())
        m_feedCache.emplace(wanted.feeds);
    m_next.reset();
    const auto earlier = std::exchange(
        m_stream, std::make_unique<WindowBatchStream>(*m_feedCache, wanted.cuts, m_around.plane, m_position,
                                                      Workers{m_around.pool, m_closing.get_token()}, m_position));
    if (earlier && !m_always.cuts.empty())
        drain(*earlier, jobs);
    m_cutting = std::move(wanted);
    m_played.clear();
    for (const Piece& piece : m_latest)
        if (!isLiveReadings(piece.cut, *piece.feed))
            m_played.emplace_back(piece.cut, piece.window.end);
}

/// A live feed has ended these windows for the new ones, and will not give those that wait here again.
void Deck::drain(WindowBatchStream& stream, const Jobs& jobs) {
    stream.keepOnlyLiveReadings();
    while (const std::optional<WindowBatch> windowBatch = stream.next({}))
        if (const Pieces pieces = piecesOf(*windowBatch); !pieces.empty())
            play(pieces, jobs);
}

/// A band that is new here starts at the scan of its fellows, or at its newest if it is live.
void Deck::joinScans(const StreamWindowSpec& cut, const FedPlan& wanted) {
    const auto bandOf = [&](const StreamWindowSpec& each) {
        return std::static_pointer_cast<const ImageFeed>(wanted.feeds.at(each.stream));
    };
    if (std::any_of(m_latest.begin(), m_latest.end(), [&](const Piece& piece) { return piece.cut == cut; }))
        return;
    const auto band = bandOf(cut);
    Time time = band->info().live ? Time::max() : m_position;
    for (const StreamWindowSpec& other : wanted.cuts)
        if (other.scanner == cut.scanner && band->info().live)
            time = std::min(time, bandOf(other)->scanAt(Time::max())->time);
    for (const Piece& piece : m_latest)
        time = piece.cut.scanner == cut.scanner ? std::min(time, piece.window.end) : time;
    if (const ScanPtr scan = band->scanAt(time); scan->time <= time)
        m_latest.push_back({cut, {scan->time, scan->time, {}, false, 0, false, scan}, band});
}

Deck::Pieces Deck::piecesOf(const WindowBatch& windowBatch) const {
    Pieces pieces;
    for (const Window& window : windowBatch.windows) {
        const StreamWindowSpec& cut = m_cutting.cuts[window.cut];
        if (std::none_of(m_played.begin(), m_played.end(),
                         [&](const auto& played) { return played.first == cut && window.end <= played.second; }))
            pieces.push_back({cut, window, windowBatch.feeds[window.cut]});
    }
    return pieces;
}

void Deck::catchUp(const Jobs& newcomers) {
    std::map<std::pair<bool, Time>, Pieces> moments;
    for (const Piece& piece : newcomers.empty() ? std::span<Piece>{} : m_latest)
        moments[{piece.window.preview, piece.window.preview ? Time{} : piece.window.end}].push_back(piece);
    for (auto& [when, pieces] : moments)
        hand(std::move(pieces), newcomers);
}

void Deck::play(const Pieces& pieces, const Jobs& jobs) {
    for (const Piece& piece : pieces) {
        std::erase_if(m_latest, [&](const Piece& older) {
            return older.cut == piece.cut &&
                   (piece.window.preview ? older.window.preview
                                         : !older.window.preview || older.window.end <= piece.window.end);
        });
        m_latest.push_back(piece);
    }
    if (!pieces[0].window.preview) {
        m_position = pieces[0].window.end;
        ++m_moments;
    }
    hand(pieces, jobs);
}

/// Each scan is read once for all the jobs.
void Deck::hand(Pieces pieces, const Jobs& jobs) {
    std::vector<SharedScan> scans;
    for (Piece& piece : pieces) {
        if (!piece.window.scan)
            continue;
        // The jobs' boxes are those of the stream's first grid.
        const Grid& grid = piece.window.scan->grid;
        const bool hasMoved = grid != static_cast<const ImageFeed&>(*piece.feed).schema().grid;
        std::vector<CellBox> boxes;
        for (const auto& job : jobs)
            for (std::size_t cut = 0; cut < job->terms().boxes.size() && !job->isOver(); ++cut)
                if (job->terms().fed.cuts[cut] == piece.cut)
                    boxes.push_back(hasMoved ? grid.cells() : job->terms().boxes[cut]);
        piece.window.scan =
            scans.emplace_back(piece.window.scan, boxes, m_around.metrics, m_closing.get_token()).scan();
    }
    for (const auto& job : jobs)
        job->take(pieces, m_around.pool);
}

/// Waits until the next moment of a replay is due. False if the jobs change first.
bool Deck::awaitTurn() {
    std::unique_lock lock{m_mutex};
    if (m_moments == 0) {
        m_lastDue = m_around.clock->now();
        return true;
    }
    if (!m_next->empty()) { // the last moment stands for as long as the one before it did
        // A gap in the feed takes no longer than one slide.
        const Duration slide = m_next->front().cut.slide(), apart = m_next->front().window.end - m_position,
                       stride = slide == longestDuration ? Duration{}
                                : slide > Duration{}     ? std::min(apart, slide)
                                                         : apart;
        const double seconds = m_around.speed ? std::min(toSeconds(stride) / *m_around.speed, 1e9) : 1;
        m_pause = std::chrono::round<Clock::Instant::duration>(std::chrono::duration<double>{seconds});
    }
    const Clock::Instant due = m_lastDue + m_pause;
    while (!m_change.stop_requested() && m_around.clock->now() < due)
        m_around.clock->waitUntil(due, m_wake, lock);
    const Clock::Instant now = m_around.clock->now();
    if (now < due)
        return false;
    // A little lateness is made up for; a deck that has fallen behind does not race to catch up.
    m_lastDue = now - due < m_pause ? due : now;
    return true;
}

void Deck::reachEnd(const Jobs& jobs) {
    if (!isLive() && m_moments > 1) {
        if (!awaitTurn())
            return;
        m_stream.reset();
        m_latest.clear();
        m_position = dawnOfTime;
        m_moments = 0;
        for (const auto& job : jobs)
            job->restart();
        return;
    }
    // A lone image or a snapshot stands as it is.
    for (const auto& job : jobs)
        if (isLive()) {
            job->stop();
            job->topic().end();
        } else if (m_moments == 0) {
            job->fail("no reading passes its WHERE; check its words and its bounds");
        }
    std::unique_lock lock{m_mutex};
    m_wake.wait(lock, [&] { return m_change.stop_requested(); });
}

} // namespace isofield
