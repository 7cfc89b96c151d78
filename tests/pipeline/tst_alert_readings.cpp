// The two promises of alerts on a sensor field: every reading that passes is in an open alert, and none clears without
// evidence.

#include "engine/base/text.h"
#include "engine/io/formats/writers/alert_messages.h"
#include "engine/io/sim/seeded_rng.h"
#include "tests/suites.h"
#include "tests/support/alert_job.h"

namespace isofield::alert_readings_suite {

using namespace std::chrono_literals;

namespace {

/// One round of a square network of stations "ROW_COLUMN", 1 km apart, that read 10. NaN keeps a station silent.
std::string network(int side, int minute, const std::map<std::string, double>& values = {}) {
    std::string rows;
    for (int row = 0; row < side; ++row)
        for (int column = 0; column < side; ++column)
            if (const std::string id = std::to_string(row) + "_" + std::to_string(column);
                !values.contains(id) || !std::isnan(values.at(id)))
                rows +=
                    rowAt(id, 60 * minute, {1000.0 * column, 1000.0 * row}, values.contains(id) ? values.at(id) : 10);
    return rows;
}

std::string rounds(
    int side, int minutes, const std::function<std::string(int)>& more = [](int) { return ""; }) {
    std::string rows;
    for (int minute = 1; minute <= minutes; ++minute)
        rows.append(network(side, minute)).append(more(minute));
    return rows;
}

const Options smallMap{{"size", "64"}};

/// Stations that pass, fall silent, send codes and give wrong positions at random, some of them off the map.
struct RandomNetwork {
    static constexpr int minutes = 14;
    struct Report {
        std::string station;
        double value = 0;
    };

    explicit RandomNetwork(std::uint64_t seed) : valid(minutes) {
        SeededRng rng{seed};
        Polyline places(24);
        for (Point& place : places)
            place = {std::round(6000 * rng.uniform()), std::round(6000 * rng.uniform())};
        places[0] = {places[1].x + 120, places[1].y};
        places[2].x += 400'000;
        std::vector<bool> isHot(places.size());
        for (int minute = 0; minute < minutes; ++minute)
            for (std::size_t i = 0; i < places.size(); ++i)
                for (int again = 0; again < (i % 5 == 0 ? 3 : 1); ++again) {
                    isHot[i] = rng.uniform() < (isHot[i] ? 0.6 : 0.08);
                    const double luck = i == 3 ? 1 : rng.uniform(); // one station keeps the windows coming
                    const double value = luck < 0.25 ? (luck < 0.2 ? -999 : 9999)
                                         : isHot[i]  ? std::round(91 + 200 * rng.uniform())
                                                     : 10;
                    const double jitter = rng.uniform() < 0.03 && minute > 2 ? 70 : 10 * rng.uniform();
                    const std::string id = "s" + std::to_string(i);
                    if (luck < 0.15)
                        continue;
                    rows += rowAt(id, 60 * minute + 20 * again + 1 + int(i % 19),
                                  {places[i].x + std::round(jitter), places[i].y}, value);
                    if (luck >= 0.25)
                        valid[std::size_t(minute)].push_back({id, value});
                }
    }

    std::string rows;
    /// For each minute, the readings that are no codes, in order of time for each station.
    std::vector<std::vector<Report>> valid;
};

} // namespace

class TestAlertReadings : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aReadingThatItsNeighboursAverageAwayRaisesAnAlert() {
        const auto town = [](int minute) {
            std::string rows;
            for (int i = 0; i < 9; ++i)
                rows += rowAt("t" + std::to_string(i), 60 * minute, {2300.0 + 60 * (i % 3), 2300.0 + 60 * int(i / 3)},
                              i != 4       ? 10
                              : minute < 3 ? 101
                                           : -999);
            return rows;
        };
        AlertJob job{rounds(6, 4, town), {{"size", "9"}, {"interpolator", "idw"}}};
        QCOMPARE(job.job->frames.at(0)->regions.size(), 0);
        QCOMPARE(job.job->frames[0]->unmapped, 1);
        QCOMPARE(job.play(), "1 raised #1, 3 no-data #1");
        QCOMPARE(job.changes[0].sensor, "t4");
        QCOMPARE(job.changes[0].extent->peak, 101);
    }

    void aBandThatPassesBetweenStationsIsNotClearedByTheirSilence() {
        std::string rows;
        for (int minute = 1; minute <= 6; ++minute)
            rows += network(6, minute, {{"2_2", minute < 3 ? 500 : minute < 5 ? NAN : 10}});
        AlertJob job{rows, {{"size", "128"}, {"below", "200"}}}; // fine enough for the band to be one ring
        QCOMPARE(job.play(), "1 raised #1, 3 no-data #1, 5 cleared #1");
    }

    void aSpikeBetweenTwoWindowEndsRaisesOneAlert() {
        const auto spike = [](int minute) {
            return rowAt("fast", 60 * minute - 30, {2500, 2500}, minute == 2 ? 900 : 10) +
                   rowAt("fast", 60 * minute, {2500, 2500}, 10);
        };
        AlertJob job{rounds(6, 6, spike), {{"size", "64"}, {"window", "3min"}, {"slide", "1min"}}};
        QCOMPARE(job.play(), "2 raised #1, 3 cleared #1");
        QCOMPARE(job.changes[0].extent->peak, 900);
    }

    void eachHazardOffAFittedMapHasItsOwnAlertAndSaysItsDoubt() {
        const auto strays = [](int minute) {
            return rowAt("east", 60 * minute, {90'000, 0}, 900) +
                   rowAt("west", 60 * minute, {-90'000, 0}, minute == 1 ? 500 : 1);
        };
        AlertJob job{rounds(7, 2, strays), smallMap};
        QCOMPARE(job.job->frames.at(0)->offGrid, 2);
        QCOMPARE(job.job->frames[1]->worstUnmapped.value, 900);
        QCOMPARE(job.play(), "1 raised #1, 1 raised #2, 2 cleared #1");
        VERIFY_HAS(QString::fromStdString(job.changes[1].text),
                   "outside the map, away from the other sensors, and may be wrong");
        QCOMPARE(AlertJob(rounds(7, 2, strays), {{"extent", "499000,3999000,508000,4008000"}, {"size", "64"}}).play(),
                 "");
    }

    void thePeakIsAtTheWorstReadingAlsoOnAPlateau() {
        Street street{{"-"}, {{"radius", "5km"}, {"cell", "100"}}, {}, rowAt("lone", 60, {6025, 30}, 150)};
        const Point wanted = Projection{Crs::parse("EPSG:32654").value(), Crs{}}({506'525, 4'000'530}).value();
        street.play();
        QVERIFY(chordMetres(street.changes.at(0).extent->peakLonLat, wanted) < 0.01);
        QVERIFY(chordMetres(street.job->frames.at(0)->regions.at(0).peakLonLat, wanted) < 0.01);
    }

    void aRegionsPeakIsNotAtAReadingThatALaterOneHasReplaced() {
        const Street street{{"900 150", "150 200"}, {{"window", "2min"}, {"slide", "1min"}}};
        const Point second = Projection{Crs::parse("EPSG:32654").value(), Crs{}}({502'500, 4'000'500}).value();
        QVERIFY(chordMetres(street.job->frames.at(1)->regions.at(0).peakLonLat, second) < 0.01);
    }

    void oneWrongPositionChangesNothingButIsSaid() {
        const auto station = [](int minute) {
            return minute > 5
                       ? ""
                       : rowAt("mast", 60 * minute, {2500, minute == 3 ? 2567.0 : 2500.0}, minute < 3 ? 10 : 500);
        };
        AlertJob job{rounds(6, 8, station), smallMap};
        QCOMPARE(job.play(), "3 raised #1, 6 no-data #1");
        QCOMPARE(job.changes[0].doubt, "the sensor gives a position 67 m from where it usually stands");
        QCOMPARE(job.changes[1].reason, "no new reading from 'mast'");
    }

    void aPlaceThatAVehicleFoundHotStaysSoUntilItIsMeasuredAgain() {
        const auto drive = [](int minute) {
            std::string rows;
            // The first car passes the place in minute 2 and drives on. The second comes there in minute 5.
            for (int step = 0; step < 6 && minute <= 3; ++step)
                rows += rowAt("car", 60 * minute - 50 + 10 * step, {2200.0 + 240 * (minute - 1) + 40 * step, 2500},
                              minute == 2 && step == 2 ? 500 : 10);
            return rows + (minute < 4 ? "" : rowAt("van", 60 * minute, {2530, minute == 4 ? 400.0 : 2500.0}, 10));
        };
        AlertJob job{rounds(6, 6, drive), {{"size", "128"}}};
        QCOMPARE(job.play(), "2 raised #1, 3 no-data #1, 5 cleared #1");
        QCOMPARE(job.changes[1].reason, "no new reading at 1 place where 'car' measured the hazard");
    }

    void aFleetsNoiseAlongTheEdgeOfAnAlertBelongsToIt() {
        SeededRng rng{1};
        std::string rows;
        for (int minute = 1; minute <= 8; ++minute)
            for (int car = 0; car < 600; ++car) {
                const Point place{8000 * rng.uniform(), 8000 * rng.uniform()};
                const double plume = minute < 3 ? 0 : 150 - std::hypot(place.x - 4000, place.y - 4000) / 40;
                rows += rowAt(std::to_string(car), 60 * minute, place, plume + 24 * (rng.uniform() - 0.5));
            }
        AlertJob job{rows, {{"size", "100"}, {"radius", "1500"}}};
        QVERIFY(std::any_of(job.job->frames.begin(), job.job->frames.end(),
                            [](const FramePtr& frame) { return frame->regions.size() > 2; }));
        QCOMPARE(job.play(), "3 raised #1");
    }

    void aSilentStationIsWaitedForInANetworkOfAnySize() {
        std::string rows;
        for (int minute = 1; minute <= 3; ++minute)
            rows += network(143, minute, {{"70_70", minute == 1 ? 500 : NAN}});
        QCOMPARE(AlertJob(rows, {{"size", "32"}, {"radius", "5km"}}).play(), "1 raised #1, 2 no-data #1");
    }

    void aSilentStationIsWaitedForAfterAnyChurnOfIds() {
        std::string rows = rowAt("mast", 60, {}, 500) + rowAt("mast", 120, {}, 500);
        for (int id = 0; id < 230'000; ++id)
            rows += rowAt(std::to_string(id), 180 + 60 * int(id / 5000), {double(id % 71), double(id % 67)}, 1);
        QCOMPARE(Street({}, {}, {}, rows).play(), "1 raised #1, 3 no-data #1");
    }

    void aRegionIsUnobservedAlsoInADenseWindow() {
        std::string rows;
        for (int second = 1; second <= 120; ++second)
            for (int station = 0; station < 900; ++station)
                if (station != 465 || second <= 60)
                    rows += rowAt(std::to_string(station), second,
                                  {1000.0 * (station % 30), 1000.0 * int(station / 30)}, station == 465 ? 500 : 10);
        const AlertJob job{rows, {{"size", "128"}}};
        QCOMPARE(job.job->frames.at(1)->unobserved.size(), 1);
        QVERIFY(job.job->frames[1]->events.empty());
    }

    void stationsOfOneAlertThatFallSilentAreOneMessage() {
        Street street{{"150 150 150 1", "- - - 1"}, {}};
        QCOMPARE(street.play(), "1 raised #1, 2 no-data #1");
        QCOMPARE(street.changes[1].reason, "no new reading from 's1', 's2', 's3'");
    }

    void randomNetworksKeepBothPromisesAcrossRestarts_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 0; seed < 12; ++seed)
            QTest::addRow("seed %d", seed) << seed;
    }
    void randomNetworksKeepBothPromisesAcrossRestarts() {
        QFETCH(int, seed);
        const RandomNetwork readings{std::uint64_t(seed)};
        const Options options{{"clear", seed % 2 ? "90" : "100"},
                              {"size", seed % 3 ? "48" : "12"},
                              {"window", seed % 4 ? "1min" : "3min"},
                              {"slide", "1min"}};
        const double clear = std::stod(options.at("clear"));
        AlertJob steady{readings.rows, options}, restarted{readings.rows, options};
        const std::string journal = restarted.folder.path("journal");
        SeededRng rng{std::uint64_t(seed)};

        // The plain model: a station that has passed owes a clean reading, to the alert that it was in.
        std::map<std::string, AlertId> owing;
        std::set<AlertId> open;
        for (std::size_t minute = 0, seen = 0; minute < readings.valid.size(); ++minute) {
            if (minute == 0 || rng.uniform() < 0.4)
                restarted.openAlertManager(journal);
            QCOMPARE(restarted.play(0, minute + 1), steady.play(minute, minute + 1));
            restarted.alertManager->drain(0s, false);
            std::map<std::string, AlertId> members;
            for (const auto& [rule, state] : Journal{journal, Database::Access::Read}.rules())
                for (const Incident& incident : state.incidents)
                    for (const Exceedance& each : incident.exceedances)
                        members[each.sensor] = incident.id;

            std::set<std::string> passed;
            for (const auto& [station, value] : readings.valid[minute])
                if (value > 100) {
                    passed.insert(station);
                    owing[station] = members[station];
                } else if (value <= clear) {
                    owing.erase(station);
                }
            for (; seen < steady.changes.size(); ++seen) {
                const Alert& alert = steady.changes[seen];
                alert.isOpen() ? void(open.insert(alert.id)) : void(open.erase(alert.id));
                for (auto& [station, id] : owing)
                    id = id == alert.id && alert.state == AlertState::Merged ? alert.into : id;
            }
            for (const std::string& station : passed)
                QVERIFY2(open.contains(members[station]),
                         (station + " passed outside any alert in minute " + std::to_string(minute + 1)).c_str());
            for (const auto& [station, id] : owing)
                QVERIFY2(open.contains(id),
                         ("the alert of " + station + " ended in minute " + std::to_string(minute + 1)).c_str());
        }
        QVERIFY(steady.changes.size() > 5);
    }

    /// The twin's frames have their readings in panes of their own, so its rule starts each window afresh.
    void aRuleThatFollowsSlidingWindowsSaysWhatAFreshOneDoes_data() {
        randomNetworksKeepBothPromisesAcrossRestarts_data();
    }
    void aRuleThatFollowsSlidingWindowsSaysWhatAFreshOneDoes() {
        QFETCH(int, seed);
        const RandomNetwork readings{std::uint64_t(seed)};
        const Options options{{"clear", seed % 2 ? "90" : "100"},
                              {"hold", seed % 3 ? "" : "1min"},
                              {"size", "24"},
                              {"window", seed % 4 ? "3min" : "7min"},
                              {"slide", "20s"}};
        AlertJob following{readings.rows, options}, fresh{readings.rows, options};
        for (const FramePtr& frame : fresh.job->frames)
            for (PaneSlice& slice : const_cast<Frame&>(*frame).fieldInputs.at(0).slices)
                slice.pane = std::make_shared<ReadingBatch>(*slice.pane);
        QCOMPARE(following.play(), fresh.play());
        QVERIFY(fresh.changes.size() > 3);
        for (std::size_t i = 0; i < fresh.changes.size(); ++i)
            QCOMPARE(alertObject(following.changes[i]).done(), alertObject(fresh.changes[i]).done());
    }

    void theCampFireGivesAnOperatorFewAlerts() {
        const QString path = sharedFile("data/sensors/camp-fire/readings.csv");
        if (path.isEmpty())
            QSKIP("the shared folder of real data is absent");
        const QueryJob job{
            {{{defaultStream, {path.toStdString()}}}}, {{"above", "55.4"}}, {.everyCell = true, .sensors = true}};
        RuleEvaluator rule{{"smoke"}, {}, {.fittedMap = job.fitted.plan.grid()}};
        AlertId last{};
        std::size_t messages = 0;
        for (const FramePtr& frame : job.frames) {
            for (const AlertReport& report : rule.observe(*frame, last, [](const Notice&) {}).reports)
                messages += report.isNews;
            QVERIFY(rule.state().incidents.size() <= 12);
            std::set<std::string> members;
            for (const Incident& incident : rule.state().incidents)
                for (const Exceedance& each : incident.exceedances)
                    members.insert(each.sensor);
            for (const Reading& reading : readingsIn(frame->fieldInputs.at(0).slices))
                if (reading.value > 55.4F && reading.time == frame->end)
                    QVERIFY(members.contains(frame->provenance->names->nameOf(reading.id)));
        }
        QVERIFY2(std::int64_t(last) <= 180, std::to_string(std::int64_t(last)).c_str());
        QVERIFY2(messages <= 400, std::to_string(messages).c_str());
        QVERIFY(rule.state().incidents.size() <= 5);
    }
};

const bool registered = registerSuite<TestAlertReadings>("alert_readings");

} // namespace isofield::alert_readings_suite

#include "tst_alert_readings.moc"
