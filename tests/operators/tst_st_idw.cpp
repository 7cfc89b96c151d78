#include "engine/exec/evaluator.h"
#include "engine/io/sim/seeded_rng.h"
#include "tests/suites.h"
#include "tests/support/brute_force.h"
#include "tests/support/workload.h"

#include <hwy/targets.h>

#include <random>

namespace isofield::st_idw_suite {

using namespace std::chrono_literals;

namespace {

constexpr Time end{1h};

Frame evaluate(const Window& window, const Grid& grid, const IdwMethod& method, unsigned threads = 2,
               Condition condition = {}) {
    ThreadPool pool{threads};
    return Evaluator{planOf(grid, method, {condition}, {.everyCell = true})}.evaluate(window, pool);
}

/// On a grid of 9 x 9 cells, with positions in cells from the centre of the middle one.
struct Small {
    void add(std::uint32_t id, Duration age, Point offset, float value) {
        const Point middle = grid.centreOf({4, 4});
        readings.add({SensorId{id}, end - age, {middle.x + 1000 * offset.x, middle.y + 1000 * offset.y}, value});
    }
    [[nodiscard]] Frame frame() const { return evaluate(windowOf(readings, end - 1h, end), grid, method); }
    [[nodiscard]] float middle() const { return frame().field.at({4, 4}); }

    Grid grid = Workload{.side = 9}.grid();
    IdwMethod method{.radiusMetres = 5000};
    ReadingBatch readings;
};

} // namespace

class TestStIdw : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void matchesBruteForceOnEveryTarget_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < 120; ++seed)
            QTest::addRow("seed %d", seed) << seed;
    }
    void matchesBruteForceOnEveryTarget() {
        QFETCH(int, seed);
        SeededRng rng{std::uint64_t(seed)};
        const auto oneOf = [&](std::initializer_list<double> choices) {
            return choices.begin()[std::size_t(rng.uniform(0, double(choices.size())))];
        };
        const Workload workload{SensorLayout(seed % 5), int(oneOf({3, 60, 700, 2500})), int(oneOf({5, 33, 47})), 0.3,
                                std::uint64_t(seed)};
        Grid grid = workload.grid();
        grid.rows -= int(oneOf({0, 3}));
        IdwMethod method{oneOf({700, 3000, 7500, 16'000, 90'000}), oneOf({0, 1.1, 1.1, 20})};
        const auto k = int(oneOf({0, 0, 1, 2, 3, 4, 4, 5, 6, 7, 8, 9, 40}));
        method.neighbors = k ? std::optional{k} : std::nullopt;
        method.power = oneOf({0, 1, 2, 2, 3.5, 12});
        method.centre.anchor = Centre::Anchor(oneOf({0, 1, 2}));
        method.repeats = Repeats(oneOf({0, 0, 1}));

        const Window window = workload.window();
        const Raster wanted = bruteForceField(window, grid, method);
        ThreadPool pool{2};
        Evaluator evaluator{planOf(grid, method)};
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
            hwy::SetSupportedTargetsForTest(target);
            const std::string difference = firstDifference(evaluator.evaluate(window, pool).field, wanted, 2e-5);
            QVERIFY2(difference.empty(), (hwy::TargetName(target) + (": " + difference)).c_str());
        }
    }

    void keepsItsBitsWhateverTheOrderAndTheThreads() {
        for (const SensorLayout layout :
             {SensorLayout::Dense, SensorLayout::Sparse, SensorLayout::Stations, SensorLayout::Lattice})
            for (const std::optional<int> k : {std::optional{4}, {9}, {}}) {
                const Workload workload{layout, 20'000, 100, 0.2};
                IdwMethod method = Workload::method();
                method.neighbors = k;
                const Window window = workload.window();
                std::vector<Reading> readings = readingsOf(window);
                std::shuffle(readings.begin(), readings.end(), std::mt19937{1});
                Window scattered{window.start, window.end, {}};
                for (std::size_t first = 0; first < readings.size(); first += 1000) {
                    ReadingBatch part;
                    for (const Reading& reading : std::span{readings}.subspan(first, 1000))
                        part.add(reading);
                    scattered.slices.push_back(windowOf(part, {}, {}).slices[0]);
                }
                QCOMPARE(firstDifference(evaluate(scattered, workload.grid(), method, 7).field,
                                         evaluate(window, workload.grid(), method, 1).field),
                         "");
            }
    }

    void weighsBySpaceAndTime() {
        Small small;
        small.method.metresPerSecond = 4000.0 / 1800;
        small.add(1, 30min, {3, 0}, 10); // 3 km and 4 km make 5 km
        small.add(2, 0s, {0, -1}, 36);
        QCOMPARE(small.middle(), (10.0F / 25 + 36) / (1.0F / 25 + 1));
        small.method.power = 1;
        QCOMPARE(small.middle(), (10.0F / 5 + 36) / (1.0F / 5 + 1));
    }

    void readingsOnACellCentreGiveTheirMean() {
        for (const std::optional<int> k : {std::optional{4}, {}}) {
            Small small;
            small.method.neighbors = k;
            small.add(1, 0s, {0, 0}, 10);
            small.add(2, 0s, {0.001, 0}, 1000);
            QCOMPARE(small.middle(), 10.0F);
            small.add(3, 0s, {0, 0}, 20);
            QCOMPARE(small.middle(), 15.0F);
        }
    }

    void aChattyStationCountsOnce() {
        Small small;
        for (int i = 0; i < 100; ++i)
            small.add(1, i * 1s, {1, 0}, i == 0 ? 100 : 7);
        small.add(2, 200s, {-1, 0}, 0);
        QCOMPARE(small.middle(), 50.0F);
        QCOMPARE(small.frame().samples, 101U);
        small.method.repeats = Repeats::All;
        QCOMPARE(small.middle(), (100 + 3 * 7) / 4.0F);
    }

    void tiesGoToTheNewerThenTheLarger() {
        Small small;
        small.method.neighbors = 1;
        small.add(1, 2s, {1, 0}, 9);
        small.add(2, 1s, {0, 1}, 5);
        small.add(3, 1s, {-1, 0}, 4);
        QCOMPARE(small.middle(), 5.0F);
    }

    void theRadiusIsInSpaceAloneAndReachesPastTheGrid() {
        Small small;
        small.method.metresPerSecond = 1000;
        small.add(1, 59min, {5, 0}, 3);
        small.add(2, 0s, {0, 9.6}, 8);
        const Frame frame = small.frame();
        QCOMPARE(frame.field.at({4, 4}), 3.0F);
        QVERIFY(isNoData(frame.field.at({3, 4})));
        QCOMPARE(frame.offGrid, 1U);
    }

    void aConstantFieldPassesNeitherSideOfItself() {
        const Workload workload{SensorLayout::Dense, 3000, 50};
        ReadingBatch readings = *workload.window().slices[0].pane;
        std::fill(readings.value.begin(), readings.value.end(), 55.4F);
        const Window window = windowOf(readings, workload.window().start, workload.window().end);
        for (const std::optional<int> k : {std::optional{4}, {}}) {
            IdwMethod method = Workload::method();
            method.neighbors = k;
            QCOMPARE(evaluate(window, workload.grid(), method, 2, {.above = 55.4F}).passingCells, 0U);
            QCOMPARE(evaluate(window, workload.grid(), method, 2, {.below = 55.4F}).passingCells, 0U);
            QCOMPARE(evaluate(window, workload.grid(), method, 2, {55.39F, 55.41F}).passingCells, 2500U);
        }
    }

    void extremePowersAndValuesStayFinite() {
        Small small;
        small.method.power = 1000;
        small.add(1, 0s, {0.001, 0}, 1e30F);
        small.add(2, 0s, {4, 0}, -1e30F);
        QCOMPARE(small.middle(), 1e30F);
    }

    void anEmptyWindowHasNoData() {
        const Frame frame = evaluate({end - 1h, end, {}}, Small{}.grid, Small{}.method, 2, {.below = 1});
        QVERIFY(std::all_of(frame.field.cells().begin(), frame.field.cells().end(), isNoData));
        QCOMPARE(frame.passingCells, 0U);
    }
};

const bool registered = registerSuite<TestStIdw>("st_idw");

} // namespace isofield::st_idw_suite

#include "tst_st_idw.moc"
