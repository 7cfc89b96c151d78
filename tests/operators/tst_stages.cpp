#include "engine/base/errors.h"
#include "engine/io/sim/seeded_rng.h"
#include "engine/operators/raster/cell_kernels.h"
#include "engine/operators/raster/cellwise.h"
#include "engine/operators/raster/pass.h"
#include "engine/operators/raster/reducer.h"
#include "engine/operators/raster/stretch.h"
#include "engine/operators/raster/warp.h"
#include "tests/suites.h"
#include "tests/support/made_image.h"

#include <hwy/targets.h>

namespace isofield::stages_suite {

namespace {

const Crs& utm() {
    static const Crs crs = Crs::parse("EPSG:32610").value();
    return crs;
}

/// The whole disk, from over the Pacific, so that it has a rim and crosses 180°.
Grid disk(int side = 330) {
    return {Crs::parse("+proj=geos +lon_0=-137 +h=35786023 +sweep=x +ellps=GRS80").value(),
            -5.5e6,
            5.5e6,
            1.1e7 / side,
            side,
            side};
}

int below(SeededRng& rng, int limit) {
    return int(rng.uniform() * limit);
}

CellBox someBoxIn(const Grid& grid, SeededRng& rng) {
    const int left = below(rng, grid.columns), top = below(rng, grid.rows);
    return {left, top, left + 1 + below(rng, grid.columns - left), top + 1 + below(rng, grid.rows - top)};
}

Raster partOf(const Raster& raster, const CellBox& box) {
    return painted(raster.grid().part(box), [&](int column, int row) {
        return raster.at({box.left + column, box.top + row});
    });
}

/// Serves a raster as a scan, and remembers what was asked of it.
struct Served {
    class Reader final : public RowReader {
    public:
        explicit Reader(Served& served) : m_served{served} {}
        void read(const CellBox& box, float* into, std::ptrdiff_t stride) override {
            if (box.bottom > m_served.goodRows)
                throw IoError{"scan", "it is cut short", ""};
            m_served.cellsRead += box.count();
            for (int row = box.top; row < box.bottom; ++row)
                std::copy_n(m_served.raster.row(row) + box.left, box.width(), into + (row - box.top) * stride);
        }

    private:
        Served& m_served;
    };

    [[nodiscard]] ScanPtr scan() {
        return std::make_shared<const Scan>(
            Scan{{}, {}, raster.grid(), [this] { return std::make_unique<Reader>(*this); }});
    }

    Raster raster;
    std::size_t cellsRead = 0;
    int goodRows = INT32_MAX;
};

/// One stage on one scan, through a pass.
Raster streamed(const std::shared_ptr<const Stage>& stage, const Raster& from, const Grid& to, ThreadPool& pool,
                int* rowsHeld = nullptr) {
    Served served{from.shared()};
    Pass pass;
    const Pass::Slot source = pass.addSource(stage->needs()[0]), result = pass.add(stage, {source});
    const auto raster = std::make_shared<Raster>(to.part(stage->box()));
    pass.feed(source, served.scan());
    pass.keep(result, raster);
    pass.run({}, pool);
    if (rowsHeld)
        *rowsHeld = pass.rowsHeld(source);
    return raster->shared();
}

/// The plain twin of the kernels, at a position in cells.
float sampled(const Raster& raster, Point place, Resampling resampling) {
    const auto at = [&](double column, double row) {
        const bool inside = column >= 0 && row >= 0 && column < raster.grid().columns && row < raster.grid().rows;
        return inside ? raster.at({int(column), int(row)}) : noData;
    };
    if (resampling == Resampling::Nearest || std::isnan(at(place.x, place.y)))
        return at(place.x, place.y);
    const int reach = resampling == Resampling::Cubic ? 2 : 1;
    const auto weightAt = [&](double distance) {
        const double d = std::abs(distance);
        return reach == 1 ? 1 - d
               : d < 1    ? 1.5 * d * d * d - 2.5 * d * d + 1
                          : -0.5 * d * d * d + 2.5 * d * d - 4 * d + 2;
    };
    double sum = 0, weights = 0;
    for (int down = 1 - reach; down <= reach; ++down)
        for (int across = 1 - reach; across <= reach; ++across) {
            const double column = std::floor(place.x - 0.5) + across, row = std::floor(place.y - 0.5) + down;
            if (std::isnan(at(column, row)) && reach == 2)
                return sampled(raster, place, Resampling::Bilinear);
            const double weight =
                std::isnan(at(column, row)) ? 0 : weightAt(column + 0.5 - place.x) * weightAt(row + 0.5 - place.y);
            sum += weight == 0 ? 0 : weight * at(column, row);
            weights += weight;
        }
    return float(sum / weights);
}

} // namespace

class TestStages : public QObject {
    Q_OBJECT

    ThreadPool m_pool{2};

private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void theTreeAgreesWithALookAtEveryRegion() {
        SeededRng rng{1};
        const auto someRegion = [&](int longest) {
            CascadeTree::Region region;
            for (CascadeTree::Span& span : region)
                span.high = (span.low = below(rng, 40)) + below(rng, longest);
            return region;
        };
        CascadeTree tree;
        std::map<CascadeTree::Id, CascadeTree::Region> regions;
        std::size_t found = 0;
        for (int move = 0; move < 1500; ++move) {
            const CascadeTree::Region window = someRegion(15);
            tree.moveTo(window);
            for (int change = 0; change < 3; ++change) {
                if (rng.uniform() * 200 < double(regions.size())) {
                    const auto leaving = std::next(regions.begin(), below(rng, int(regions.size())));
                    tree.erase(leaving->first);
                    regions.erase(leaving);
                } else {
                    const CascadeTree::Region region = someRegion(25);
                    QVERIFY(regions.emplace(tree.insert(region), region).second);
                }
            }
            std::vector<CascadeTree::Id> wanted, told{tree.wanting().begin(), tree.wanting().end()};
            for (const auto& [id, region] : regions)
                if (std::equal(region.begin(), region.end(), window.begin(),
                               [](auto a, auto b) { return a.low <= b.high && a.high >= b.low; }))
                    wanted.push_back(id);
            std::sort(told.begin(), told.end());
            QCOMPARE(told, wanted);
            found += told.size();
        }
        QVERIFY(found > 3000);
    }

    void everyInstructionSetOperatesAsOneCellDoes() {
        const std::vector<float> numbers{0, -0.0F, 1, -1, 0.5F, 2.5F, 55.4F, 3e38F, -3e38F, 1e-40F, noData};
        std::vector<float> a, b;
        for (const float first : numbers)
            for (const float second : numbers) {
                a.push_back(first);
                b.push_back(second);
            }
        std::vector<float> out(a.size());
        for (const std::int64_t target : hwy::SupportedAndGeneratedTargets())
            for (std::size_t op = 0; op < opNames.size(); ++op) {
                hwy::SetSupportedTargetsForTest(target);
                operateOnCells(Op(op), a.data(), b.data(), out.data(), a.size());
                for (std::size_t i = 0; i < a.size(); ++i) {
                    const float wanted = operate(Op(op), a[i], b[i]);
                    QVERIFY2(out[i] == wanted || (isNoData(out[i]) && isNoData(wanted)), opNames[op]);
                }
            }
    }

    void aChainTakesOtherGridsByNearestCell() {
        const Grid fine{utm(), 0, 0, 10, 1100, 70}, coarse{utm(), 95.03, -33, 30, 400, 15, 1.3};
        Served first{painted(fine, speckles(1, 0.1))}, second{painted(coarse, speckles(2, 0.1))};
        const RasterPtr other = onGrid({std::make_shared<Raster>(second.raster.shared())}, fine).raster;
        const Raster wanted = painted(fine, [&](int column, int row) {
            const float a = first.raster.at({column, row}), b = other->at({column, row});
            return operate(Op::Divide, a - b, a + 2);
        });
        SeededRng rng{2};
        for (int trial = 0; trial < 20; ++trial) {
            const CellBox box = trial == 0 ? fine.cells() : someBoxIn(fine, rng);
            const auto chain = std::make_shared<Cellwise>(fine, box);
            const Cellwise::Step a = chain->input(fine), b = chain->input(coarse), two = chain->number();
            const Cellwise::Step difference = chain->operation(Op::Subtract, a, b),
                                 sum = chain->operation(Op::Add, a, two);
            chain->operation(Op::Divide, difference, sum);
            chain->setNumber(two, 2);
            Pass pass;
            const std::vector sources{pass.addSource(chain->needs()[0]), pass.addSource(chain->needs()[1])};
            const auto raster = std::make_shared<Raster>(fine.part(box));
            pass.keep(pass.add(chain, sources), raster);
            pass.feed(sources[0], first.scan());
            pass.feed(sources[1], second.scan());
            pass.run({}, m_pool);
            QCOMPARE(differenceOf(*raster, partOf(wanted, box)), "");
        }
    }

    void aReductionAveragesWhatHasAValueAndHoldsFewRows() {
        const Raster raster = painted({utm(), 0, 0, 10, 53, 901}, speckles(3, 0.6));
        for (const int factor : {1, 2, 7, 60}) {
            const Grid grid = gridAfter(Reduction{factor}, raster.grid());
            const Raster wanted = painted(grid, [&](int column, int row) {
                double sum = 0, count = 0;
                const Raster square =
                    partOf(raster, raster.grid().cells().square(column * factor, row * factor, factor));
                for (const float cell : square.cells())
                    if (!std::isnan(cell)) {
                        sum += cell;
                        ++count;
                    }
                return float(sum / count);
            });
            int held = 0;
            QCOMPARE(differenceOf(streamed(std::make_shared<Reducer>(raster.grid(), factor, grid.cells()), raster, grid,
                                           m_pool, &held),
                                  wanted, 1e-5),
                     "");
            QVERIFY2(held <= 2 * (factor + Pass::stripRows), qPrintable(QString::number(held)));
        }
    }

    void theKernelsMatchTheirTwinWithEveryInstructionSet() {
        const Raster raster = painted({utm(), 500, 900, 10, 61, 47}, speckles(4, 0.03));
        for (const Resampling resampling : {Resampling::Nearest, Resampling::Bilinear, Resampling::Cubic}) {
            // Its inverse is in 64ths, so that positions are exact, and none is on an edge.
            const AffineTransform back{{0.75, 0.25, 10.0 / 64, -0.125, 0.5, 30.0 / 64}, false, resampling};
            Grid grid = gridAfter(back.inverse(), raster.grid());
            grid.west = std::floor(grid.west / 10) * 10;
            grid.north = std::ceil(grid.north / 10) * 10;
            const Raster wanted = painted(grid, [&](int column, int row) {
                return sampled(raster, raster.grid().placeOf(back(grid.centreOf({column, row}), grid)), resampling);
            });
            const Warp warp{raster.grid(), grid, grid.cells(), resampling, back.inverse()};
            for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
                hwy::SetSupportedTargetsForTest(target);
                QCOMPARE(differenceOf(applied(warp, raster, grid, m_pool), wanted, 1e-3), "");
            }
            const Raster level = applied(warp, filledWith(raster.grid(), 55.4F), grid, m_pool);
            QVERIFY(std::all_of(level.cells().begin(), level.cells().end(),
                                [](float cell) { return cell == 55.4F || isNoData(cell); }));
        }
    }

    void positionsAreWithinAnEighthOfACell_data() {
        QTest::addColumn<bool>("fromDisk");
        QTest::newRow("a disk across 180° to lon/lat") << true;
        QTest::newRow("the world to a disk") << false;
    }
    void positionsAreWithinAnEighthOfACell() {
        QFETCH(bool, fromDisk);
        const Grid from = fromDisk ? disk() : Grid{{}, -180, 90, 0.5, 720, 360},
                   to = fromDisk ? gridAfter(Reprojection{{}, 0.4}, from) : disk();
        QVERIFY(!fromDisk || (to.west > 140 && to.extent().east > 300 && to.extent().east < 306));
        const Warp warp{from, to, to.cells(), Resampling::Bilinear};
        const Raster x = applied(warp, painted(from, [](int column, int) { return float(column) + 0.5F; }), to, m_pool),
                     y = applied(warp, painted(from, [](int, int row) { return float(row) + 0.5F; }), to, m_pool);
        const Projection back{to.crs, from.crs};
        std::size_t offEarth = 0;
        for (int row = 0; row < to.rows; ++row)
            for (int column = 0; column < to.columns; ++column) {
                const auto exact = back(to.centreOf({column, row}));
                offEarth += !exact;
                QCOMPARE(isNoData(x.at({column, row})), !exact);
                const Point place = exact ? from.placeOf(*exact) : Point{};
                if (place.x > 1 && place.x < from.columns - 1)
                    QVERIFY(std::hypot(x.at({column, row}) - place.x, y.at({column, row}) - place.y) < 0.125);
            }
        QVERIFY(offEarth > 1000);
    }

    void croppingAndTheMemoryCapChangeNoCellOfAWarp() {
        const Raster raster = painted(disk(), speckles(5, 0.02));
        const Grid to = gridAfter(Reprojection{{}, 0.6}, disk());
        SeededRng rng{5};
        for (const Resampling resampling : {Resampling::Nearest, Resampling::Bilinear, Resampling::Cubic}) {
            const Warp all{disk(), to, to.cells(), resampling};
            const Raster whole = applied(all, raster, to, m_pool);
            for (int trial = 0; trial < 8; ++trial) {
                const CellBox box = someBoxIn(to, rng);
                const std::size_t cap = trial % 2 ? 3000 : Warp::usualMemory;
                const auto warp = std::make_shared<const Warp>(disk(), to, box, resampling, std::nullopt, cap);
                QVERIFY(warp->bytes() <= cap);
                QCOMPARE(differenceOf(streamed(warp, raster, to, m_pool), partOf(whole, box)), "");
            }
            const std::vector<Cell> cells = all.sourceCells();
            const auto lookedUp = [&](int column, int row) {
                const Cell cell = cells[std::size_t(row) * std::size_t(to.columns) + std::size_t(column)];
                return cell.row < 0 ? noData : raster.at(cell);
            };
            if (resampling == Resampling::Nearest)
                QCOMPARE(differenceOf(painted(to, lookedUp), whole), "");
        }
    }

    void aWarpHoldsOnlyTheRowsThatItStillNeeds() {
        const Raster raster = painted({utm(), 0, 0, 10, 100, 2000}, speckles(6));
        for (const auto& [sine, cosine, most] : {std::tuple{0.28, 0.96, 256}, {0.0, -1.0, 2000}}) {
            const AffineTransform turn{{cosine, -sine, 0, sine, cosine, 0}, true};
            const Grid to = gridAfter(turn, raster.grid());
            const auto warp = std::make_shared<const Warp>(raster.grid(), to, to.cells(), Resampling::Nearest, turn);
            int held = 0;
            QCOMPARE(differenceOf(streamed(warp, raster, to, m_pool, &held), applied(*warp, raster, to, m_pool)), "");
            QVERIFY2(held <= most, qPrintable(QString::number(held)));
        }
    }

    void aClipKeepsTheCellsWhoseCentresAreInside() {
        const std::vector<std::vector<Polyline>> ring{
            {{{-150, 0}, {-100, 10}, {-120, 60}, {-150, 0}}, {{-130, 15}, {-118, 15}, {-122, 35}, {-130, 15}}}};
        const Grid polar{Crs::parse("EPSG:3413").value(), -2e6, 2e6, 1e4, 400, 400};
        for (const auto& [grid, area] :
             std::vector<std::pair<Grid, Area>>{{disk(500), {ring, {}, "ring"}},
                                                {disk(500), {Box{170, -20, -170, 30}, {}}},
                                                {disk(500), {Box{-70, -80, -10, 80}, {}}},
                                                {{{}, 0, 90, 0.5, 720, 360}, {Box{-20, -5, 31, 8}, {}}},
                                                {polar, {Box{-180, 89, 180, 90}, {}}},
                                                {polar, {Box{-3e5, 1e4, 7.05e5, 9e6}, polar.crs}}}) {
            const Clip clip{grid, area};
            const Projection projection{grid.crs, area.crs()};
            std::size_t count = 0;
            for (int row = 0; row < grid.rows; ++row)
                for (int column = 0; column < grid.columns; ++column) {
                    const auto there = projection(grid.centreOf({column, row}));
                    const bool wanted =
                        there &&
                        area.contains({area.crs().isProjected() ? there->x : wrappedLongitude(there->x), there->y});
                    const auto runs = clip.runsIn(row);
                    QVERIFY2(std::any_of(runs.begin(), runs.end(),
                                         [&](Clip::Run run) { return column >= run.left && column < run.right; }) ==
                                 wanted,
                             area.label().c_str());
                    count += wanted;
                }
            QCOMPARE(clip.count(), count);
        }
    }

    void manyBoxesShareOneReadingAndAFaultCostsOnlyItsUsers() {
        const Grid grid{utm(), 0, 0, 1, 300, 900};
        Served served{painted(grid, speckles(7))}, broken{painted(grid, speckles(8)), 0, 500};
        Pass pass;
        const std::array sources{pass.addSource(grid.cells()), pass.addSource(grid.cells())};
        SeededRng rng{7};
        std::vector<std::tuple<Pass::Slot, CellBox, std::shared_ptr<Raster>>> uses;
        for (std::size_t i = 0; i < 101; ++i) {
            const CellBox box = i == 100 ? grid.cells() : someBoxIn(grid.part({0, 0, 200, 600}), rng);
            const auto copy = std::make_shared<Cellwise>(grid, box);
            copy->input(grid);
            const auto& [slot, own, raster] =
                uses.emplace_back(pass.add(copy, {sources[i / 100]}), box, std::make_shared<Raster>(grid.part(box)));
            pass.keep(slot, raster);
        }
        pass.feed(sources[0], served.scan());
        pass.feed(sources[1], broken.scan());
        pass.run({}, m_pool);
        QCOMPARE(pass.failureOf(std::get<0>(uses.back())), "scan: it is cut short");
        uses.pop_back();
        for (const auto& [slot, box, raster] : uses)
            QCOMPARE(pass.failureOf(slot) + differenceOf(*raster, partOf(served.raster, box)), "");
        QVERIFY(served.cellsRead <= std::size_t{200} * 600);
        QCOMPARE(pass.rowsHeld(sources[0]), Pass::stripRows);
    }

    void stretchesSpreadAFrameFromZeroToOne() {
        const auto raster = std::make_shared<Raster>(painted({utm(), 0, 0, 1, 6, 1}, [](int column, int) {
            return std::array{10.0F, 10.0F, 20.0F, noData, 30.0F, 110.0F}.at(std::size_t(column));
        }));
        const auto gives = [&](Contrast contrast, std::array<float, 6> wanted) {
            return differenceOf(
                *stretched({raster}, contrast, m_pool).raster,
                painted(raster->grid(), [&](int column, int) { return wanted.at(std::size_t(column)); }), 1e-4);
        };
        QCOMPARE(gives(Contrast::Linear, {0, 0, 0.1F, noData, 0.2F, 1}), "");
        QCOMPARE(gives(Contrast::Equalize, {0, 0, 1 / 3.0F, noData, 2 / 3.0F, 1}), "");
        // The normal quantiles of 0.2, 0.5, 0.7 and 0.9.
        QCOMPARE(gives(Contrast::Gaussian, {0.35973F, 0.35973F, 0.5F, noData, 0.58740F, 0.71359F}), "");

        const Raster large = painted({utm(), 0, 0, 1, 500, 400}, speckles(9, 0.5));
        const Stretcher exact{large, Contrast::Equalize}, sampled{large, Contrast::Equalize, 20'000};
        for (const float cell : large.cells().first(2000))
            QVERIFY(std::isnan(cell) || std::abs(exact(cell) - sampled(cell)) < 0.015);
        QCOMPARE(Stretcher(filledWith(large.grid(), 7), Contrast::Gaussian)(7), 0.5F);
    }

    void aRasterBeyondMemoryKeepsItsCells() {
        Raster raster{{utm(), 0, 0, 1, 8192, 4100}};
        QVERIFY(raster.grid().cellCount() > Raster::mostCellsInMemory);
        for (int row = 0; row < 4100; row += 41)
            raster.row(row)[row] = float(row);
        raster.passed(4100);
        for (int row = 0; row < 4100; row += 41)
            QCOMPARE(raster.at({row, row}), float(row));
    }
};

const bool registered = registerSuite<TestStages>("stages");

} // namespace isofield::stages_suite

#include "tst_stages.moc"
