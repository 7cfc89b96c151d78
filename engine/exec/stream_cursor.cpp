#include "engine/exec/stream_cursor.h"

#include "engine/exec/lead_in.h"
#include "engine/sources/imagery/image_feed.h"

#include <algorithm>

namespace isofield {
namespace {

bool holds(const std::vector<FeedWindows>& all, const FeedWindows& windows) {
    return std::find(all.begin(), all.end(), windows) != all.end();
}

std::vector<StreamWindowSpec> specsOf(const std::vector<FeedWindows>& all) {
    std::vector<StreamWindowSpec> specs(all.size());
    std::transform(all.begin(), all.end(), specs.begin(), [](const FeedWindows& windows) { return windows.spec; });
    return specs;
}

const ImageFeed& bandOf(const FeedWindows& windows) {
    return static_cast<const ImageFeed&>(*windows.feed);
}

} // namespace

std::vector<FeedWindows> windowsReadBy(const Plan& plan, const Feeds& feeds) {
    std::vector<FeedWindows> all;
    for (const StreamWindowSpec& spec : windowSpecsOf(plan))
        all.push_back({spec, feeds.at(spec.stream)});
    return all;
}

void addMissing(std::vector<FeedWindows>& all, const std::vector<FeedWindows>& more) {
    for (const FeedWindows& windows : more)
        if (!holds(all, windows))
            all.push_back(windows);
}

bool StreamCursor::isLive() const {
    return std::any_of(m_windows.begin(), m_windows.end(), std::mem_fn(&FeedWindows::isLive));
}

std::vector<SharedBatch> StreamCursor::setWindows(std::vector<FeedWindows> windows, const Crs& plane) {
    const bool keepsPlane = std::exchange(m_plane, plane) == plane;
    if (keepsPlane && std::is_permutation(windows.begin(), windows.end(), m_windows.begin(), m_windows.end()))
        return {};
    const std::vector<FeedWindows> before = std::exchange(m_windows, std::move(windows));
    const std::unique_ptr<WindowBatchStream> earlier = std::move(m_stream);
    std::vector<SharedBatch> waiting{std::exchange(m_next, {}).value_or(SharedBatch{})};
    // A live feed ends its earlier windows when it is asked for others, and only then can they be read to their end.
    const auto isAskedAgain = [&](const FeedWindows& old) {
        return !old.isOfLiveReadings() || std::any_of(m_windows.begin(), m_windows.end(),
                                                      [&](const FeedWindows& each) { return each.feed == old.feed; });
    };
    std::erase_if(m_latest, [&](const SharedWindow& each) { return !keepsPlane || !holds(m_windows, each.origin); });
    if (!earlier || !keepsPlane ||
        std::none_of(before.begin(), before.end(), std::mem_fn(&FeedWindows::isOfLiveReadings)) ||
        !std::all_of(before.begin(), before.end(), isAskedAgain))
        return {};

    open({});
    earlier->keepOnlyLiveReadings();
    while (const std::optional<WindowBatch> batch = earlier->next({}))
        waiting.push_back(sharedOf(*batch, before));
    for (SharedBatch& batch : waiting)
        std::erase_if(batch, [&](const SharedWindow& each) {
            return !each.origin.isOfLiveReadings() || !holds(m_windows, each.origin);
        });

    std::erase_if(waiting, [](const SharedBatch& batch) { return batch.empty(); });
    return waiting;
}

void StreamCursor::joinScans() {
    for (const FeedWindows& band : m_windows) {
        const auto isOfBand = [&](const SharedWindow& each) { return each.origin == band; };
        if (!band.spec.isImage() || std::any_of(m_latest.begin(), m_latest.end(), isOfBand))
            continue;
        // The bands of one scanner start at the same scan.
        Time time = band.isLive() ? Time::max() : m_position;
        for (const FeedWindows& other : m_windows)
            if (other.spec.scanner == band.spec.scanner && band.isLive())
                time = std::min(time, bandOf(other).scanAt(Time::max())->time);
        for (const SharedWindow& each : m_latest)
            time = each.origin.spec.scanner == band.spec.scanner ? std::min(time, each.window.end) : time;
        if (const ScanPtr scan = bandOf(band).scanAt(time); scan->time <= time) {
            m_latest.push_back({band, {.start = scan->time, .end = scan->time, .slices = {}, .scan = scan}, band.feed});
            m_repeats.emplace_back(band, scan->time);
            m_hasPast = m_hasPast || scan->time > bandOf(band).scanAt(dawnOfTime)->time;
        }
    }
}

void StreamCursor::seek(Time time) {
    m_stream.reset();
    m_next.reset();
    m_latest.clear();
    m_skipped.clear();
    m_latestEnd.reset();
    m_position = time;
    m_isSeeking = true;
    m_hasTakenWhole = false;
    m_hasPast = !isLive() && std::any_of(m_windows.begin(), m_windows.end(),
                                         [&](const FeedWindows& windows) { return windows.feed->info().first < time; });
}

void StreamCursor::open(const std::stop_token& stop) {
    // One stream's files may be open twice, with other columns, so each feed gets a name of its own.
    std::vector<StreamWindowSpec> specs = specsOf(m_windows);
    Feeds feeds;
    for (std::size_t i = 0; i < specs.size(); ++i) {
        const auto first = std::find_if(m_windows.begin(), m_windows.end(),
                                        [&](const FeedWindows& other) { return other.feed == m_windows[i].feed; });
        feeds[specs[i].stream = std::to_string(first - m_windows.begin())] = m_windows[i].feed;
    }
    // Beside a live feed, clients' filters come and go without end, and the cache would keep each.
    if (!m_feedCache || m_feedCache->feeds() != feeds || isLive())
        m_feedCache.emplace(std::move(feeds));
    m_stream = std::make_unique<WindowBatchStream>(*m_feedCache, specs, m_plane, m_position, Workers{m_pool, stop},
                                                   m_position);
    m_repeats.clear();
    for (const SharedWindow& each : m_latest)
        if (!each.origin.isOfLiveReadings())
            m_repeats.emplace_back(each.origin, each.window.end);
}

SharedBatch StreamCursor::sharedOf(const WindowBatch& batch, const std::vector<FeedWindows>& origins) const {
    SharedBatch shared;
    for (const Window& window : batch.windows) {
        const FeedWindows& origin = origins[window.specIndex];
        if (std::none_of(m_repeats.begin(), m_repeats.end(),
                         [&](const auto& repeat) { return window.end <= repeat.second && repeat.first == origin; }))
            shared.push_back({origin, window, batch.feeds[window.specIndex]});
    }
    return shared;
}

void StreamCursor::lookAhead(const std::stop_token& stop) {
    if (!m_stream)
        open(stop);
    // A slower stream starts with a window that ends before the position.
    const bool skips = m_isSeeking && !isLive() && !haveOneClock(specsOf(m_windows));
    while (!m_next) {
        const std::optional<WindowBatch> batch = m_stream->next(stop);
        if (!batch)
            m_next = std::move(m_skipped);
        else if (SharedBatch shared = sharedOf(*batch, m_windows); skips && batch->end() < m_position)
            m_skipped = std::move(shared);
        else if (!shared.empty())
            m_next = std::move(shared);
    }
    m_skipped.clear();
}

Duration StreamCursor::stride() const {
    const SharedWindow& next = m_next->front();
    const Duration slide = next.origin.spec.slide();
    if (!m_latestEnd || next.window.preview || (next.window.scan && slide == longestDuration))
        return {};
    const Duration apart = next.window.end - *m_latestEnd;
    return slide > Duration{} && (apart > slide || apart <= Duration{}) ? slide : apart;
}

Duration StreamCursor::sweep() const {
    Duration longest{};
    for (const SharedWindow& each : *m_next)
        longest = std::max(longest, each.window.scan && !isLive() ? each.window.scan->duration : Duration{});
    return std::min(longest, stride());
}

SharedBatch StreamCursor::take() {
    SharedBatch batch = std::move(*m_next);
    m_next.reset();
    markTaken(batch);
    m_isSeeking = false;
    return batch;
}

void StreamCursor::markTaken(const SharedBatch& batch) {
    for (const SharedWindow& newer : batch) {
        std::erase_if(m_latest, [&](const SharedWindow& older) {
            return older.origin == newer.origin &&
                   (newer.window.preview ? older.window.preview
                                         : !older.window.preview || older.window.end <= newer.window.end);
        });
        m_latest.push_back(newer);
    }
    m_latestEnd = batch[0].window.end;
    if (batch[0].window.preview)
        return;
    m_hasPast = std::exchange(m_hasTakenWhole, true) || m_hasPast;
    if (!m_isSeeking)
        m_position = batch[0].window.end;
}

std::vector<SharedBatch> StreamCursor::latest() const {
    std::map<Time, SharedBatch> byEnd;
    for (const SharedWindow& each : m_latest)
        byEnd[each.window.preview ? Time::max() : each.window.end].push_back(each);
    std::vector<SharedBatch> batches;
    batches.reserve(byEnd.size());
    for (auto& [end, batch] : byEnd)
        batches.push_back(std::move(batch));
    return batches;
}

std::vector<std::unique_lock<std::mutex>> StreamCursor::holdReaders() {
    if (!m_stream)
        return {};
    return m_stream->holdReaders();
}

} // namespace isofield
