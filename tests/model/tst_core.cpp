#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/base/thread_pool.h"
#include "engine/base/time.h"
#include "engine/geo/area.h"
#include "engine/geo/ground.h"
#include "engine/io/sim/seeded_rng.h"
#include "tests/suites.h"

#include <atomic>

namespace isofield::core_suite {

using namespace std::chrono_literals;

class TestCore : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void anAreaHoldsWhatAnOddNumberOfItsRingsDo() {
        SeededRng rng{5};
        const auto star = [&](Point centre, double size) {
            Polyline ring(60);
            for (std::size_t i = 0; i < ring.size(); ++i) {
                const double reach = size * rng.uniform(0.6, 1), angle = double(i) * M_PI / 30;
                ring[i] = {centre.x + reach * std::cos(angle), centre.y + reach * std::sin(angle)};
            }
            return ring;
        };
        const std::vector<std::vector<Polyline>> shapes{{star({10, 50}, 4), star({10, 50}, 2)}, {star({13, 51}, 3)}};
        const Area area{shapes, Crs{}, ""};
        int held = 0;
        for (int trial = 0; trial < 20'000; ++trial) {
            const Point point{rng.uniform(5, 17), rng.uniform(45, 55)};
            const bool expected = std::any_of(shapes.begin(), shapes.end(), [&](const std::vector<Polyline>& rings) {
                double turn = 0;
                for (const Polyline& ring : rings)
                    for (std::size_t i = 0; i < ring.size(); ++i) {
                        const auto bearing = [&](Point to) { return std::atan2(to.y - point.y, to.x - point.x); };
                        turn += std::remainder(bearing(ring[(i + 1) % ring.size()]) - bearing(ring[i]), 2 * M_PI);
                    }
                return std::lround(turn / (2 * M_PI)) % 2 == 1;
            });
            QCOMPARE(area.contains(point), expected);
            held += expected;
        }
        QVERIFY(held > 4000);
        QVERIFY((Area{Box{179, 0, -179, 1}, Crs{}}.contains({-179.5, 0.5})));
    }

    void readsTimes() {
        for (const char* text :
             {"2011-03-15T09:00:00Z", "2011-03-15 09:00", "2011-03-15T18:00:00+09:00", "2011-03-15T04:00-0500",
              "2011-03-15 09:00:00 UTC", "20110315T090000Z", "20110315090000", "2011-3-15 9:00:00", "1300179600",
              "1300179600.000", "1300179600000", "1300179600000000", "1300179600000000000"})
            QVERIFY2(parseTime(text) == Time{1'300'179'600s}, text);
        QCOMPARE(formatTime(*parseTime("1300179600.000001")), "2011-03-15T09:00:00.000001Z");
        QCOMPARE(formatTime(*parseTime("-1.5")), "1969-12-31T23:59:58.5Z");
        QCOMPARE(formatTime(*parseTime("2011-03-15T24:00:00Z")), "2011-03-16T00:00:00Z");
        for (const char* text :
             {"", "2011-02-30", "2011-03-15T25:00", "15/03/2011", "2011-03-15T09:00 PM", "2011-03-15T09:00:00+", "12x"})
            QVERIFY2(!parseTime(text), text);
    }

    void appliesZonesAndRefusesDoubtfulHours() {
        const TimeZone berlin = TimeZone::named("Europe/Berlin").value();
        QCOMPARE(formatTime(*parseTime("2020-07-01 12:00", berlin)), "2020-07-01T10:00:00Z");
        QCOMPARE(formatTime(*parseTime("2020-07-01T12:00Z", berlin)), "2020-07-01T12:00:00Z");
        QVERIFY(!parseTime("2020-10-25 02:30", berlin));
        QVERIFY(!parseTime("2020-03-29 02:30", berlin));
        QVERIFY(!TimeZone::named("Mars/Olympus"));
        QVERIFY(!TimeZone::named("localtime"));
    }

    void durationsReadBack() {
        for (const char* text : {"250ms", "90s", "5min", "1h", "2d", "1500us"})
            QCOMPARE(formatDuration(*parseDuration(text)), text);
        QVERIFY(parseDuration("1.5h") == Duration{90min});
        for (const char* text : {"5", "5m", "-1s", "h", "1e9d"})
            QVERIFY2(!parseDuration(text), text);
    }

    void roundsUpOnBothSidesOfTheEpoch() {
        QVERIFY(ceilTo(Time{-61s}, 1min) == Time{-60s});
        QVERIFY(ceilTo(Time{60s}, 1min) == Time{60s});
        QVERIFY(ceilTo(Time{60s + 1us}, 1min) == Time{120s});
    }

    void errorsStayOnOneLine() {
        QCOMPARE(IoError("a\nb", "odd " + inQuotes("\x1B[2J"), "mend it").what(), "a b: odd '?[2J'; mend it");
    }

    void gridsCoverTheirExtentUpToALimit() {
        const Crs crs = Crs::parse("EPSG:32654").value();
        QCOMPARE(Grid::covering(crs, {0, 0, 0.3, 0.25}, 0.1).columns, 3);
        QCOMPARE(Grid::covering(crs, {0, 0, 0.3, 0.25}, 0.1).rows, 3);
        VERIFY_HAS(failureOf([&] { std::ignore = Grid::covering(crs, {0, 0, 8193, 1}, 1); }), "limit is 8192");
    }

    void areasAreOnTheGround() {
        // At 60° N, Web Mercator doubles lengths.
        const Ground mercator{{Crs::parse("EPSG:3857").value(), 0, 8'399'738 + 50'500, 1000, 300, 101}};
        QVERIFY(std::abs(mercator.measure(50, 7, 207).squareMetres / 50e6 - 1) < 0.005);
        QVERIFY(mercator.worstDistortion() > 0.9);
        const Ground equalArea{{Crs::equalAreaAt({140, 37}), -256'000, 256'000, 1000, 512, 512}};
        QVERIFY(std::abs(equalArea.measure(3, 1, 500).squareMetres / 499e6 - 1) < 1e-7);
        QVERIFY(equalArea.worstDistortion() < 0.001);
        const Ground feet{{Crs::parse("EPSG:2249").value(), 750'000, 2'960'000, 1000, 10, 10}};
        QVERIFY(std::abs(feet.measure(0, 0, 1).squareMetres / (304.8 * 304.8) - 1) < 0.001);
    }

    void thePoolRunsEachTaskOnceAndPassesOnFailures() {
        ThreadPool pool{4};
        std::vector<int> runs(1000);
        std::array<std::atomic<int>, 4> busy{};
        std::atomic<int> clashes = 0;
        pool.parallelFor(runs.size(), [&](std::size_t i, unsigned worker) {
            clashes += busy.at(worker)++;
            ++runs[i];
            --busy.at(worker);
        });
        QCOMPARE(runs, std::vector<int>(1000, 1));
        QCOMPARE(clashes.load(), 0);
        QCOMPARE(failureOf([&] {
                     pool.parallelFor(100, [](std::size_t i, unsigned) {
                         if (i == 42)
                             throw IoError{"", "broken", ""};
                     });
                 }),
                 "1 broken");
        std::stop_source stop;
        QCOMPARE(
            failureOf([&] {
                Workers{pool, stop.get_token()}.parallelFor(100, [&](std::size_t, unsigned) { stop.request_stop(); });
            }),
            "1 cancelled");
    }
};

const bool registered = registerSuite<TestCore>("core");

} // namespace isofield::core_suite

#include "tst_core.moc"
