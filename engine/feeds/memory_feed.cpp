#include "engine/feeds/memory_feed.h"

#include "engine/feeds/spool.h"
#include "engine/feeds/time_span.h"

namespace isofield {
namespace {

class MemoryFeed final : public Feed {
public:
    MemoryFeed(ReadingBatch readings, FeedInfo info, const SensorNames& names)
        : m_info{std::move(info)}, m_names{names} {
        readings.sortByTime();
        m_spool.add(readings);
        m_spool.seal();
        if (readings.empty())
            return;
        TimeSpan span;
        span.add(readings.time);
        m_info.first = m_spool.first();
        m_info.last = m_spool.last();
        m_info.usualFirst = span.usual().first;
        m_info.usualLast = span.usual().last;
        m_info.expectedReadings = double(readings.size());
    }

    [[nodiscard]] const FeedInfo& info() const override { return m_info; }
    [[nodiscard]] const SensorNames& names() const override { return m_names; }
    [[nodiscard]] std::unique_ptr<BatchCursor> read(Time after) const override { return m_spool.read(after); }
    [[nodiscard]] std::uint64_t countUpTo(Time time) const override { return m_spool.countUpTo(time); }
    [[nodiscard]] RowCounts rows(Time end) const override { return {.used = countUpTo(end)}; }

private:
    FeedInfo m_info;
    const SensorNames& m_names;
    Spool m_spool{SIZE_MAX};
};

} // namespace

std::shared_ptr<const Feed> feedOf(ReadingBatch readings, FeedInfo info, const SensorNames& names) {
    return std::make_shared<const MemoryFeed>(std::move(readings), std::move(info), names);
}

} // namespace isofield
