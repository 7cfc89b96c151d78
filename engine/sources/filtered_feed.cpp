#include "engine/sources/filtered_feed.h"

#include "engine/model/row_program.h"
#include "engine/sources/time_span.h"
#include "engine/sources/value_census.h"

#include <mutex>

namespace isofield {
namespace {

class FilteredCursor final : public BatchCursor {
public:
    FilteredCursor(std::unique_ptr<BatchCursor> all, const RowProgram& where) : m_all{std::move(all)}, m_where{where} {}

    std::optional<ReadingBatch> next() override {
        while (const auto batch = m_all->next())
            if (ReadingBatch kept = m_where.filter(*batch, 0, batch->size()); !kept.empty())
                return kept;
        return std::nullopt;
    }

private:
    std::unique_ptr<BatchCursor> m_all;
    const RowProgram& m_where;
};

class FilteredFeed final : public Feed {
public:
    FilteredFeed(std::shared_ptr<const Feed> base, const Formula& where, const Workers& workers, bool onlyCounting)
        : m_base{std::move(base)}, m_info{m_base->info()}, m_where{where, m_base->names(), m_info.crs},
          m_onlyCounting{onlyCounting} {
        if (!m_info.scene.simulated && !onlyCounting)
            measure(workers);
    }

    [[nodiscard]] const FeedInfo& info() const override { return m_info; }
    [[nodiscard]] const SensorNames& names() const override { return m_base->names(); }
    [[nodiscard]] std::unique_ptr<BatchCursor> read(Time after) const override {
        return m_onlyCounting ? m_base->read(after) : passing(after);
    }
    [[nodiscard]] std::uint64_t countUpTo(Time time) const override {
        return m_onlyCounting ? m_base->countUpTo(time) : passingUpTo(time);
    }
    [[nodiscard]] std::function<double(Point)> truthAt(Time time) const override { return m_base->truthAt(time); }

    [[nodiscard]] RowCounts rows(Time end) const override {
        RowCounts counts = m_base->rows(end);
        const std::uint64_t used = passingUpTo(m_info.scene.simulated ? end : m_info.last);
        counts.filtered += counts.used - used;
        counts.used = used;
        return counts;
    }

private:
    [[nodiscard]] std::unique_ptr<BatchCursor> passing(Time after) const {
        return std::make_unique<FilteredCursor>(m_base->read(after), m_where);
    }

    /// Counts on from the latest earlier time whose count is cached.
    [[nodiscard]] std::uint64_t passingUpTo(Time time) const {
        const std::lock_guard lock{m_mutex};
        auto [from, count] = *std::prev(m_counts.upper_bound(std::max(time, dawnOfTime)));
        std::uint64_t total = count;
        for (const auto cursor = passing(from); const auto batch = from < time ? cursor->next() : std::nullopt;) {
            total += batch->countUpTo(time);
            if (batch->time.back() > time)
                break;
        }
        return m_counts[std::max(time, dawnOfTime)] = total;
    }

    void measure(const Workers& workers) {
        TimeSpan times;
        ValueCensus values;
        std::uint64_t count = 0;
        for (const auto cursor = passing(dawnOfTime); const auto batch = cursor->next();) {
            workers.throwIfStopped();
            if (count == 0)
                m_info.first = batch->time.front();
            m_info.last = batch->time.back();
            times.add(batch->time);
            values.add(batch->value);
            count += batch->size();
        }
        m_info.expectedReadings = double(count);
        if (count == 0)
            return;
        m_info.usualFirst = times.usual().first;
        m_info.usualLast = times.usual().last;
        m_info.scene.range = values.range();
    }

    std::shared_ptr<const Feed> m_base;
    FeedInfo m_info;
    RowProgram m_where;
    bool m_onlyCounting;
    mutable std::mutex m_mutex;
    mutable std::map<Time, std::uint64_t> m_counts{{dawnOfTime, 0}};
};

} // namespace

std::shared_ptr<const Feed> filtered(std::shared_ptr<const Feed> base, const Formula& where, const Workers& workers,
                                     bool onlyCounting) {
    return std::make_shared<const FilteredFeed>(std::move(base), where, workers, onlyCounting);
}

} // namespace isofield
