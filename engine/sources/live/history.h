#pragma once

#include "engine/model/reading.h"
#include <deque>
#include <functional>

namespace isofield {

/// A live feed's latest readings, as they came, for fitting and for cutting them into other windows.
class History {
public:
    /// It keeps this many beyond those that are needed.
    static constexpr std::size_t spareReadings = 131'072;

    void add(ReadingBatch batch);
    /// Those at or before `time` are no longer needed.
    void release(Time time);
    void remove(const std::function<bool(const Reading&)>& unwanted);
    void forEach(const std::function<void(const ReadingBatch&)>& visit) const;

    /// Without those that are kept for looking back.
    [[nodiscard]] std::size_t size() const { return m_size; }

    /// Up to this many of those that it lets go from now on are kept for looking back.
    void keep(std::size_t readings) { m_room = readings; }
    void forEachKept(const std::function<void(const ReadingBatch&)>& visit) const;
    /// It has all readings that are later than this.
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
