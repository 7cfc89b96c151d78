#include "engine/sources/memory_feed.h"

#include "engine/sources/files/spool.h"
#include "engine/sources/time_span.h"

namespace isofield {
namespace {

class MemoryFeed final : public Feed {
public:
    MemoryFeed(const BatchFiller& fill, FeedInfo info, const SensorNames& names,
               std::shared_ptr<const std::vector<Station>> stations, std::size_t budgetBytes)
        : m_info{std::move(info)}, m_names{names}, m_stations{std::move(stations)}, m_spool{budgetBytes} {
        TimeSpan span;
        std::size_t count = 0;
        fill([&](ReadingBatch& readings) {
            if (readings.empty())
                return;
            readings.sortByTime();
            m_spool.add(readings);
            span.add(readings.time);
            count += readings.size();
        });
        m_spool.seal();
        if (count == 0)
            return;
        m_info.first = m_spool.first();
        m_info.last = m_spool.last();
        m_info.usualFirst = span.usual().first;
        m_info.usualLast = span.usual().last;
        m_info.expectedReadings = double(count);
    }

    [[nodiscard]] const FeedInfo& info() const override { return m_info; }
    [[nodiscard]] const SensorNames& names() const override { return m_names; }
    [[nodiscard]] std::unique_ptr<BatchCursor> read(Time after) const override { return m_spool.read(after); }
    [[nodiscard]] std::uint64_t countUpTo(Time time) const override { return m_spool.countUpTo(time); }
    [[nodiscard]] RowCounts rows(Time end) const override { return {.used = countUpTo(end)}; }
    [[nodiscard]] std::shared_ptr<const std::vector<Station>> stations() const override { return m_stations; }

private:
    FeedInfo m_info;
    const SensorNames& m_names;
    std::shared_ptr<const std::vector<Station>> m_stations;
    Spool m_spool;
};

} // namespace

std::shared_ptr<const Feed> feedOf(ReadingBatch readings, FeedInfo info, const SensorNames& names) {
    return std::make_shared<const MemoryFeed>([&](const auto& add) { add(readings); }, std::move(info), names, nullptr,
                                              SIZE_MAX);
}

std::shared_ptr<const Feed> feedOf(const BatchFiller& fill, FeedInfo info, const SensorNames& names,
                                   std::shared_ptr<const std::vector<Station>> stations) {
    return std::make_shared<const MemoryFeed>(fill, std::move(info), names, std::move(stations),
                                              Spool::defaultBudgetBytes);
}

} // namespace isofield
