#include "engine/exec/evaluator.h"
#include "engine/io/formats/writers/json_lines.h"
#include "engine/io/sim/seeded_rng.h"
#include "tests/suites.h"
#include "tests/support/brute_force.h"
#include "tests/support/workload.h"

#include <hwy/targets.h>

#include <cmath>
#include <set>

namespace isofield::algorithms_suite {

namespace {

using Cells = std::set<std::pair<int, int>>;

Cells cellsOf(const CellMask& mask, const Grid& grid) {
    Cells cells;
    for (int row = 0; row < grid.rows; ++row)
        mask.forEachIn(row, [&](Cell cell) { cells.emplace(cell.column, cell.row); });
    return cells;
}

std::string regionsOf(const Frame& frame) {
    std::string text;
    for (const Region& region : frame.regions) {
        text += regionObject(region).done();
        for (const Ring& ring : region.outline)
            for (const Corner corner : ring)
                text += corner.open ? "o" : "c";
    }
    return text;
}

/// A job drawn from a seed, with thresholds that are values of its own field.
struct Trial {
    explicit Trial(int seed) : rng{std::uint64_t(seed)} {
        workload = {SensorLayout(seed % 5), int(oneOf({40, 400, 3000, 12'000})), int(oneOf({37, 70, 100})),
                    oneOf({0, 0.2, 1}), std::uint64_t(seed)};
        grid = workload.grid();
        grid.columns -= int(oneOf({0, 9})); // leaves some readings outside
        method = {oneOf({900, 2500, 4000, 7000, 16'000, 80'000}), oneOf({0, 1.1, 10})};
        const auto k = int(oneOf({0, 1, 4, 4, 9}));
        method.neighbors = k && method.radiusMetres < 20'000 ? std::optional{k}
                           : method.radiusMetres < 20'000    ? std::nullopt
                                                             : std::optional{4};
        const Frame whole = run(Algorithm::Naive, workload.window());
        std::vector<float> values{1};
        std::copy_if(whole.field.cells().begin(), whole.field.cells().end(), std::back_inserter(values),
                     [](float v) { return v == v; });
        std::sort(values.begin(), values.end());
        const auto quantile = [&](double share) { return values[std::size_t(share * double(values.size() - 1))]; };
        const double share = oneOf({0, 0.3, 0.7, 0.9, 0.99, 1});
        const Condition sides[] = {{.above = quantile(share)},
                                   {.below = quantile(1 - share)},
                                   {quantile(0.8 * share), quantile(0.8 * share + 0.1) + 1e-3F}};
        condition = sides[seed / 5 % 3];
        tileSide = int(rng.uniform(2, 17));
    }

    double oneOf(std::initializer_list<double> choices) {
        return choices.begin()[std::size_t(rng.uniform(0, double(choices.size())))];
    }
    [[nodiscard]] Plan plan(Algorithm algorithm, FrameNeeds needs) const {
        return planOf(grid, method, {condition, algorithm, tileSide}, needs);
    }
    Frame run(Algorithm algorithm, const Window& window, FrameNeeds needs = {.outlines = true}) {
        return Evaluator{plan(algorithm, needs)}.evaluate(window, pool);
    }

    /// The cells, on the grid or off it, that hold a passing reading within the grid's reach.
    [[nodiscard]] Cells seedsOf(const Frame& withReadings) const {
        Cells seeds;
        for (const Reading& r : withReadings.readings)
            if (condition.passes(r.value))
                seeds.emplace(std::floor((r.position.x - grid.west) / grid.cell),
                              std::floor((grid.north - r.position.y) / grid.cell));
        return seeds;
    }

    SeededRng rng;
    ThreadPool pool{3};
    Workload workload;
    Grid grid;
    IdwMethod method;
    Condition condition;
    int tileSide = 4;
};

/// The plain twin of region growing: the passing cells that are connected to a seed.
Cells grownFrom(const Cells& seeds, const Cells& passing) {
    Cells found;
    std::vector<std::pair<int, int>> open{seeds.begin(), seeds.end()};
    while (!open.empty()) {
        const auto [x, y] = open.back();
        open.pop_back();
        if (passing.contains({x, y}) && found.emplace(x, y).second)
            open.insert(open.end(), {{x + 1, y}, {x - 1, y}, {x, y + 1}, {x, y - 1}});
    }
    return found;
}

/// The plain twin of tile expansion: the cells to interpolate, given those of the previous window and which passed.
Cells expandedFrom(const Trial& trial, const Cells& seeds, const Cells& interpolated, const Cells& passing) {
    const auto tileOf = [&](std::pair<int, int> cell) {
        return std::pair{int(std::floor(double(cell.first) / trial.tileSide)),
                         int(std::floor(double(cell.second) / trial.tileSide))};
    };
    Cells passed, failed, expanded, cells;
    for (const auto& cell : interpolated)
        (passing.contains(cell) ? passed : failed).insert(tileOf(cell));
    for (const auto& seed : seeds) {
        const bool onGrid =
            seed.first >= 0 && seed.second >= 0 && seed.first < trial.grid.columns && seed.second < trial.grid.rows;
        if (!onGrid || !passed.contains(tileOf(seed)) || failed.contains(tileOf(seed)))
            expanded.insert(tileOf(seed));
    }
    const double reach = std::ceil(trial.method.radiusMetres / trial.grid.cell / trial.tileSide);
    for (int y = 0; y < trial.grid.rows; ++y)
        for (int x = 0; x < trial.grid.columns; ++x) {
            const auto tile = tileOf({x, y});
            const auto near = [&](auto other) {
                return std::abs(other.first - tile.first) <= reach && std::abs(other.second - tile.second) <= reach;
            };
            if (passed.contains(tile) || std::any_of(expanded.begin(), expanded.end(), near))
                cells.emplace(x, y);
        }
    return cells;
}

/// Empty if each cell is skipped or is the whole field's, bit for bit, and passes just if it was interpolated and
/// should.
std::string departureFrom(const Frame& whole, const Frame& frame) {
    const Grid& grid = whole.field.grid();
    for (int row = 0; row < grid.rows; ++row)
        for (int column = 0; column < grid.columns; ++column) {
            const auto got = std::bit_cast<std::uint32_t>(frame.field.at({column, row}));
            const bool isSkipped = got == std::bit_cast<std::uint32_t>(skipped);
            if ((!isSkipped && got != std::bit_cast<std::uint32_t>(whole.field.at({column, row}))) ||
                frame.passing.at({column, row}) != (!isSkipped && whole.passing.at({column, row})))
                return "column " + std::to_string(column) + ", row " + std::to_string(row);
        }
    return {};
}

void addSeeds(int count) {
    QTest::addColumn<int>("seed");
    for (int seed = 0; seed < count; ++seed)
        QTest::addRow("seed %d", seed) << seed;
}

} // namespace

class TestAlgorithms : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void autoIsExactlyNaive_data() { addSeeds(300); }
    void autoIsExactlyNaive() {
        QFETCH(int, seed);
        const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
        hwy::SetSupportedTargetsForTest(targets[std::size_t(seed / 15) % targets.size()]);
        Trial trial{seed};
        const Window window = trial.workload.window();
        const Frame naive = trial.run(Algorithm::Naive, window), pruned = trial.run(Algorithm::Auto, window);
        QCOMPARE(departureFrom(naive, pruned), "");
        QCOMPARE(pruned.passingCells, naive.passingCells);
        QCOMPARE(regionsOf(pruned), regionsOf(naive));
    }

    void autoSkipsTheSameCellsWhateverTheOrderOfReadings() {
        for (int seed = 0; seed < 30; ++seed) {
            Trial trial{seed};
            const Window window = trial.workload.window();
            Window backwards{window.start, window.end, {}};
            for (std::size_t end = window.size(); end > 0; end -= 20)
                backwards.slices.push_back({window.slices[0].pane, end - 20, end});
            QCOMPARE(trial.run(Algorithm::Auto, backwards).interpolatedCells,
                     trial.run(Algorithm::Auto, window).interpolatedCells);
        }
    }

    void autoSkipsMostOfAFieldWithASmallPlume() {
        ThreadPool pool{2};
        for (const SensorLayout layout : {SensorLayout::Dense, SensorLayout::Sparse}) {
            const Workload workload{layout, 65'536, 256};
            const Frame frame = Evaluator{planOf(workload.grid(), Workload::method(), {{.above = 60}})}.evaluate(
                workload.window(), pool);
            QVERIFY(frame.passingCells > 0 && frame.interpolatedCells < 65'536 / 3);
        }
        const Workload dense{SensorLayout::Dense, 65'536, 256};
        const IdwMethod boundless{.radiusMetres = 1e6};
        QVERIFY(Evaluator{planOf(dense.grid(), boundless, {{.above = 60}})}
                    .evaluate(dense.window(), pool)
                    .interpolatedCells < 65'536 / 4);
    }

    void nothingPassesInAConstantFieldAtTheThreshold() {
        Trial trial{0};
        const Window original = trial.workload.window();
        ReadingBatch readings = *original.slices[0].pane;
        std::fill(readings.value.begin(), readings.value.end(), 55.4F);
        for (std::size_t algorithm = 0; algorithm < algorithmNames.size(); ++algorithm)
            for (const Condition condition : {Condition{.above = 55.4F}, {.below = 55.4F}, {55.4F, 60}, {50, 55.4F}}) {
                trial.condition = condition;
                QCOMPARE(trial.run(Algorithm(algorithm), windowOf(readings, original.start, original.end)).passingCells,
                         0U);
            }
    }

    void publishedAlgorithmsMatchTheirPlainTwins_data() { addSeeds(60); }
    void publishedAlgorithmsMatchTheirPlainTwins() {
        QFETCH(int, seed);
        Trial trial{seed};
        const Grid& grid = trial.grid;
        Evaluator informed{trial.plan(Algorithm::Informed, {.trace = true})};
        Cells interpolatedBefore, passingBefore;
        for (const int number : {0, 6, 12}) {
            const Window window = trial.workload.window(number);
            const Frame whole = trial.run(Algorithm::Naive, window, {.sensors = true});
            const Cells seeds = trial.seedsOf(whole), passing = cellsOf(whole.passing, grid);
            for (const Algorithm algorithm : {Algorithm::Bfs, Algorithm::Scanline, Algorithm::Tiles}) {
                const Frame lean = trial.run(algorithm, window),
                            traced = trial.run(algorithm, window, {.outlines = true, .trace = true});
                QCOMPARE(departureFrom(whole, lean), "");
                QCOMPARE(firstDifference(traced.field, whole.field), "");
                QCOMPARE(regionsOf(lean), regionsOf(traced));
                QCOMPARE(traced.trace->missedCells, whole.passingCells - lean.passingCells);
                if (algorithm == Algorithm::Tiles)
                    QVERIFY(cellsOf(traced.trace->interpolated, grid) == expandedFrom(trial, seeds, {}, {}));
                else
                    QVERIFY(cellsOf(lean.passing, grid) == grownFrom(seeds, passing));
                if (algorithm == Algorithm::Bfs)
                    QCOMPARE(traced.trace->missedRegions, whole.regions.size() - lean.regions.size());
            }
            const Cells wanted = expandedFrom(trial, seeds, interpolatedBefore, passingBefore);
            for (int again = 0; again < 2; ++again) { // the same window twice is not its own predecessor
                const Frame frame = informed.evaluate(window, trial.pool, number);
                interpolatedBefore = cellsOf(frame.trace->interpolated, grid);
                passingBefore = cellsOf(frame.passing, grid);
                QVERIFY(interpolatedBefore == wanted);
                QVERIFY(std::includes(passing.begin(), passing.end(), passingBefore.begin(), passingBefore.end()));
            }
        }
    }

    void seededAlgorithmsMissABandThatAutoFinds() {
        Trial trial{0};
        trial.grid = Workload{.side = 20}.grid();
        trial.method = {.radiusMetres = 30'000};
        trial.condition = {40, 60};
        ReadingBatch readings;
        readings.add({SensorId{1}, {}, trial.grid.centreOf({2, 10}), 0});
        readings.add({SensorId{2}, {}, trial.grid.centreOf({17, 10}), 100});
        for (std::size_t i = 0; i < algorithmNames.size(); ++i) {
            const Frame frame = trial.run(Algorithm(i), windowOf(readings, {}, {}), {.trace = true});
            QCOMPARE(frame.regions.size(), canMissCells(Algorithm(i)) ? 0U : 1U);
            QCOMPARE(frame.trace->missedRegions, canMissCells(Algorithm(i)) ? 1U : 0U);
        }
    }

    void informedShowsAllSixClassesAndForgetsForANewPlan() {
        ThreadPool pool{2};
        const Workload workload{SensorLayout::Dense, 3000, 100, 0.3};
        const auto planFor = [&](float threshold) {
            return planOf(workload.grid(), {4000, 0.3}, {{.above = threshold}, Algorithm::Informed}, {.trace = true});
        };
        Evaluator informed{planFor(40)};
        const auto classesOf = [](const Frame& frame) {
            return std::set(frame.trace->tiles.classes.begin(), frame.trace->tiles.classes.end());
        };
        QCOMPARE(classesOf(informed.evaluate(workload.window(0), pool)),
                 (std::set{TileClass::NoData, TileClass::ExteriorExpand}));
        Evaluator same{planFor(40), &informed}, other{planFor(41), &informed};
        QCOMPARE(classesOf(same.evaluate(workload.window(1), pool, 1)).size(), 6U);
        QCOMPARE(classesOf(other.evaluate(workload.window(1), pool, 1)).size(), 2U);
    }

    void theOrderHoldsEachInterpolatedCellOnceAndOnlyOnRequest() {
        Trial trial{0};
        trial.workload = {SensorLayout::Dense, 5000, 70};
        trial.grid = trial.workload.grid();
        trial.method = {3000, 0};
        trial.condition = {.above = 50};
        for (std::size_t i = 0; i < algorithmNames.size(); ++i) {
            QVERIFY(trial.run(Algorithm(i), trial.workload.window(), {.trace = true}).trace->order.empty());
            const Frame frame = trial.run(Algorithm(i), trial.workload.window(), {.trace = true, .order = true});
            const std::vector<Cell>& order = frame.trace->order;
            Cells visited;
            for (const Cell cell : order)
                visited.emplace(cell.column, cell.row);
            QCOMPARE(order.size(), visited.size());
            QVERIFY(visited == cellsOf(frame.trace->interpolated, trial.grid));
            // From the first cell that passes, bfs looks north and scanline east.
            const auto first =
                std::find_if(order.begin(), order.end(), [&](Cell cell) { return frame.passing.at(cell); });
            if (Algorithm(i) == Algorithm::Scanline)
                QCOMPARE(first[1], (Cell{first->column + 1, first->row}));
            if (Algorithm(i) == Algorithm::Bfs)
                QCOMPARE(first[1], (Cell{first->column, first->row - 1}));
        }
    }
};

const bool registered = registerSuite<TestAlgorithms>("algorithms");

} // namespace isofield::algorithms_suite

#include "tst_algorithms.moc"
