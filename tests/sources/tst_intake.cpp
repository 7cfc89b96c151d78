#include "engine/sources/live/rate_meter.h"
#include "tests/sources/intake_rig.h"

#include <algorithm>

namespace isofield::intake_suite {

using namespace intake_rig;

class TestIntake : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addOriginRows(); }
    void init() { m_origin = originOfRow(); }

    /// One sensor is its own majority, so each of its readings moves the event time, as in the twin.
    void stragglersAndLatenessMatchThePlainTwinHoweverBatched() {
        for (std::uint64_t seed = 1; seed <= 150; ++seed) {
            SeededRng rng{seed};
            const Duration slide = 1s * int(rng.uniform(1, 6));
            const TimeWindow shape{slide * int(rng.uniform(1, 4)), slide};
            const Duration lateness = 1s * int(rng.uniform(0, 4));
            Rig rig{m_origin, shape, 1, {.lateness = lateness}};
            const std::vector<Reading> arrivals = unevenArrivals(rig, rng, 1);
            rig.addInBatches({arrivals[0]}, rng, 1);
            rig.wait(1s); // the first reading is held for that long
            rig.addInBatches({arrivals.begin() + 1, arrivals.end()}, rng, 40);
            std::uint64_t late = 0;
            const Contents wanted = plainWindows(arrivals, shape, lateness, late);
            QCOMPARE(rig.finish(), (RowCounts{.used = 300 - late, .late = late}));
            QVERIFY2(rig.windows == wanted, qPrintable(QString::number(seed)));
        }
    }

    void theWaitFitsADelayThatManyShowAndFallsBackAfterIt() {
        Rig rig{m_origin};
        for (int round = 0; round < 200; ++round) {
            rig.say(0, 20, 10s * round);
            rig.say(20, 30, 10s * round - (round < 40 ? 30s : 0s));
            rig.wait(1s);
            if (round == 39)
                QCOMPARE(rig.intake.standingOf(0).lateness, 38s);
        }
        QCOMPARE(rig.intake.standingOf(0).lateness, 2s);
        QCOMPARE(rig.named, 0U);
        QCOMPARE(rig.finish().late, 30U); // those from before the feed's first window
    }

    void aFeedOfOneReportAMinuteIsNeverStale() {
        Rig rig{ManualClock::start, TimeWindow{2h, 10s}};
        for (int second = 0; second < 300; ++second) {
            if (second % 60 == 50)
                rig.say(0, 10, 1s * second);
            rig.wait(1s);
            QVERIFY(!rig.intake.standingOf(0).stale);
        }
        rig.wait(3min);
        QVERIFY(rig.intake.standingOf(0).stale);
    }

    void aBrokersPartitionHoldsItsWindowsUntilItIsAtItsEnd() {
        const ManualClock clock{false};
        const SensorNames names;
        Time lastEnd = dawnOfTime;
        Intake intake{
            {{.replays = true}}, {}, {}, names, clock, {.window = [&](const Window& window) { lastEnd = window.end; }}};
        intake.setWindows({{TimeWindow{10s, 10s}}}, {});
        for (const int partition : {0, 1})
            intake.setPartition({0, partition}, true);
        for (int second = 0; second <= 4100; ++second) {
            ReadingBatch batch;
            for (int sensor = 0; sensor < (second == 4100 ? int{Intake::comfortableReadings} : 10); ++sensor)
                batch.add({SensorId(sensor % 10), m_origin + 1s * second, {1, 1}, 1});
            QVERIFY(intake.partitionsAhead(0).empty());
            intake.add({0, 0}, std::move(batch));
        }
        intake.tick();
        QCOMPARE(lastEnd, dawnOfTime);
        QVERIFY(intake.partitionsAhead(0) == std::set{0});
        for (int times = 0; times < 2; ++times)
            intake.reachEnd({0, 1});
        intake.tick();
        QCOMPARE(lastEnd, m_origin + 4090s);
    }

    void countWindowsAreThoseOfAFile() {
        for (std::uint64_t seed = 1; seed <= 60; ++seed) {
            SeededRng rng{seed};
            const CountWindow shape{int(rng.uniform(1, 30)), int(rng.uniform(1, 30))};
            Rig rig{m_origin, shape};
            ReadingBatch sorted;
            for (int i = 0; i < 200; ++i)
                sorted.add(rig.reading(i % 10, 500ms * i));
            for (std::uint32_t i = 0; i < 200; i += 2)
                rig.intake.add({0}, sorted.picked(std::array{i + 1, i}));
            QCOMPARE(rig.finish(), RowCounts{.used = 200});

            const auto plain = makeWindower(shape, Projection{{}, {}}, rig.names);
            plain->add(std::make_shared<const ReadingBatch>(sorted));
            Contents wanted;
            while (const auto window = plain->next(endOfStream))
                addTo(wanted, *window);
            QVERIFY(rig.windows == wanted);
        }
    }

    void aSlowSurvivorDoesNotKeepASilentSourceAwaited() {
        Rig rig{m_origin, TimeWindow{6s, 6s}, 2};
        rig.say(10, 11, 0s, 1);
        for (int second = 0; second <= 60; second += 6) {
            rig.say(0, 5, 1s * second);
            rig.wait(6s);
        }
        QCOMPARE(rig.lastEnd(), 54s);
    }

    void readingsFareAlikeBeforeAndAfterAGivenWindowsPlan() {
        constexpr TimeWindow shape{1h, 1h};
        const auto countsOf = [&](bool isPlanFirst) {
            const ManualClock clock{false};
            const SensorNames names;
            Intake intake{std::vector<Intake::Source>(1),  {.window = shape}, {}, names, clock,
                          {.window = [](const Window&) {}}};
            if (isPlanFirst)
                intake.setWindows({{shape}}, {});
            ReadingBatch byStation;
            for (int i = 0; i < 12; ++i)
                byStation.add({SensorId(i / 3), m_origin - 9h + i % 3 * 1h, {1, 1}, 1});
            intake.add({0}, byStation);
            intake.finish();
            if (!isPlanFirst)
                intake.setWindows({{shape}}, {});
            return intake.standingOf(0).rows;
        };
        QCOMPARE(countsOf(false), countsOf(true));
    }

    void anHourlyFeedIsPreviewedAtOnceAndIsNotStale() {
        Rig rig{m_origin, TimeWindow{2h, 1h}};
        for (int hour = 0; hour < 4; ++hour) {
            rig.say(0, 2, 1h * hour);
            rig.wait(1s);
            QCOMPARE(rig.intake.preview().at(0).end, m_origin + 1h * hour);
            rig.say(2, 10, 1h * hour);
            QCOMPARE(rig.intake.preview().at(0).size(), hour == 0 ? 10U : 20U);
            QVERIFY(rig.intake.preview().empty());
            rig.wait(3599s);
            QVERIFY(hour == 0 || !rig.intake.silentSince());
        }
        QCOMPARE(rig.windows.size(), 3U);
        rig.wait(2h + 1min);
        QVERIFY(rig.intake.silentSince());
    }

    void framesGoOnWhenOneOfTwoSourcesFallsSilent() {
        Rig rig{m_origin, TimeWindow{1s, 1s}, 2};
        for (int second = 0; second < 30; ++second) {
            rig.say(0, 10, 1s * second);
            if (second < 10)
                rig.say(10, 20, 1s * second, 1);
            rig.wait(1s);
            QCOMPARE(rig.lastEnd(), second < 2 ? -1s : 1s * (second < 18 ? std::min(second, 9) - 2 : second - 2));
        }
        QVERIFY(rig.intake.standingOf(1).stale);
        QVERIFY(!rig.intake.standingOf(0).stale && !rig.intake.silentSince());
    }

    void afterAllFallSilentTheBacklogIsUsedInFull() {
        Rig rig{m_origin, TimeWindow{10s, 10s}, 2};
        for (int second = 0; second < 10; ++second) {
            rig.wait(1s);
            rig.say(0, 10, 1s * second);
            rig.say(10, 20, 1s * second, 1);
        }
        for (int minute = 0; minute < 60; ++minute)
            rig.wait(1min);
        QCOMPARE(rig.intake.silentSince(), ManualClock::start + 10s);
        QCOMPARE(rig.lastEnd(), 0s);

        for (const int source : {0, 1}) {
            for (int second = 10; second < 3600; ++second)
                rig.say(10 * source, 10 * source + 10, 1s * second, std::size_t(source));
            rig.wait(4s);
        }
        QVERIFY(!rig.intake.silentSince());
        QCOMPARE(rig.finish(), RowCounts{.used = 72'000});
        QCOMPARE(rig.windows[200].second.size(), 200U);
    }

    void partitionsHoldTheClockEachOnItsOwn() {
        Rig rig{m_origin};
        for (const int partition : {0, 1})
            rig.intake.setPartition({0, partition}, true);
        for (const int partition : {0, 1}) {
            QCOMPARE(rig.windows.size(), 0U);
            ReadingBatch batch;
            for (int i = 0; i < 1000; ++i)
                batch.add(rig.reading(i % 10 + 10 * partition, 1s * (i / 10)));
            rig.intake.add({0, partition}, batch);
        }
        QCOMPARE(rig.lastEnd(), 90s);
        QCOMPARE(rig.finish(), RowCounts{.used = 2000});
    }

    void theOpenWindowFollowsExclusionsAndNewShapes() {
        Rig rig{m_origin};
        for (int second = 1; second <= 25; ++second)
            rig.say(0, 10, 1s * second);
        rig.intake.setExcluded({SensorId{3}});
        QCOMPARE(rig.intake.preview().at(0).size(), 45U);
        rig.intake.setWindows({{TimeWindow{1min, 1min}}}, {});
        QCOMPARE(rig.intake.preview().at(0).size(), 225U);
        rig.intake.setExcluded({});
        QCOMPARE(rig.intake.preview().at(0).size(), 250U);
        QCOMPARE(rig.windows.size(), 2U);
    }

    void aSpecThatStaysCarriesOnWhileOthersComeAndGo() {
        for (std::uint64_t seed = 1; seed <= 40; ++seed) {
            SeededRng rng{seed};
            const auto upTo = [&](int most) { return int(rng.uniform(1, most + 1)); };
            const auto randomShape = [&](bool counted) {
                return counted ? WindowShape{CountWindow{upTo(30), upTo(30)}} : TimeWindow{1s * upTo(12), 1s * upTo(6)};
            };
            const WindowShape shape = randomShape(seed % 2 == 0);
            Rig undisturbed{m_origin, shape}, rig{m_origin, shape};
            Duration time = 0s;
            for (int step = 0; step < 100; ++step) {
                time += rng.uniform() < 0.05 ? 40s : 1s;
                const Duration stamp = time - (step > 5 && rng.uniform() < 0.2 ? 1s * upTo(10) : 0s);
                for (Rig* each : {&undisturbed, &rig})
                    each->say(0, 8, stamp);
                if (rng.uniform() < 0.7)
                    continue;
                std::vector<WindowSpec> specs;
                for (int other = upTo(3); other > 1; --other)
                    if (const WindowShape added = randomShape(rng.uniform() < 0.5); added != shape)
                        specs.push_back({added});
                rig.watched = std::size_t(upTo(int(specs.size()) + 1) - 1);
                specs.insert(specs.begin() + std::ptrdiff_t(rig.watched), {shape});
                rig.intake.setWindows(specs, {});
            }
            undisturbed.finish();
            rig.finish();
            QVERIFY(!rig.others.empty());
            QVERIFY2(rig.windows == undisturbed.windows, qPrintable(QString::number(seed)));
        }
    }

    void aCountWindowKeepsItsRanksOnceTheHistoryHasLostItsStart() {
        constexpr CountWindow shape{7001, 7001};
        Rig rig{m_origin, shape};
        for (int second = 0; second < 36; ++second) {
            rig.say(0, 5000, 1s * second);
            if (second == 32) {
                QVERIFY(rig.intake.history().wholeAfter() > dawnOfTime);
                rig.intake.setWindows({{shape}, {TimeWindow{1s, 1s}}}, {});
            }
        }
        rig.finish();
        QCOMPARE(rig.windows.size(), 26U);
        QCOMPARE(rig.windows.back().second.size(), 180'000U % 7001);
    }

    void aNewSpecStartsFromTheHistoryAndAllArePreviewed() {
        constexpr TimeWindow shape{10s, 10s};
        Rig rig{m_origin, shape};
        for (int second = 1; second <= 25; ++second)
            rig.say(0, 10, 1s * second);
        QCOMPARE(rig.intake.preview().size(), 1U);
        rig.intake.setWindows({{shape}, {TimeWindow{30s, 10s}}}, {});
        QCOMPARE(rig.intake.preview().size(), 2U);
        rig.finish();
        QCOMPARE(rig.others.size(), 1U);
        QCOMPARE(rig.others[0].second.size(), 250U);
    }

    void afterTheEndTheLastWindowComesAgainOnlyOnRequest() {
        constexpr TimeWindow shape{10s, 10s};
        Rig rig{m_origin, shape};
        rig.say(0, 10, 5s);
        rig.finish();
        rig.intake.setWindows({{shape}, {TimeWindow{20s, 10s}}}, {});
        QCOMPARE(rig.windows.size(), 1U);
        QCOMPARE(rig.others.size(), 1U);
        rig.intake.setWindows({{shape}}, {}, /*repeatsLast=*/true);
        QCOMPARE(rig.windows.size(), 2U);
        QVERIFY(rig.windows[1] == rig.windows[0]);
    }

    void aRateIsSteadyBetweenBursts() {
        const Clock::Instant start{};
        RateMeter meter{start};
        for (int second = 1; second <= 100; ++second) {
            meter.note(start + 1s * second, std::uint64_t(second / 10) * 20);
            QVERIFY(second < 30 || meter.perSecond() == 2);
        }
        meter.note(start + 200s, 200);
        QCOMPARE(meter.perSecond(), 0);
    }

    void memoryStaysFlat() {
        Rig rig{m_origin, TimeWindow{2s, 1s}};
        for (int second = 0; second < 120; ++second) {
            rig.say(0, 5000, 1s * second);
            rig.windows.clear();
        }
        QVERIFY(rig.intake.kept() <= History::spareReadings + 25'000);
    }

private:
    Time m_origin;
};

const bool registered = registerSuite<TestIntake>("intake");

} // namespace isofield::intake_suite

#include "tst_intake.moc"
