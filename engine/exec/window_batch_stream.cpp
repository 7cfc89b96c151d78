#include "engine/exec/window_batch_stream.h"

#include "engine/sources/files/window_stream.h"
#include "engine/sources/filtered_feed.h"
#include "engine/sources/imagery/scan_stream.h"
#include "engine/sources/live/live_feed.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t mostWaiting = 64;
constexpr auto patience = 2s;

} // namespace

std::shared_ptr<const Feed> FeedCache::feedFor(const StreamWindowSpec& cut, const Workers& workers) {
    const std::shared_ptr<const Feed>& whole = m_feeds.at(cut.stream);
    if (!cut.cut.filter || whole->info().live)
        return whole;
    for (const auto& [other, feed] : m_filtered)
        if (other.stream == cut.stream && other.cut.filter == cut.cut.filter)
            return feed;
    return m_filtered.emplace_back(cut, filtered(whole, *cut.cut.filter, workers)).second;
}

WindowBatchStream::WindowBatchStream(FeedCache& feedCache, const std::vector<StreamWindowSpec>& cuts, const Crs& plane,
                                     Time from, const Workers& workers, Time scansFrom) {
    // Cuts of the same readings share their panes. A live feed has one source for all.
    for (std::size_t i = 0; i < cuts.size(); ++i) {
        const std::shared_ptr<const Feed>& feed = m_feeds.emplace_back(feedCache.feedFor(cuts[i], workers));
        auto same =
            std::find_if(m_sources.begin(), m_sources.end(), [&](const Source& source) { return source.feed == feed; });
        if (same == m_sources.end())
            same = m_sources.insert(same, {feed, {}, cuts[i]});
        same->cuts.push_back(i);
    }
    for (Source& source : m_sources) {
        if (const auto* image = dynamic_cast<const ImageFeed*>(source.feed.get())) {
            source.windows = std::make_unique<ScanStream>(*image, source.cuts.size(), scansFrom);
            continue;
        }
        std::vector<WindowSpec> own;
        std::vector<WindowShape> shapes;
        shapes.reserve(source.cuts.size());
        for (const std::size_t cut : source.cuts)
            shapes.push_back(own.emplace_back(cuts[cut].cut).shape);
        const auto* live = dynamic_cast<const LiveFeed*>(source.feed.get());
        source.windows =
            live ? live->windows(own, plane) : std::make_unique<WindowStream>(*source.feed, shapes, plane, from);
    }
}

/// Takes a window and its fellows.
void WindowBatchStream::take(Source& source, const std::stop_token& stop) {
    for (bool more = true; more;) {
        std::optional<Window> window = source.windows->next(stop);
        source.ended = !window;
        if (source.ended)
            return;
        more = window->moreInBatch;
        window->cut = source.cuts[window->cut];
        std::erase_if(source.previews, [&](const Window& older) {
            return older.cut == window->cut && (window->preview || older.end <= window->end);
        });
        if (window->preview) {
            source.previews.push_back(std::move(*window));
        } else {
            source.lastHeard = std::chrono::steady_clock::now();
            source.waiting.push_back({std::move(*window), source.lastHeard});
        }
    }
}

/// Whether it may yet have a window to go before, or with, the first of `first`.
bool WindowBatchStream::isAwaited(const Source& source, const Source& first) const {
    if (source.ended || !source.waiting.empty())
        return false;
    if (!first.feed->info().live) // a file goes on once any live stream has got further
        return std::none_of(m_sources.begin(), m_sources.end(),
                            [](const Source& other) { return other.feed->info().live && !other.waiting.empty(); }) &&
               std::none_of(source.previews.begin(), source.previews.end(),
                            [&](const Window& open) { return open.end > first.waiting[0].window.end; });
    return !source.cut.isImage() &&
           std::chrono::steady_clock::now() - std::max(source.lastHeard, first.waiting[0].since) < patience;
}

bool WindowBatchStream::lacksABand(const Source& source) const {
    const Duration longest = std::clamp<Duration>(source.cut.slide(), 10s, 15min);
    return source.cut.isImage() && std::chrono::steady_clock::now() - source.waiting[0].since < longest &&
           source.waiting.back().window.end == source.waiting[0].window.end &&
           std::any_of(m_sources.begin(), m_sources.end(), [&](const Source& other) {
               return other.cut.scanner == source.cut.scanner && other.feed->info().live && !other.ended &&
                      other.waiting.empty();
           });
}

/// The windows with this end, or else the previews.
WindowBatch WindowBatchStream::gather(std::optional<Time> end) {
    WindowBatch windowBatch{{}, m_feeds, m_serial};
    for (Source& source : m_sources) {
        const auto isNew = [&](const Window& window) {
            return std::none_of(windowBatch.windows.begin(), windowBatch.windows.end(),
                                [&](const Window& other) { return other.cut == window.cut; });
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
            if (!source.ended && source.waiting.empty() && (alone || !source.feed->info().live))
                take(source, stop);
            while (!alone && source.feed->info().live && !source.ended && source.waiting.size() < mostWaiting &&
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
    std::erase_if(m_sources, [](const Source& source) { return source.cut.isImage() || !source.feed->info().live; });
}

std::vector<std::unique_lock<std::mutex>> WindowBatchStream::holdReaders() {
    std::vector<std::unique_lock<std::mutex>> locks(m_sources.size());
    std::transform(m_sources.begin(), m_sources.end(), locks.begin(),
                   [](const Source& source) { return source.windows->holdReader(); });
    return locks;
}

} // namespace isofield
