#include "engine/alerts/sensor_series.h"
#include "engine/io/sim/seeded_rng.h"
#include "tests/suites.h"

namespace isofield::sensor_series_suite {

using namespace std::chrono_literals;

namespace {

const Crs plane = *Crs::parse("EPSG:32654");

/// Six sensors, of which one has no id, one moves, and the rest now and then give a wrong position.
Pane paneAround(Time time, SeededRng& rng) {
    const auto pane = std::make_shared<ReadingBatch>();
    for (int count = int(rng.uniform(1, 9)); count > 0; --count) {
        const int sensor = int(rng.uniform(0, 6));
        const double stray = sensor == 1 || rng.uniform() < 0.1 ? std::floor(rng.uniform(0, 3)) * 400 : 0;
        pane->add({sensor == 0 ? SensorId::None : SensorId(sensor),
                   time - 1s * int(rng.uniform(0, 25)),
                   {2000.0 * sensor, stray},
                   std::floor(float(rng.uniform(0, 5)))});
    }
    pane->sortByTime();
    return pane;
}

auto orderOf(const Reading& each) {
    return std::tuple{sensorKeyOf(each), each.time, each.value, each.position.x, each.position.y};
}

/// The plain twin.
std::vector<Reading> plainReadingsOf(const FieldInputs& inputs, const Condition& raising) {
    std::vector<Reading> readings = readingsIn(inputs.slices);
    std::erase_if(readings, [&](const Reading& each) {
        return inputs.health && inputs.health->discredits(each) && !raising.passes(each.value);
    });
    for (const Reading& reading : readingsIn(inputs.untimely))
        if (raising.passes(reading.value))
            readings.push_back(reading);
    std::sort(readings.begin(), readings.end(), [](auto& a, auto& b) { return orderOf(a) < orderOf(b); });
    return readings;
}

} // namespace

class TestSensorSeries : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theSeriesHoldEachWindowsReadingsAsThePlainTwinDoes() {
        for (std::uint64_t seed = 1; seed <= 20; ++seed) {
            SeededRng rng{seed};
            WindowSeries followed{plane};
            FieldInputs inputs;
            Condition raising{.above = 3};
            const Condition holding{.above = 1};
            std::size_t withheld = 0;
            for (int slide = 0; slide < 60; ++slide) {
                const Time now{10s * (slide + 10)};
                const Pane added = paneAround(now, rng), untimely = paneAround(now - 90s, rng);
                inputs.slices.push_back({added, 0, added->size()});
                if (inputs.slices.size() > 12)
                    inputs.slices.erase(inputs.slices.begin());
                PaneSlice& any = inputs.slices[std::size_t(rng.uniform(0, double(inputs.slices.size())))];
                any.begin = std::size_t(rng.uniform(0, double(any.end)));
                if (rng.uniform() < 0.3)
                    any.pane = std::make_shared<ReadingBatch>(*any.pane);
                inputs.untimely.assign(rng.uniform() < 0.3, {untimely, 0, untimely->size()});
                inputs.health =
                    rng.uniform() < 0.5
                        ? nullptr
                        : std::make_shared<HealthReport>(std::vector{SensorFinding{
                              .station = {}, .health = Health::Stuck, .since = now - 50s, .until = now, .key = 2}});
                raising.above = rng.uniform() < 0.05 ? 5 - *raising.above : raising.above;
                followed.follow(inputs, raising, holding);

                std::vector<Reading> held;
                for (SensorSeries& series : followed.sensors()) {
                    const StationRegistry::Sensor& sensor = followed.registry().sensors().at(series.key());
                    for (std::size_t place = 0; const SensorSeries::Entry& entry : series.entries()) {
                        held.push_back(entry);
                        QCOMPARE(entry.mobility,
                                 entry.position == sensor.position ? sensor.mobility() : Mobility::Moving);
                        QVERIFY(place < series.holding().size() || !holding.passes(entry.value));
                        QVERIFY(place++ < series.moving().size() || entry.mobility != Mobility::Moving);
                    }
                }
                QVERIFY(held == plainReadingsOf(inputs, raising));
                withheld += held.size() < sizeOf(inputs.slices);
            }
            QVERIFY(withheld > 0);
        }
    }

    void aPassingReadingIsNewUntilAWholeFrameHasHadIt() {
        const auto sliceOf = [](int second, float value) {
            const auto pane = std::make_shared<ReadingBatch>();
            pane->add({SensorId{1}, Time{1s * second}, {}, value});
            return PaneSlice{pane, 0, 1};
        };
        const Condition raising{.above = 3};
        WindowSeries followed{plane};
        FieldInputs inputs{.label = "", .slices = {sliceOf(10, 9), sliceOf(30, 1)}};
        followed.follow(inputs, raising, raising);
        followed.markJudged();
        inputs.slices.push_back(sliceOf(20, 8));
        for (int preview = 0; preview < 2; ++preview) {
            followed.follow(inputs, raising, raising);
            QCOMPARE(followed.sensors()[0].unjudgedFrom(), Time{20s});
            QVERIFY(!followed.hasComeSinceJudged(readingsIn(inputs.slices)[0]));
            QVERIFY(followed.hasComeSinceJudged(readingsIn(inputs.slices)[2]));
        }
        followed.markJudged();
        QVERIFY(!followed.hasComeSinceJudged(readingsIn(inputs.slices)[2]));
        QVERIFY(followed.sensors()[0].from(followed.sensors()[0].unjudgedFrom()).empty());
    }
};

const bool registered = registerSuite<TestSensorSeries>("sensor_series");

} // namespace isofield::sensor_series_suite

#include "tst_sensor_series.moc"
