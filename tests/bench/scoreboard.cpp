#include "tests/bench/bench.h"

#include <cstdio>

namespace isofield::bench {

void Scoreboard::ratio(const std::string& job, double numerator, double denominator, Bound bound, double target) {
    const double figure = numerator / denominator;
    const bool met = bound == Bound::AtLeast ? figure >= target : figure <= target;
    std::printf("%-58s %8.2f / %7.2f = %6.2f  %s %-4g %s\n", job.c_str(), numerator, denominator, figure,
                bound == Bound::AtLeast ? ">=" : "<=", target, met ? "met" : "MISSED");
    std::fflush(stdout);
    m_allMet = m_allMet && met;
}

void Scoreboard::require(bool holds, const std::string& claim) {
    if (!holds)
        std::printf("UNTRUE: %s\n", claim.c_str());
    m_allMet = m_allMet && holds;
}

double millisecondsOf(const std::function<void()>& job) {
    const auto start = std::chrono::steady_clock::now();
    job();
    return std::chrono::duration<double, std::milli>{std::chrono::steady_clock::now() - start}.count();
}

} // namespace isofield::bench
