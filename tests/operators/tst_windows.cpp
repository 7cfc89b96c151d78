#include "engine/io/sim/seeded_rng.h"
#include "engine/operators/window/total_order.h"
#include "tests/suites.h"
#include "tests/support/workload.h"

namespace isofield::windows_suite {

using namespace std::chrono_literals;

namespace {

/// A window's end in seconds, and the values in it, which number the readings.
using EndAndValues = std::pair<std::int64_t, std::vector<float>>;

/// Feeds the readings in panes of random lengths, and takes windows as soon as they close.
std::vector<EndAndValues> windowSpecsOf(Windower& windower, const std::vector<int>& seconds,
                                        SeededRng rng = SeededRng{1}) {
    std::vector<EndAndValues> cuts;
    const auto drain = [&] {
        while (const auto window = windower.next()) {
            cuts.emplace_back(window->end.time_since_epoch() / 1s, std::vector<float>{});
            for (const Reading& reading : readingsOf(*window))
                cuts.back().second.push_back(reading.value);
        }
    };
    for (std::size_t i = 0; i < seconds.size();) {
        ReadingBatch pane;
        do
            pane.add({{}, Time{seconds[i] * 1s}, {}, float(i)});
        while (++i < seconds.size() && rng.uniform() < 0.7);
        windower.add(std::make_shared<const ReadingBatch>(pane));
        drain();
    }
    windower.finish();
    drain();
    return cuts;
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
        QCOMPARE(windowSpecsOf(*makeTimeWindower({10s, 10s}), {10, 11, 20, 21}),
                 (std::vector<EndAndValues>{{10, {0}}, {20, {1, 2}}, {30, {3}}}));
    }

    void aGapOfYearsIsOneEmptyWindow() {
        QCOMPARE(windowSpecsOf(*makeTimeWindower({2s, 1s}), {0, 1'000'000'000}),
                 (std::vector<EndAndValues>{{0, {0}}, {1, {0}}, {2, {}}, {1'000'000'000, {1}}}));
    }

    void timeWindowsMatchTheirDefinition() {
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            SeededRng rng{seed};
            const std::vector<int> seconds = randomTimes(rng);
            const int slide = int(rng.uniform(1, 9)), size = slide + int(rng.uniform(0, 12));
            std::vector<EndAndValues> wanted;
            for (int end = -50 * slide; end - slide < seconds.back(); end += slide) {
                EndAndValues cut{end, {}};
                for (std::size_t i = 0; i < seconds.size(); ++i)
                    if (seconds[i] > end - size && seconds[i] <= end)
                        cut.second.push_back(float(i));
                if (!cut.second.empty() || (!wanted.empty() && !wanted.back().second.empty()))
                    wanted.push_back(cut);
            }
            QVERIFY2(windowSpecsOf(*makeTimeWindower({size * 1s, slide * 1s}), seconds, rng) == wanted,
                     qPrintable(QString::number(seed)));
        }
    }

    void countWindowsCountFromTheFirstReading() {
        const std::vector<int> seconds{1, 2, 2, 5, 9};
        QCOMPARE(windowSpecsOf(*makeCountWindower({2, 2}), seconds),
                 (std::vector<EndAndValues>{{2, {0, 1}}, {5, {2, 3}}, {9, {4}}}));
        QCOMPARE(windowSpecsOf(*makeCountWindower({4, 2}), seconds),
                 (std::vector<EndAndValues>{{2, {0, 1}}, {5, {0, 1, 2, 3}}, {9, {2, 3, 4}}}));
        QCOMPARE(windowSpecsOf(*makeCountWindower({1, 2}), seconds), (std::vector<EndAndValues>{{2, {1}}, {5, {3}}}));
    }

    void slidesSharePanesAndLetOldOnesGo() {
        const auto windower = makeTimeWindower({2s, 1s});
        std::vector<std::weak_ptr<const ReadingBatch>> panes;
        for (int second = 1; second <= 5; ++second) {
            ReadingBatch batch;
            batch.add({{}, Time{second * 1s}, {}, 0});
            const Pane pane = std::make_shared<const ReadingBatch>(batch);
            panes.push_back(pane);
            windower->add(pane);
        }
        QVERIFY(windower->next()->slices.back().pane == panes[0].lock());
        QVERIFY(windower->next()->slices.front().pane == panes[0].lock());
        QVERIFY(windower->next());
        QVERIFY(panes[0].expired());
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
