#pragma once

#include "engine/base/clock.h"

#include <deque>

namespace isofield {

/// How fast a count grows, over long enough that a feed which comes in bursts does not flicker.
class RateMeter {
public:
    static constexpr std::chrono::seconds span{30};

    explicit RateMeter(Clock::Instant start) : m_notes{{start, 0}} {}

    void note(Clock::Instant now, std::uint64_t count) {
        m_notes.push_back({now, count});
        while (now - m_notes[1].time >= span)
            m_notes.pop_front();
    }

    [[nodiscard]] std::uint64_t count() const { return m_notes.back().count; }

    /// A count that falls gives zero.
    [[nodiscard]] double perSecond() const {
        const Note &first = m_notes.front(), &last = m_notes.back();
        const double seconds = std::chrono::duration<double>{last.time - first.time}.count();
        return last.count > first.count && seconds > 0 ? double(last.count - first.count) / seconds : 0;
    }

private:
    struct Note {
        Clock::Instant time;
        std::uint64_t count = 0;
    };

    std::deque<Note> m_notes;
};

} // namespace isofield
