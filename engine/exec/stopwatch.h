#pragma once

#include <chrono>
#include <utility>

namespace isofield {

class Stopwatch {
public:
    /// The milliseconds since the previous lap, or since the stopwatch was made.
    double lapMs() {
        const auto now = std::chrono::steady_clock::now();
        return std::chrono::duration<double, std::milli>{now - std::exchange(m_last, now)}.count();
    }

private:
    std::chrono::steady_clock::time_point m_last = std::chrono::steady_clock::now();
};

} // namespace isofield
