#include "engine/base/platform.h"
#include "engine/geo/basemap.h"
#include "engine/geo/ground.h"
#include "engine/io/sim/simulator.h"
#include "tests/suites.h"
#include "tests/support/scratch_folder.h"

#include <set>

namespace isofield::simulator_suite {

namespace {

constexpr Point plant{141.0325, 37.4214};

Scenario fewSensors(const char* name) {
    Scenario scenario = loadScenario(name);
    scenario.sensors = 2000;
    return scenario;
}

Point fromPlant(double km, double bearing) {
    return LocalPlane{plant}.lonLat(
        {km * std::sin(bearing * radiansPerDegree), km * std::cos(bearing * radiansPerDegree)});
}

} // namespace

class TestSimulator : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void fukushimaTellsItsStory() {
        const Simulator simulator{fewSensors("fukushima")};
        const auto truthAt = [&](const char* time) {
            return simulator.truthAt(simulator.tickAt(parseTime(time).value()));
        };
        QVERIFY(truthAt("2011-03-12T12:00+09:00").at(plant) < 0.06);
        QVERIFY(truthAt("2011-03-12T17:00+09:00").at(fromPlant(15, 340)) > 3.8);
        const Lattice morning = truthAt("2011-03-15T09:00+09:00");
        QVERIFY(morning.at(fromPlant(120, 215)) > 0.23);
        QVERIFY(morning.at(fromPlant(40, 310)) < 0.23);
        const Lattice last = truthAt("2011-03-16T23:00+09:00");
        QVERIFY(last.at(fromPlant(25, 312)) > 20);
        QVERIFY(last.at(fromPlant(45, 312)) > 3.8);
        for (const double bearing : {0, 90, 180, 225, 270})
            QVERIFY(last.at(fromPlant(45, bearing)) < 3.8);
    }

    void sensorsDriveOnLandAndAQuarterReports() {
        const Simulator simulator{fewSensors("fukushima")};
        const Basemap map = basemapWithin(simulator.scenario().network.area.grownBy(1));
        const ReadingBatch first = simulator.readingsAt(1), second = simulator.readingsAt(2);
        QVERIFY(first.size() > 430 && first.size() < 570);
        QCOMPARE(simulator.countUpTo(2), first.size() + second.size());
        int moved = 0, both = 0;
        for (std::size_t i = 0; i < first.size(); ++i) {
            QVERIFY(map.isLand(first[i].position));
            const auto again = std::find(second.id.begin(), second.id.end(), first.id[i]);
            if (again == second.id.end())
                continue;
            const double metres =
                chordMetres(first[i].position, second[std::size_t(again - second.id.begin())].position);
            QVERIFY(metres < 17'500);
            moved += metres > 100;
            ++both;
        }
        QVERIFY(both > 80 && moved > 0.9 * both);
    }

    void ticksDependOnTheSeedAloneNotOnTheirOrder() {
        Scenario scenario = fewSensors("cambridge");
        const Simulator forward{scenario}, backward{scenario};
        std::ignore = backward.readingsAt(90);
        QCOMPARE(backward.readingsAt(41).value, forward.readingsAt(41).value);
        scenario.seed = 2;
        scenario.noise = 0;
        const ReadingBatch other = Simulator{scenario}.readingsAt(41);
        QVERIFY(other.id != forward.readingsAt(41).id);
        QVERIFY(*std::max_element(other.value.begin(), other.value.end()) > 10);
        QVERIFY(std::abs(other.value[0] / forward.truthAt(41).at(other[0].position) - 1) < 1e-3);
    }

    void drivesOnAGivenNetwork() {
        const ScratchFolder folder;
        const std::string file = folder.write(
            "road.geojson", R"({"type":"MultiLineString","coordinates":[[[139,37],[140,37]],[[10,50],[11,50]]]})");
        const ReadingBatch readings = Simulator{fewSensors("fukushima"), file}.readingsAt(1);
        QCOMPARE(std::set(readings.y.begin(), readings.y.end()), std::set{37.0});
        VERIFY_HAS(failureOf([&] { Simulator(fewSensors("cambridge"), file); }), "no line lies within");
        VERIFY_HAS(failureOf([&] { Simulator(fewSensors("cambridge"), folder.write("junk.geojson", "junk")); }),
                   "junk.geojson: cannot be read");
    }

    void aUsersScenarioGetsErrorsWithLines() {
        const ScratchFolder folder;
        const QString original = QString::fromStdString(contentsOf(resourcePath("scenarios/cambridge.toml")));
        const auto failureWith = [&](const char* from, const char* to) {
            return failureOf([&] {
                std::ignore =
                    loadScenario(folder.write("mine.toml", QString{original}.replace(from, to).toStdString()));
            });
        };
        QCOMPARE(failureWith("\n", "\r\n"), "");
        VERIFY_HAS(failureWith("noise =", "nosie ="), "mine.toml:11: there is no key 'nosie'");
        VERIFY_HAS(failureWith("ticks = 360", "ticks = 0"), "mine.toml:8: 'ticks' must be a number from 1");
        VERIFY_HAS(failureWith("spread = 0.09", ""), "'spread' is missing");
        VERIFY_HAS(failureWith("unit = ", "unit "), "mine.toml:5:");
        VERIFY_HAS(failureOf([] { std::ignore = loadScenario("paris"); }), "choose from cambridge, fukushima");
    }
};

const bool registered = registerSuite<TestSimulator>("simulator");

} // namespace isofield::simulator_suite

#include "tst_simulator.moc"
