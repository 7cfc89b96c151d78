#include "engine/exec/window_batch_stream.h"

#include "engine/sources/filtered_feed.h"

#include <algorithm>
#include <condition_variable>
#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mostWaiting = 64;
constexpr auto patience = 2s;

} // namespace

std::shared_ptr<const Feed> FeedCache::feedFor(const StreamWindowSpec& spec, const Workers& workers) {
    const std::shared_ptr<const Feed>& whole = m_feeds.at(spec.stream);
    if (!spec.windowing.filter || whole->info().live)
        return whole;
    for (const auto& [other, feed] : m_filtered)
        if (other.stream == spec.stream && other.windowing.filter == spec.windowing.filter)
            return feed;
    return m_filtered.emplace_back(spec, filtered(whole, *spec.windowing.filter, workers)).second;
}

WindowBatchStream::WindowBatchStream(FeedCache& feedCache, const std::vector<StreamWindowSpec>& specs, const Crs& plane,
                                     Time from, const Workers& workers, Time scansFrom) {
    // The specs of one feed have one source of windows, and so share its panes.
    for (std::size_t i = 0; i < specs.size(); ++i) {
        const std::shared_ptr<const Feed>& feed = m_feeds.emplace_back(feedCache.feedFor(specs[i], workers));
        auto same =
            std::find_if(m_sources.begin(), m_sources.end(), [&](const Source& source) { return source.feed == feed; });
        if (same == m_sources.end())
            same = m_sources.insert(same, {feed, {}, specs[i], feed->info().live});
        same->specIndices.push_back(i);
    }
    for (Source& source : m_sources) {
        const bool isFiltered = source.feed != feedCache.feeds().at(source.firstSpec.stream);
        std::vector<WindowSpec> own;
        own.reserve(source.specIndices.size());
        for (const std::size_t index : source.specIndices)
            own.push_back(isFiltered ? WindowSpec{specs[index].windowing.shape} : specs[index].windowing);
        source.windows = source.feed->windows(own, plane, source.firstSpec.isImage() ? scansFrom : from);
    }
}

/// Takes the source's next window, and the rest of its batch.
void WindowBatchStream::take(Source& source, const std::stop_token& stop) {
    for (bool more = true; more;) {
        std::optional<Window> window = source.windows->next(stop);
        source.ended = !window;
        if (source.ended)
            return;
        more = window->moreInBatch;
        window->specIndex = source.specIndices[window->specIndex];
        std::erase_if(source.previews, [&](const Window& older) {
            return older.specIndex == window->specIndex && (window->preview || older.end <= window->end);
        });
        if (window->preview) {
            source.previews.push_back(std::move(*window));
        } else {
            source.lastHeard = std::chrono::steady_clock::now();
            source.waiting.push_back({std::move(*window), source.lastHeard});
        }
    }
}

/// Whether `source` may yet give a window that ends no later than the first waiting window of `first`.
bool WindowBatchStream::isAwaited(const Source& source, const Source& first) const {
    if (source.ended || !source.waiting.empty())
        return false;
    if (!first.isLive) // a file goes on once any live stream has got further
        return std::none_of(m_sources.begin(), m_sources.end(),
                            [](const Source& other) { return other.isLive && !other.waiting.empty(); }) &&
               std::none_of(source.previews.begin(), source.previews.end(),
                            [&](const Window& open) { return open.end > first.waiting[0].window.end; });
    return !source.firstSpec.isImage() &&
           std::chrono::steady_clock::now() - std::max(source.lastHeard, first.waiting[0].since) < patience;
}

/// Whether the source's waiting scan should wait for another band of the same scanner.
bool WindowBatchStream::lacksABand(const Source& source) const {
    const Duration longest = std::clamp<Duration>(source.firstSpec.slide(), 10s, 15min);
    return source.firstSpec.isImage() && std::chrono::steady_clock::now() - source.waiting[0].since < longest &&
           source.waiting.back().window.end == source.waiting[0].window.end &&
           std::any_of(m_sources.begin(), m_sources.end(), [&](const Source& other) {
               return other.firstSpec.scanner == source.firstSpec.scanner && other.isLive && !other.ended &&
                      other.waiting.empty();
           });
}

/// The windows with this end, or else the previews.
WindowBatch WindowBatchStream::gather(std::optional<Time> end) {
    WindowBatch windowBatch{{}, m_feeds, m_serial};
    for (Source& source : m_sources) {
        const auto isNew = [&](const Window& window) {
            return std::none_of(windowBatch.windows.begin(), windowBatch.windows.end(),
                                [&](const Window& other) { return other.specIndex == window.specIndex; });
        };
        for (; end && !source.waiting.empty() && source.waiting[0].window.end == end && isNew(source.waiting[0].window);
             source.waiting.pop_front())
            windowBatch.windows.push_back(std::move(source.waiting[0].window));
        for (Window& preview : end ? std::vector<Window>{} : std::exchange(source.previews, {}))
            windowBatch.windows.push_back(std::move(preview));
    }
    m_serial += end.has_value();
    return windowBatch;
}

std::optional<WindowBatch> WindowBatchStream::next(const std::stop_token& stop) {
    for (;;) {
        const bool alone = m_sources.size() == 1;
        const Source* first = nullptr;
        for (Source& source : m_sources) {
            if (!source.ended && source.waiting.empty() && (alone || !source.isLive))
                take(source, stop);
            while (!alone && source.isLive && !source.ended && source.waiting.size() < mostWaiting &&
                   source.windows->isReady())
                take(source, stop);
        }
        for (const Source& source : m_sources)
            if (!source.waiting.empty() && !lacksABand(source) &&
                (!first || source.waiting[0].window.end < first->waiting[0].window.end))
                first = &source;
        if (first && std::none_of(m_sources.begin(), m_sources.end(),
                                  [&](const Source& source) { return isAwaited(source, *first); }))
            return gather(first->waiting[0].window.end);
        if (std::all_of(m_sources.begin(), m_sources.end(), [](const Source& source) { return source.ended; }))
            return std::nullopt;
        if (WindowBatch previews = gather(std::nullopt); !previews.windows.empty())
            return previews;

        std::mutex mutex;
        std::unique_lock lock{mutex};
        std::condition_variable_any{}.wait_for(lock, stop, alone ? 0ms : 20ms, [] { return false; });
        if (stop.stop_requested())
            throw Cancelled{};
    }
}

void WindowBatchStream::keepOnlyLiveReadings() {
    std::erase_if(m_sources, [](const Source& source) { return source.firstSpec.isImage() || !source.isLive; });
}

std::vector<std::unique_lock<std::mutex>> WindowBatchStream::holdReaders() {
    std::vector<std::unique_lock<std::mutex>> locks(m_sources.size());
    std::transform(m_sources.begin(), m_sources.end(), locks.begin(),
                   [](const Source& source) { return source.windows->holdReader(); });
    return locks;
}

} // namespace isofield
