#include "tests/sources/intake_rig.h"

#include <algorithm>

namespace isofield::sensor_clocks_suite {

using namespace intake_rig;

/// How a live feed keeps its time beside sensors whose clocks are wrong.
class TestSensorClocks : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addOriginRows(); }
    void init() { m_origin = originOfRow(); }

    void clocksAndTheFittedWaitDoNotDependOnBatches() {
        for (std::uint64_t seed = 1; seed <= 100; ++seed) {
            SeededRng rng{seed};
            Rig batched{m_origin, TimeWindow{4s, 2s}}, single{m_origin, TimeWindow{4s, 2s}};
            std::vector<Reading> arrivals = unevenArrivals(batched, rng, 20);
            for (Reading& reading : std::span{arrivals}.subspan(60))
                reading.time += reading.id == SensorId{3} ? 2min : reading.id == SensorId{4} ? -3min : 0min;
            batched.addInBatches(arrivals, rng, 40);
            single.addInBatches(arrivals, rng, 1);
            QCOMPARE(batched.finish(), single.finish());
            QVERIFY2(batched.windows == single.windows, qPrintable(QString::number(seed)));
        }
    }

    void noMinorityOfWrongClocksMovesTheTimeOrCostsTheOthersAReading() {
        for (const int wrong : {1, 5, 17})
            for (const Duration offset : std::array<Duration, 6>{30s, 3min, 1h, 48h, -20min, -48h})
                for (const bool areFirst : {false, true}) {
                    Rig rig{m_origin - 1h};
                    for (int round = 0; round <= 40; ++round) {
                        for (const bool isWrong : {areFirst, !areFirst})
                            isWrong ? rig.say(0, wrong, 10s * round + (round >= 10 ? offset : 0s))
                                    : rig.say(wrong, 36, 10s * round);
                        rig.wait(1s);
                        QVERIFY(rig.lastEnd() < 10s * round);
                    }
                    QCOMPARE(rig.lastEnd(), 390s);
                    QCOMPARE(rig.windows.back().second.size(), 36U);
                    QCOMPARE(rig.named, std::size_t(wrong));
                    // Only a slow clock's first reports are late, until its offset is known.
                    QVERIFY(rig.finish().late <= (offset < 0s ? 3U * unsigned(wrong) : 0U));
                }
    }

    void aSensorThatAlwaysReportsAfterALullHasNoWrongClock() {
        Rig rig{m_origin};
        for (int second = 0; second < 600; ++second) {
            if (second % 60 < 5)
                rig.say(0, 10, 1s * second);
            if (second % 60 == 12)
                rig.say(10, 11, 1s * second);
            rig.wait(1s);
        }
        QCOMPARE(rig.named, 0U);
    }

    void aFeedThatIsWholeHoursOffIsNoticedAndABacklogIsNot() {
        for (const Duration offset : std::array<Duration, 4>{2h, -5h, 0h, -90min}) {
            Rig rig{ManualClock::start + offset};
            for (int round = 0; round < 3; ++round) {
                rig.say(0, 10, 1min * round);
                rig.wait(1s);
                rig.wait(59s);
            }
            QCOMPARE(rig.intake.standingOf(0).hoursOff,
                     offset == 2h || offset == -5h ? std::optional{offset} : std::nullopt);
        }
        Rig backlog{ManualClock::start - 3h};
        for (int minute = 0; minute < 180; ++minute) {
            backlog.say(0, 10, 1min * minute);
            backlog.wait(100ms);
            QVERIFY(!backlog.intake.standingOf(0).hoursOff);
        }
    }

    void aSensorADayAheadMakesNothingLate_data() {
        QTest::addColumn<int>("good");
        QTest::addColumn<int>("alone"); // seconds for which it speaks before the others do
        QTest::addColumn<int>("ownSource");
        for (const int good : {1, 2, 3, 30, 5000})
            for (const int alone : {-5, 0, 30})
                for (const int ownSource : {0, 1})
                    QTest::addRow("%d good, alone %d, own source %d", good, alone, ownSource)
                        << good << alone << ownSource;
    }
    void aSensorADayAheadMakesNothingLate() {
        QFETCH(int, good);
        QFETCH(int, alone);
        QFETCH(int, ownSource);
        Rig rig{m_origin, TimeWindow{10s, 10s}, std::size_t(1 + ownSource)};
        for (int second = std::min(-alone, 0); second < 60; ++second) {
            if (second >= -alone)
                rig.say(9999, 10'000, 24h + 1s * second, std::size_t(ownSource));
            if (second >= 0)
                rig.say(0, good, 1s * second);
            rig.wait(1s);
        }
        QCOMPARE(rig.lastEnd(), 50s);
        QCOMPARE(rig.finish(), (RowCounts{.used = 60U * std::uint64_t(good) + unsigned(60 + alone)}));
        QCOMPARE(rig.lastEnd(), 60s);
    }

    void aSensorADayAheadMayFillTheStartOfAPipe() {
        for (const int good : {1, 2, 10}) {
            Rig rig{m_origin};
            for (int minute = 0; minute < 5; ++minute)
                rig.say(99, 100, 24h + 1min * minute);
            for (int minute = 0; minute < 5; ++minute)
                rig.say(0, good, 1min * minute);
            QCOMPARE(rig.finish(), (RowCounts{.used = 5U * std::uint64_t(good) + 5}));
        }
    }

    void aFeedInOrderOfTimeLosesNothingAtAnyPace() {
        for (std::uint64_t seed = 1; seed <= 400; ++seed) {
            SeededRng rng{seed};
            const Duration interval = std::array<Duration, 4>{1min, 10min, 1h, 24h}.at(seed % 4);
            const int sensors = int(rng.uniform(1, 12));
            const TimeWindow shape{2 * interval, interval};
            Rig rig{m_origin - 24h * 100, shape};
            std::vector<Reading> arrivals;
            for (int round = 0; round < 20; ++round)
                for (int sensor = 0; sensor < sensors; ++sensor)
                    if (rng.uniform() < 0.7 || round >= 18)
                        arrivals.push_back(
                            rig.reading(sensor, interval * round + (seed % 3 ? interval * sensor / sensors : 0s)));
            for (const Reading& reading : arrivals) {
                ReadingBatch batch;
                batch.add(reading);
                rig.intake.add({0}, batch);
                if (rng.uniform() < 0.05)
                    rig.wait(1s);
            }
            std::uint64_t late = 0;
            QVERIFY2(rig.finish() == RowCounts{.used = arrivals.size()}, qPrintable(QString::number(seed)));
            QVERIFY2(rig.windows == plainWindows(arrivals, shape, 2s, late), qPrintable(QString::number(seed)));
        }
    }

    void sensorsAtThePresentAreNotOutvotedByOldReadings() {
        for (const int oldFirst : {0, 1}) {
            Rig rig{ManualClock::start};
            for (int second = 0; second < 30; ++second) {
                if (second == 5 - 5 * oldFirst)
                    rig.say(10, 15, -72h);
                rig.say(0, 2, 1s * second);
                rig.wait(1s);
            }
            QCOMPARE(rig.lastEnd(), 20s);
            QCOMPARE(rig.finish().rejected, 0U);
        }
    }

    void aReadingThatIsOutvotedAtTheEndIsStillCounted() {
        Rig rig{m_origin, CountWindow{5, 2}, 2};
        rig.say(3, 4, 0s);
        for (int tick = 0; tick < 4; ++tick)
            rig.wait(25s);
        rig.say(8, 9, -30h, 1);
        QCOMPARE(rig.finish().rows(), 2U);
    }

    void sendersMayBringTheirBacklogsOneAfterAnother() {
        Rig rig{m_origin};
        rig.say(0, 4, 0s);
        rig.wait(1s);
        rig.wait(10min);
        for (int sensor = 0; sensor < 4; ++sensor) {
            for (int second = 10; second <= 600; second += 10)
                rig.say(sensor, sensor + 1, 1s * second);
            rig.wait(1s);
        }
        rig.wait(2s);
        QCOMPARE(rig.lastEnd(), 590s);
        QCOMPARE(rig.finish(), RowCounts{.used = 244});
    }

    void oneWildTimeIsMended() {
        for (const int sensors : {1, 4})
            for (const int place : {0, 7, 19}) {
                Rig rig{m_origin};
                for (int second = 0; second < 20; ++second) {
                    if (second == place)
                        rig.say(0, 1, 24h * 400);
                    rig.say(0, sensors, 1s * second);
                }
                QCOMPARE(rig.finish(), (RowCounts{.used = 20U * std::uint64_t(sensors) + 1}));
                QCOMPARE(rig.lastEnd(), 20s);
            }
    }

    void aWholeFeedThatJumpsIsFollowed() {
        for (const int sensors : {1, 2, 30, 5000})
            for (const Duration jump : {Duration{1h}, Duration{24h * 700}}) {
                Rig rig{m_origin};
                for (int second = 0; second < 40; ++second) {
                    for (int sensor = 0; sensor < sensors; sensor += 100)
                        rig.say(sensor, std::min(sensor + 100, sensors), 1s * second + (second < 20 ? 0s : jump));
                    rig.wait(100ms);
                }
                QCOMPARE(rig.lastEnd(), jump + 30s);
                QCOMPARE(rig.windows.size(), 6U); // of the gap, only its first window
                QCOMPARE(rig.finish(), RowCounts{.used = 40U * std::uint64_t(sensors)});
            }
    }

    void aFewThatGoOnAfterAGapAreFollowedOnceTheRestStaySilent() {
        Rig rig{m_origin};
        for (int second = 0; second < 60; ++second) {
            second < 10 ? rig.say(0, 30, 1s * second) : rig.say(0, 3, 2h + 1s * second);
            rig.wait(1s);
        }
        QCOMPARE(rig.lastEnd(), 2h + 50s);
        QCOMPARE(rig.finish(), RowCounts{.used = 450});
    }

    void aStragglerFromLongAgoIsLateAndNoReasonToTurnBack() {
        Rig rig{m_origin};
        for (int second = 0; second < 30; ++second) {
            rig.say(0, 1, 1s * second);
            rig.wait(1s);
        }
        rig.say(1, 3, -1h);
        rig.say(0, 1, -48h);
        QCOMPARE(rig.finish(), (RowCounts{.used = 30, .late = 3}));
    }

    void aSmallSourceThatIsHoursAheadDoesNotTakeOverThePreview() {
        Rig rig{m_origin, TimeWindow{10s, 10s}, 2};
        for (int second = 1; second <= 5; ++second) {
            rig.say(99, 100, 9h + 1s * second, 1);
            rig.say(0, 10, 1s * second);
            rig.wait(1s);
        }
        QCOMPARE(rig.intake.preview().at(0).size(), 50U);
    }

private:
    Time m_origin;
};

const bool registered = registerSuite<TestSensorClocks>("sensor_clocks");

} // namespace isofield::sensor_clocks_suite

#include "tst_sensor_clocks.moc"
