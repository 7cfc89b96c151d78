#include "engine/io/sim/seeded_rng.h"
#include "engine/operators/window/multi_windower.h"
#include "engine/operators/window/total_order.h"
#include "tests/suites.h"
#include "tests/support/workload.h"

namespace isofield::windows_suite {

using namespace std::chrono_literals;

namespace {

/// A window's end in seconds, and the values in it, which number the readings.
using EndAndValues = std::pair<std::int64_t, std::vector<float>>;

std::unique_ptr<Windower> windowerOf(const WindowShape& shape) {
    static const SensorNames names;
    const Projection none{Crs{}, Crs{}};
    const auto* timed = std::get_if<TimeWindow>(&shape);
    return timed ? makeWindower(*timed, none) : makeWindower(std::get<CountWindow>(shape), none, names);
}

void closeThrough(Time watermark, Windower& windower, std::vector<EndAndValues>& windows) {
    while (const auto window = windower.next(watermark)) {
        windows.emplace_back(window->end.time_since_epoch() / 1s, std::vector<float>{});
        for (const Reading& reading : readingsOf(*window))
            windows.back().second.push_back(reading.value);
    }
}

/// Adds the readings as a file does, in panes of random lengths, and takes windows as soon as they close.
std::vector<EndAndValues> windowsOf(const WindowShape& shape, const std::vector<int>& seconds,
                                    SeededRng rng = SeededRng{1}) {
    const auto windower = windowerOf(shape);
    std::vector<EndAndValues> windows;
    for (std::size_t i = 0; i < seconds.size();) {
        ReadingBatch pane;
        do
            pane.add({{}, Time{seconds[i] * 1s}, {}, float(i)});
        while (++i < seconds.size() && rng.uniform() < 0.7);
        windower->add(std::make_shared<const ReadingBatch>(pane));
        closeThrough(pane.time.back() - Duration{1}, *windower, windows);
    }
    closeThrough(endOfStream, *windower, windows);
    return windows;
}

/// Each reading's value is its time in seconds.
ReadingBatch batchAt(const std::vector<int>& seconds) {
    ReadingBatch batch;
    for (const int second : seconds)
        batch.add({{}, Time{second * 1s}, {}, float(second)});
    return batch;
}

std::vector<int> randomTimes(SeededRng& rng) {
    std::vector<int> seconds{int(rng.uniform(-40, 40))};
    while (rng.uniform() < 0.97)
        seconds.push_back(seconds.back() + int(rng.uniform(0, rng.uniform() < 0.1 ? 60 : 3)));
    return seconds;
}

} // namespace

class TestWindows : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void aWindowHoldsItsEndButNotItsStart() {
        QCOMPARE(windowsOf(TimeWindow{10s, 10s}, {10, 11, 20, 21}),
                 (std::vector<EndAndValues>{{10, {0}}, {20, {1, 2}}, {30, {3}}}));
    }

    void aGapOfYearsIsOneEmptyWindow() {
        QCOMPARE(windowsOf(TimeWindow{2s, 1s}, {0, 1'000'000'000}),
                 (std::vector<EndAndValues>{{0, {0}}, {1, {0}}, {2, {}}, {1'000'000'000, {1}}}));
    }

    void timeWindowsMatchTheirDefinition() {
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            SeededRng rng{seed};
            const std::vector<int> seconds = randomTimes(rng);
            const int slide = int(rng.uniform(1, 9)), size = slide + int(rng.uniform(0, 12));
            std::vector<EndAndValues> wanted;
            for (int end = -50 * slide; end - slide < seconds.back(); end += slide) {
                EndAndValues window{end, {}};
                for (std::size_t i = 0; i < seconds.size(); ++i)
                    if (seconds[i] > end - size && seconds[i] <= end)
                        window.second.push_back(float(i));
                if (!window.second.empty() || (!wanted.empty() && !wanted.back().second.empty()))
                    wanted.push_back(window);
            }
            QVERIFY2(windowsOf(TimeWindow{size * 1s, slide * 1s}, seconds, rng) == wanted,
                     qPrintable(QString::number(seed)));
        }
    }

    void countWindowsCountFromTheFirstReading() {
        const std::vector<int> seconds{1, 2, 2, 5, 9};
        QCOMPARE(windowsOf(CountWindow{2, 2}, seconds),
                 (std::vector<EndAndValues>{{2, {0, 1}}, {5, {2, 3}}, {9, {4}}}));
        QCOMPARE(windowsOf(CountWindow{4, 2}, seconds),
                 (std::vector<EndAndValues>{{2, {0, 1}}, {5, {0, 1, 2, 3}}, {9, {2, 3, 4}}}));
        QCOMPARE(windowsOf(CountWindow{1, 2}, seconds), (std::vector<EndAndValues>{{2, {1}}, {5, {3}}}));
    }

    void slidesSharePanesAndLetOldOnesGo() {
        const auto windower = windowerOf(TimeWindow{2s, 1s});
        std::vector<std::weak_ptr<const ReadingBatch>> panes;
        for (int second = 1; second <= 5; ++second) {
            ReadingBatch batch;
            batch.add({{}, Time{second * 1s}, {}, 0});
            const Pane pane = std::make_shared<const ReadingBatch>(batch);
            panes.push_back(pane);
            windower->add(pane);
        }
        QVERIFY(windower->next(Time{4s})->slices.back().pane == panes[0].lock());
        const Pane second = panes[1].lock();
        QVERIFY(windower->next(Time{4s})->slices.back().pane == second);
        QVERIFY(windower->next(Time{4s})->slices.front().pane == second);
        QVERIFY(panes[0].expired());
    }

    void aStragglerTakesItsPlaceInACountWindow() {
        const auto windower = windowerOf(CountWindow{3, 3});
        std::vector<EndAndValues> windows;
        windower->addUnsorted(batchAt({8, 1, 2, 3, 6}), 0, 5);
        closeThrough(Time{8s}, *windower, windows);
        QCOMPARE(windower->horizon(), Time{3s});
        windower->addUnsorted(batchAt({9, 5, 3}), 0, 3);
        closeThrough(endOfStream, *windower, windows);
        QCOMPARE(windows, (std::vector<EndAndValues>{{3, {1, 2, 3}}, {8, {5, 6, 8}}, {9, {9}}}));
    }

    void windowsOfSeveralSpecsSharePanesAndComeInBatches() {
        std::vector<MultiWindower::Part> parts;
        for (const WindowShape& shape : {WindowShape{CountWindow{2, 2}}, {TimeWindow{2s, 2s}}})
            parts.push_back({{shape}, windowerOf(shape)});
        MultiWindower windower{std::move(parts)};
        const Pane pane = std::make_shared<const ReadingBatch>(batchAt({1, 2}));
        windower.add(pane);
        QVERIFY(!windower.next(Time{2s} - Duration{1})); // the count window is full, but waits for its batch
        for (const std::size_t spec : {0U, 1U}) {
            const Window window = windower.next(Time{2s}).value();
            QCOMPARE(window.specIndex, spec);
            QCOMPARE(window.moreInBatch, spec == 0);
            QVERIFY(window.slices.at(0).pane == pane);
        }
        QVERIFY(!windower.next(endOfStream));
    }

    void theTotalOrderSpansBatches() {
        SensorNames names;
        TotalOrder order{names};
        ReadingBatch first, second;
        first.add({names.idOf("b"), Time{1s}, {0, 0}, 3});
        first.add({names.idOf("a"), Time{1s}, {2, 0}, 2});
        second.add({names.idOf("a"), Time{1s}, {1, 0}, 1});
        second.add({names.idOf("9"), Time{2s}, {0, 0}, 5});
        second.add({names.idOf("10"), Time{2s}, {0, 0}, 4});
        QVERIFY(order.add(first).empty());
        QCOMPARE(order.add(second).value, (std::vector<float>{1, 2, 3}));
        QCOMPARE(order.flush().value, (std::vector<float>{4, 5}));
    }
};

const bool registered = registerSuite<TestWindows>("windows");

} // namespace isofield::windows_suite

#include "tst_windows.moc"
