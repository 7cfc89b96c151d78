#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>

namespace isofield {

/// Counters of what a server has done since it started. Any thread may add to them.
struct ServerMetrics {
    using Count = std::atomic<std::uint64_t>;

    /// The upper bounds of the buckets of `windowTimes`, in seconds.
    static constexpr std::array timeBounds{0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0, 10.0};

    Count frames{};
    /// A histogram of the time that windows took: one bucket for each bound, and one for the rest.
    std::array<Count, timeBounds.size() + 1> windowTimes{};
    std::atomic<double> windowSeconds{};

    Count encodings{};
    /// Events that clients were too slow for.
    Count skippedEvents{};
    /// Open event streams.
    Count clients{};
    /// The replies, counted by the first digit of their status.
    std::array<Count, 6> replies{};

    void countWindow(double seconds) {
        ++windowTimes[std::size_t(std::lower_bound(timeBounds.begin(), timeBounds.end(), seconds) -
                                  timeBounds.begin())];
        windowSeconds += seconds;
    }
};

} // namespace isofield
