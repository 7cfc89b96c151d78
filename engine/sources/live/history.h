#pragma once

#include "engine/model/reading.h"
#include <deque>
#include <functional>

namespace isofield {

/// A live feed's latest readings, as they came, for fitting and for starting new window specs.
class History {
public:
    /// This many readings are kept beyond those that open windows need.
    static constexpr std::size_t spareReadings = 131'072;

    void add(ReadingBatch batch);
    /// Marks the readings at or before `time` as no longer needed.
    void release(Time time);
    void remove(const std::function<bool(const Reading&)>& unwanted);
    void forEach(const std::function<void(const ReadingBatch&)>& visit) const;

    /// The number of readings, without those that are kept for looking back.
    [[nodiscard]] std::size_t size() const { return m_size; }

    /// From now on, keeps up to this many released readings for looking back.
    void keep(std::size_t readings) { m_room = readings; }
    void forEachKept(const std::function<void(const ReadingBatch&)>& visit) const;
    /// No reading later than this time has been discarded.
    [[nodiscard]] Time wholeAfter() const { return m_wholeAfter; }

private:
    struct Page {
        ReadingBatch readings;
        Time latest = dawnOfTime;
    };

    std::deque<Page> m_pages;
    std::size_t m_size = 0;
    std::deque<Page> m_older;
    std::size_t m_olderSize = 0;
    std::size_t m_room = 0;
    Time m_wholeAfter = dawnOfTime;
};

} // namespace isofield
