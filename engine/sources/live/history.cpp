#include "engine/sources/live/history.h"

#include <algorithm>
#include <utility>

namespace isofield {

void History::add(ReadingBatch batch) {
    if (batch.empty())
        return;
    const Time latest = *std::max_element(batch.time.begin(), batch.time.end());
    m_size += batch.size();
    if (m_pages.empty() || m_pages.back().readings.size() + batch.size() > 2048) {
        m_pages.push_back({std::move(batch), latest});
        return;
    }
    m_pages.back().readings.append(batch, 0, batch.size());
    m_pages.back().latest = std::max(m_pages.back().latest, latest);
}

void History::release(Time time) {
    std::size_t spare = 0;
    for (const Page& page : m_pages)
        spare += page.latest <= time ? page.readings.size() : 0;
    // One page that is still needed must not keep all that came after it.
    for (auto page = m_pages.begin(); spare > spareReadings && page != m_pages.end();) {
        if (page->latest > time) {
            ++page;
            continue;
        }
        spare -= page->readings.size();
        m_size -= page->readings.size();
        m_olderSize += page->readings.size();
        m_older.push_back(std::move(*page));
        page = m_pages.erase(page);
    }
    for (; m_olderSize > m_room; m_older.pop_front()) {
        m_olderSize -= m_older.front().readings.size();
        m_wholeAfter = std::max(m_wholeAfter, m_older.front().latest);
    }
}

void History::remove(const std::function<bool(const Reading&)>& unwanted) {
    for (Page& page : std::exchange(m_pages, {})) {
        m_size -= page.readings.size();
        page.readings.keepIf([&](std::size_t i) { return !unwanted(page.readings[i]); });
        add(std::move(page.readings));
    }
}

void History::forEach(const std::function<void(const ReadingBatch&)>& visit) const {
    for (const Page& page : m_pages)
        visit(page.readings);
}

void History::forEachKept(const std::function<void(const ReadingBatch&)>& visit) const {
    for (const Page& page : m_older)
        visit(page.readings);
    forEach(visit);
}

} // namespace isofield
