#include "engine/model/station_registry.h"
#include "tests/suites.h"

namespace isofield::stations_suite {

using namespace std::chrono_literals;

class TestStations : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aStationMayWanderFiftyMetres_data() {
        QTest::addColumn<QString>("crs");
        QTest::addColumn<double>("east");
        QTest::addColumn<bool>("fixed");
        QTest::newRow("49 m in metres") << "EPSG:32654" << 49.0 << true;
        QTest::newRow("51 m in metres") << "EPSG:32654" << 51.0 << false;
        QTest::newRow("49 m in feet") << "EPSG:2227" << 160.0 << true;
        QTest::newRow("45 m at 60 degrees north") << "EPSG:4326" << 0.0008 << true;
        QTest::newRow("56 m at 60 degrees north") << "EPSG:4326" << 0.001 << false;
    }
    void aStationMayWanderFiftyMetres() {
        QFETCH(QString, crs);
        QFETCH(double, east);
        QFETCH(bool, fixed);
        const SensorNames names;
        ReadingBatch batch;
        batch.add({names.idOf("mast"), Time{0s}, {10, 60}, 1});
        batch.add({names.idOf("mast"), Time{1min}, {10 + east, 60}, 1});
        StationRegistry registry{Crs::parse(crs.toStdString()).value()};
        QVERIFY(registry.add(batch));
        QCOMPARE(registry.expectedStations().size(), std::size_t(fixed));
        QCOMPARE(registry.add(batch[0]).mobility(), fixed ? Mobility::Fixed : Mobility::Moving);
    }

    void aStationIsFixedOnceItHasReportedTwice() {
        StationRegistry registry;
        QCOMPARE(registry.add({SensorId{7}, Time{0s}, {10, 60}, 1}).mobility(), Mobility::Unknown);
        QVERIFY(registry.expectedStations().empty());
        QCOMPARE(registry.add({SensorId{7}, Time{5min}, {10, 60}, 1}).interval, Duration{5min});
        QCOMPARE(registry.expectedStations().at(0).id, SensorId{7});
    }

    void aPlaceWithoutAnIdMustReportAtTwoTimes() {
        StationRegistry registry;
        for (const Duration time : {0s, 0s, 1s})
            QCOMPARE(registry.add({SensorId::None, Time{time}, {10, 60}, 1}).mobility() == Mobility::Fixed, time > 0s);
    }

    void aStationMovesAtItsThirdReadingFromElsewhereAndSettlesAtItsFifth() {
        StationRegistry registry;
        std::string found;
        for (Time time{}; const char place : std::string_view{"aabbabbbbbbb"})
            found += mobilityNames.at(
                std::size_t(registry.add({SensorId{7}, time += 1min, {10.0 + place - 'a', 60}, 1}).mobility()))[0];
        QCOMPARE(found, "uffffffmmmmf");
    }

    void aFeedOfTooManySensorsHasNoStations() {
        const SensorNames names;
        ReadingBatch batch;
        for (const Duration time : {0s, 1s})
            for (std::uint32_t id = 0; id < StationRegistry::mostSensors; ++id)
                batch.add({SensorId{id}, Time{time}, {10, 60}, 1});
        StationRegistry registry;
        QVERIFY(registry.add(batch));
        QCOMPARE(registry.expectedStations().size(), StationRegistry::mostSensors);
        ReadingBatch oneMore;
        oneMore.add({names.idOf("one more"), Time{2s}, {10, 60}, 1});
        QVERIFY(!registry.add(oneMore));
        QVERIFY(registry.expectedStations().empty());
    }
};

const bool registered = registerSuite<TestStations>("stations");

} // namespace isofield::stations_suite

#include "tst_stations.moc"
