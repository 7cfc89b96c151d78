#pragma once

#include "engine/core/reading.h"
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

    [[nodiscard]] std::size_t size() const { return m_size; }

private:
    struct Page {
        ReadingBatch readings;
        Time latest = dawnOfTime;
    };

    std::deque<Page> m_pages;
    std::size_t m_size = 0;
};

} // namespace isofield
