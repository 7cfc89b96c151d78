#include "engine/sources/demo_feed.h"

#include "engine/io/sim/simulator.h"

namespace isofield {
namespace {

class TickCursor final : public BatchCursor {
public:
    TickCursor(const Simulator& simulator, const std::vector<SensorId>& excluded, Time after)
        : m_simulator{simulator}, m_excluded{excluded}, m_tick{simulator.tickAt(after)} {}

    std::optional<ReadingBatch> next() override {
        while (m_tick < m_simulator.scenario().ticks) {
            ReadingBatch batch = m_simulator.readingsAt(++m_tick);
            dropSensors(batch, m_excluded);
            if (!batch.empty())
                return batch;
        }
        return std::nullopt;
    }

private:
    const Simulator& m_simulator;
    const std::vector<SensorId>& m_excluded;
    int m_tick;
};

class DemoFeed final : public Feed {
public:
    DemoFeed(Scenario scenario, const std::vector<std::string>& excluded)
        : m_simulator{std::move(scenario)}, m_excluded{idsOf(excluded, m_names)} {
        m_info.scene = m_simulator.scenario().scene;
        for (const Road& road : m_simulator.roads())
            m_info.scene.roads.push_back(road.line);
        m_info.presets = m_simulator.scenario().options;

        // With few sensors, none may report on a tick.
        int first = 1, last = m_simulator.scenario().ticks;
        while (first <= last && m_simulator.countAt(first) == 0)
            ++first;
        while (first <= last && m_simulator.countAt(last) == 0)
            --last;
        if (first > last)
            throw IoError{m_info.scene.title, "no sensor ever reports", "raise 'sensors' or 'report_probability'"};
        m_info.first = m_info.usualFirst = m_simulator.timeOf(first);
        m_info.last = m_info.usualLast = m_simulator.timeOf(last);
        m_info.expectedReadings = double(m_simulator.countAt(first)) * (last - first + 1);
    }

    [[nodiscard]] const FeedInfo& info() const override { return m_info; }
    [[nodiscard]] const SensorNames& names() const override { return m_names; }
    [[nodiscard]] std::unique_ptr<BatchCursor> read(Time after) const override {
        return std::make_unique<TickCursor>(m_simulator, m_excluded, after);
    }
    [[nodiscard]] std::uint64_t countUpTo(Time time) const override {
        return m_simulator.countUpTo(m_simulator.tickAt(time)) - excludedUpTo(time);
    }
    [[nodiscard]] RowCounts rows(Time end) const override {
        return {.used = countUpTo(end), .filtered = excludedUpTo(end)};
    }

    [[nodiscard]] std::function<double(Point)> truthAt(Time time) const override {
        const int tick = m_simulator.tickAt(time);
        const double share =
            std::clamp(toSeconds(time - m_simulator.timeOf(tick)) / toSeconds(m_simulator.scenario().tick), 0.0, 1.0);
        Lattice before = m_truth.at(tick);
        Lattice after = share > 0 ? m_truth.at(tick + 1) : before;
        return [before = std::move(before), after = std::move(after), share](Point lonLat) {
            return std::lerp(before.at(lonLat), after.at(lonLat), share);
        };
    }

private:
    [[nodiscard]] std::uint64_t excludedUpTo(Time time) const {
        if (m_excluded.empty())
            return 0;
        const auto tick = std::size_t(m_simulator.tickAt(time));
        const std::lock_guard lock{m_mutex};
        while (m_excludedUpTo.size() <= tick) {
            std::uint64_t count = m_excludedUpTo.back();
            for (const SensorId id : m_excluded)
                count += m_simulator.reports(id, int(m_excludedUpTo.size()));
            m_excludedUpTo.push_back(count);
        }
        return m_excludedUpTo[tick];
    }

    Simulator m_simulator;
    PlumeHistory m_truth{m_simulator.scenario()}; // the simulator's own runs ahead, with the readings
    FeedInfo m_info;
    SensorNames m_names;
    std::vector<SensorId> m_excluded;
    mutable std::mutex m_mutex;
    mutable std::vector<std::uint64_t> m_excludedUpTo{0}; // by tick
};

} // namespace

std::shared_ptr<const Feed> openDemo(const std::string& scenario, const ReadOptions& options) {
    ReadOptions allowed;
    allowed.timezone = options.timezone;
    allowed.level = options.level;
    allowed.interval = options.interval;
    allowed.exclude = options.exclude;
    allowed.withoutValue = options.withoutValue;
    allowed.columns = options.columns;
    allowed.where = options.where;
    allowed.whereOnlyCounts = options.whereOnlyCounts;
    allowed.bareWords = options.bareWords;
    if (options != allowed)
        throw UsageError{"demo:" + scenario, "a demo has its own columns, CRS and unit",
                         "leave out the options that say how to read a file"};
    Scenario loaded = loadScenario(scenario);
    if (!options.timezone.empty())
        loaded.scene.zone = TimeZone::named(options.timezone).value();
    return std::make_shared<const DemoFeed>(std::move(loaded), options.exclude);
}

} // namespace isofield
