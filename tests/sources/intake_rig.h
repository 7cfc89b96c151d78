#pragma once

#include "engine/io/sim/seeded_rng.h"
#include "engine/sources/live/intake.h"
#include "tests/suites.h"
#include "tests/support/manual_clock.h"
#include "tests/support/workload.h"

#include <set>

namespace isofield::intake_rig {

using namespace std::chrono_literals;

/// The values of a window's readings, which the tests make unique, under its end.
using Contents = std::vector<std::pair<Time, std::multiset<float>>>;

inline void addTo(Contents& contents, const Window& window) {
    auto& values = contents.emplace_back(window.end, std::multiset<float>{}).second;
    for (const Reading& reading : readingsOf(window))
        values.insert(reading.value);
}

/// An intake on a clock of the test's own. Times are counted from `origin`.
struct Rig {
    explicit Rig(Time start, WindowShape shape = TimeWindow{10s, 10s}, std::size_t sources = 1,
                 LiveOptions options = {})
        : origin{start},
          intake{std::vector<Intake::Source>(sources),
                 std::move(options),
                 {},
                 names,
                 clock,
                 {.window =
                      [this](const Window& window) { addTo(window.specIndex == watched ? windows : others, window); },
                  .wrongClock = [this](std::size_t, const SensorClocks::WrongTime&) { ++named; }}} {
        intake.setWindows({{shape}}, {});
    }

    Reading reading(int sensor, Duration time) {
        return {SensorId(sensor), origin + time, {double(sensor), 1}, float(++count)};
    }

    /// Sensors `first` up to but without `last` report.
    void say(int first, int last, Duration time, std::size_t source = 0) {
        ReadingBatch batch;
        for (int sensor = first; sensor < last; ++sensor)
            batch.add(reading(sensor, time));
        intake.add({source}, batch);
    }

    void addInBatches(const std::vector<Reading>& arrivals, SeededRng& rng, int longest) {
        for (std::size_t next = 0; next < arrivals.size();) {
            ReadingBatch batch;
            for (int size = int(rng.uniform(1, longest)); size > 0 && next < arrivals.size(); --size)
                batch.add(arrivals[next++]);
            intake.add({0}, batch);
        }
    }

    void wait(Duration duration) {
        clock.advance(duration);
        intake.tick();
    }

    RowCounts finish() {
        intake.finish();
        RowCounts all = intake.standingOf(0).rows;
        for (std::size_t source = 1; source < intake.sources(); ++source)
            all += intake.standingOf(source).rows;
        return all;
    }

    [[nodiscard]] Duration lastEnd() const { return windows.empty() ? -1s : windows.back().first - origin; }

    Time origin;
    ManualClock clock{false};
    SensorNames names;
    /// The index of the spec whose windows go to `windows`. The rest go to `others`.
    std::size_t watched = 0;
    Contents windows;
    Contents others;
    int count = 0;
    /// How often a sensor was found to have a wrong clock.
    std::size_t named = 0;
    Intake intake;
};

/// 300 readings with gaps and stragglers.
inline std::vector<Reading> unevenArrivals(Rig& rig, SeededRng& rng, int sensors) {
    std::vector<Reading> arrivals;
    for (Duration time = 100s; arrivals.size() < 300;
         time += rng.uniform() < 0.02 ? 60s : 1s * int(rng.uniform(0, 1.4)))
        arrivals.push_back(rig.reading(int(rng.uniform(0, sensors)),
                                       time - (rng.uniform() < 0.2 ? 1s * int(rng.uniform(0, 15)) : 0s)));
    return arrivals;
}

/// The plain twin: it meets the readings one at a time, and keeps them all.
inline Contents plainWindows(const std::vector<Reading>& arrivals, TimeWindow shape, Duration lateness,
                             std::uint64_t& late) {
    std::map<Time, std::multiset<float>> filled;
    Time reached = dawnOfTime;
    for (const Reading& reading : arrivals) {
        bool joined = false;
        for (Time end = ceilTo(reading.time, shape.slide); end - shape.size < reading.time; end += shape.slide)
            if (reached < end + lateness || reached <= end) {
                filled[end].insert(reading.value);
                joined = true;
            }
        late += !joined;
        reached = std::max(reached, reading.time);
    }
    Contents windows;
    for (Time end = filled.begin()->first; end <= ceilTo(reached, shape.slide); end += shape.slide)
        if (filled.contains(end) || !windows.back().second.empty())
            windows.emplace_back(end, filled.contains(end) ? filled.at(end) : std::multiset<float>{});
    return windows;
}

/// Gives a suite the rows with which each of its tests runs: readings of today, and those of a year ago.
inline void addOriginRows() {
    QTest::addColumn<qint64>("days");
    QTest::newRow("today") << qint64{0};
    QTest::newRow("last year") << qint64{365};
}

inline Time originOfRow() {
    QFETCH_GLOBAL(qint64, days);
    return ManualClock::start - std::chrono::days{days};
}

} // namespace isofield::intake_rig
