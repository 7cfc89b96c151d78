#pragma once

#include "engine/model/plan/settings.h"
#include "engine/sources/live/live_feed.h"
#include "tests/suites.h"

#include <atomic>
#include <thread>

namespace isofield {

template <class Test>
[[nodiscard]] bool eventually(Test test, int milliseconds = 60'000) {
    return QTest::qWaitFor(test, milliseconds);
}

/// Lines without a header: ten sensors report in each of these seconds.
inline std::string linesFor(int first, int last) {
    std::string lines;
    for (int second = first; second <= last; ++second)
        for (int sensor = 0; sensor < 10; ++sensor)
            lines.append(std::to_string(sensor))
                .append(",")
                .append(std::to_string(second))
                .append(",1")
                .append(std::to_string(sensor))
                .append(",50,1\n");
    return lines;
}

/// A live feed, and a thread that notes the sizes of its windows of ten seconds.
class Watch {
public:
    explicit Watch(const std::vector<std::string>& sources, const Options& options = {}, bool consuming = true) {
        const Settings settings = parseSettings(options);
        feed = openLiveFeed(sources, settings.read, settings.live, m_pool);
        m_windows = feed->windows({{TimeWindow{std::chrono::seconds{10}, std::chrono::seconds{10}}}}, feed->info().crs,
                                  dawnOfTime);
        if (consuming)
            consume();
    }

    void consume() {
        m_thread = std::jthread{[this](const std::stop_token& stop) {
            failure = failureOf([&] {
                while (const auto window = m_windows->next(stop))
                    if (!window->preview)
                        m_sizes.push_back(window->size());
            });
        }};
    }

    [[nodiscard]] SourceStatus source(std::size_t index = 0) const { return feed->status().sources.at(index); }
    [[nodiscard]] std::string url(const std::string& scheme, std::size_t index = 0) const {
        return scheme + "://127.0.0.1:" + std::to_string(source(index).port.value());
    }
    [[nodiscard]] bool reaches(LinkState state, int milliseconds = 60'000) const {
        return eventually([&] { return source().state == state; }, milliseconds);
    }
    [[nodiscard]] bool counts(std::uint64_t rows) const {
        return eventually([&] { return feed->status().rows().rows() >= rows; });
    }

    /// Ends the feed, and gives the sizes of all its windows.
    std::vector<std::size_t> finish() {
        feed->finish();
        m_thread.join();
        return m_sizes;
    }

    std::shared_ptr<LiveFeed> feed;
    /// After `finish`.
    QString failure;

private:
    ThreadPool m_pool{1};
    std::unique_ptr<WindowSource> m_windows;
    std::vector<std::size_t> m_sizes;
    std::jthread m_thread;
};

inline void sendTo(const std::string& url, const std::string& lines, const LinkOptions& options = {}) {
    const auto sender = openSender(parseAddress(url), options);
    sender->send(lines);
    sender->finish();
}

} // namespace isofield
