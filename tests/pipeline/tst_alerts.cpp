#include "engine/alerts/zones.h"
#include "engine/base/text.h"
#include "engine/geo/area.h"
#include "engine/io/formats/writers/alert_messages.h"
#include "engine/io/sim/seeded_rng.h"
#include "engine/model/project.h"
#include "engine/pipeline/alerting/alert_manager.h"
#include "engine/pipeline/alerting/rule_runner.h"
#include "tests/suites.h"
#include "tests/support/made_image.h"
#include "tests/support/manual_clock.h"
#include "tests/support/query_job.h"
#include "tests/support/scratch_folder.h"
#include <QXmlStreamReader>

namespace isofield::alerts_suite {

using namespace std::chrono_literals;

namespace {

/// Stations in a row, 2 km apart. Each string is one minute's values, with '-' for a station that is silent.
struct Street {
    Street(const std::vector<std::string>& minutes, Options more, const std::vector<std::string>& queries = {})
        : options{std::move(more)} {
        std::string csv = "id,time,x,y,value\n";
        for (std::size_t minute = 0; minute < minutes.size(); ++minute)
            for (std::size_t place = 0; const std::string& value : split(minutes[minute], ' '))
                if (++place; value != "-")
                    csv += join({"s" + std::to_string(place), std::to_string(60 * minute + 60),
                                 std::to_string(498'500 + 2000 * place), "4000500", value + "\n"},
                                ",");
        options.insert({{"source-crs", "EPSG:32654"},
                        {"extent", "500000,4000000,513000,4001000"},
                        {"cell", "1km"},
                        {"radius", "1100"},
                        {"window", "1min"},
                        {"time-scale", "0"},
                        {"above", "100"},
                        {"alert", "true"}});
        std::string calm = "id,time,x,y,value\n";
        for (std::size_t minute = 1; minute <= minutes.size(); ++minute)
            calm.append("s1,").append(std::to_string(60 * minute)).append(",500500,4000500,1\n");
        QuerySpec spec{{{defaultStream, {folder.write("feed.csv", csv)}}}, queries};
        if (!queries.empty())
            spec.streams["calm"] = {folder.write("calm.csv", calm)};
        job.emplace(spec, options, FrameNeeds{.everyCell = true, .sensors = true});
    }

    void openAlertManager(const std::string& journal = {}) {
        AlertOptions alerts = alertsOf(parseSettings(options), {});
        alerts.journal = journal;
        alertManager.reset();
        const auto note = [this](const Alert& alert) {
            told.push_back(join({std::to_string(alert.time.time_since_epoch() / 1min),
                                 alertStateNames.at(std::size_t(alert.state)),
                                 alert.zone.empty() ? "#" + std::to_string(std::int64_t(alert.id)) : alert.zone},
                                " "));
        };
        alertManager.emplace(alerts, LinkOptions{}, false, AlertManager::Listener{note}, clock);
        alertManager->watch(alerts.rules, layersOf(job->fitted.plan), alerts.minAreaKm2);
    }

    /// Each change, with its minute.
    std::string play(std::size_t first = 0, std::size_t end = SIZE_MAX) {
        if (!alertManager)
            openAlertManager();
        for (std::size_t i = first; i < std::min(end, job->frames.size()); ++i)
            alertManager->observe(Frames{job->frames[i]});
        return join(std::exchange(told, {}));
    }

    ScratchFolder folder;
    Options options;
    std::optional<QueryJob> job;
    std::shared_ptr<ManualClock> clock = std::make_shared<ManualClock>(false);
    std::vector<std::string> told;
    std::optional<AlertManager> alertManager;
};

std::string zonesFile(const ScratchFolder& folder, const std::vector<std::pair<std::string, Box>>& zones) {
    std::vector<std::string> features;
    features.reserve(zones.size());
    for (const auto& [name, box] : zones) {
        std::vector<std::string> corners;
        for (const Point share : {Point{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}})
            corners.push_back(join(
                {"[", formatNumber(box.at(share.x, share.y).x), ",", formatNumber(box.at(share.x, share.y).y), "]"},
                ""));
        features.push_back(join({R"({"type":"Feature","properties":{"NAME":")", name,
                                 R"("},"geometry":{"type":"Polygon","coordinates":[[)", join(corners), "]]}}"},
                                ""));
    }
    return folder.write(
        "zones.geojson",
        R"({"type":"FeatureCollection","crs":{"type":"name","properties":{"name":"EPSG:32654"}},"features":[)" +
            join(features) + "]}");
}

} // namespace

class TestAlerts : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void rules_data() {
        QTest::addColumn<QString>("minutes");
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("wanted");
        const auto row = [](const char* title, const char* minutes, const char* options, const char* wanted) {
            QTest::newRow(title) << minutes << options << wanted;
        };
        row("once with a clearing level", "98|101|99|102|89", "clear=90", "2 raised #1, 5 cleared #1");
        row("twice without", "98|101|100|102|89", "", "2 raised #1, 3 cleared #1, 4 raised #2, 5 cleared #2");
        row("lows", "5|-1|1|3", "above=none below=0 clear=2", "2 raised #1, 4 cleared #1");
        row("it must last", "101|101|99|101|101|101|50", "hold=2min clear=90", "6 raised #1, 7 cleared #1");
        row("a gap starts the hold again", "101 - - 1|- - - 1|101 - - 1|101 - - 1", "hold=1min", "4 raised #1");
        row("silence clears nothing", "150 - - 1|- - - 1|- - - 1|95 - - 1|- - - 1|10 - - 1", "clear=90",
            "1 raised #1, 2 no-data #1, 4 raised #1, 5 no-data #1, 6 cleared #1");
        row("an empty window clears nothing", "150|-|-|-|1", "", "1 raised #1, 2 no-data #1, 5 cleared #1");
        row("cleaner neighbours are no evidence", "1 500|1 -|1 -|1 2", "radius=20km",
            "1 raised #1, 2 no-data #1, 4 cleared #1");
        row("a station that died earlier still counts", "500 500|- 500|- 1|1 1", "radius=20km",
            "1 raised #1, 3 no-data #1, 4 cleared #1");
        row("a high reading that is still in the window is no new one", "1 101 1|1 - 1|1 1 1",
            "radius=5km window=2min slide=1min time-scale=1000", "1 raised #1, 2 no-data #1, 3 cleared #1");
        row("a station that comes back hot has the same alert", "1 500|1 -|1 500|1 1", "radius=20km",
            "1 raised #1, 2 no-data #1, 3 raised #1, 4 cleared #1");
        row("a station that dies above the clearing level is waited for", "1 150|1 97|1 97|1 -|1 1",
            "radius=20km clear=90", "1 raised #1, 4 no-data #1, 5 cleared #1");
        row("a clean station may fall silent", "1 150 1|- 1 -", "radius=5km", "1 raised #1, 2 cleared #1");
        row("a standing alert hides no other", "150 1 1 1|150 1 1 150|1 1 1 150|1 1 1 1", "",
            "1 raised #1, 2 raised #2, 3 cleared #1, 4 cleared #2");
        row("peaks in one region at the clearing level are one", "150 95 95 1|150 95 150 1|95 95 150 1|1 1 1 1",
            "clear=90", "1 raised #1, 4 cleared #1");
        row("a plume that moves keeps its alert", "150 95 1 1|1 150 95 1|1 1 150 95|1 1 1 1", "clear=90",
            "1 raised #1, 4 cleared #1");
        row("parts that split and join raise once each", "150 150 150|150 1 150|150 150 150|150 1 150|1 1 150|1 1 1",
            "", "1 raised #1, 2 raised #2, 5 cleared #2, 6 cleared #1");
        row("specks raise none", "1 150 1 1|1 150 150 1|1 150 1 1|1 1 1 1", "min-area=2", "2 raised #1, 4 cleared #1");
    }
    void rules() {
        QFETCH(QString, minutes);
        QFETCH(QString, options);
        QFETCH(QString, wanted);
        Options given;
        for (const QString& option : options.split(' ', Qt::SkipEmptyParts))
            given[option.section('=', 0, 0).toStdString()] = option.section('=', 1).toStdString();
        QCOMPARE(QString::fromStdString(Street(split(minutes.toStdString(), '|'), given).play()), wanted);
    }

    void standingsFollowTheFramesAndNameAMerge() {
        Street street{{"120 1 150", "95 1 400", "150 150 150"}, {{"clear", "90"}}};
        const auto standing = [&](int id) { return street.alertManager->standings().at(AlertId{id}); };
        QCOMPARE(street.play(0, 2), "1 raised #1, 1 raised #2");
        QCOMPARE(standing(1).extent.peak, 400);
        QCOMPARE(street.alertManager->listed().at(0).extent->peak, 150);
        QVERIFY(standing(1).passes && !standing(2).passes && standing(2).host == AlertId::None);
        QCOMPARE(standing(2).extent.peak, 95);

        // An open window makes nothing look better.
        Street milder{{"1", "1", "105 1 110"}, {}};
        const_cast<Frame&>(*milder.job->frames[2]).preview = true;
        street.alertManager->observe(Frames{milder.job->frames[2]});
        QCOMPARE(standing(1).extent.peak, 400);
        QCOMPARE(standing(2).extent.peak, 105);

        QCOMPARE(street.play(2, 3), "");
        QVERIFY(standing(1).host == AlertId::None && standing(2).host == AlertId{1});
        QVERIFY(std::abs(standing(1).extent.areaKm2 - 6) < 0.01);
    }

    void aReadingBeyondAFittedMapIsAnAlertUntilTheMapReachesIt() {
        Street street{{"1", "1", "1", "1", "1"}, {}};
        const Street wider{{"1", "1", "1", "1", "1"}, {{"extent", "500000,4000000,530000,4001000"}}};
        const auto withStray = [&](std::size_t index, float value) {
            const_cast<Frame&>(*street.job->frames[index]).outside = {
                {SensorId::None, Time{1min * (index + 1)}, {525'000, 4'000'500}, value}};
            return street.play(index, index + 1);
        };
        QCOMPARE(withStray(0, 500), ""); // someone chose that extent
        street.alertManager->setFittedMap(street.job->fitted.plan.grid());
        QCOMPARE(withStray(1, 100), "");
        QCOMPARE(withStray(2, 500), "3 raised #1");
        VERIFY_HAS(QString::fromStdString(street.alertManager->listed().at(0).reason),
                   "a sensor reads 500 at lon 141.27");
        QCOMPARE(street.play(3, 4), ""); // its silence is no evidence
        street.alertManager->observe(Frames{wider.job->frames[4]});
        QCOMPARE(street.play(0, 0), "5 cleared #1");
    }

    void anAlertThatAnEditClearsSaysSo() {
        for (const char* later : {"150", "1"}) {
            Street street{{"150", later}, {}};
            QCOMPARE(street.play(0, 1), "1 raised #1");
            street.alertManager->watch({{.name = "alert", .condition = {.above = 500}}},
                                       layersOf(street.job->fitted.plan), 0);
            QCOMPARE(street.play(1), "2 cleared #1");
            QCOMPARE(street.alertManager->listed().at(0).reason.starts_with("its threshold was changed"),
                     later == std::string{"150"});
        }
    }

    void anEditBetweenRunsSaysSoToo() {
        Street street{{"150", "150"}, {}};
        street.openAlertManager(street.folder.path("journal"));
        QCOMPARE(street.play(0, 1), "1 raised #1");
        street.openAlertManager(street.folder.path("journal"));
        street.alertManager->watch({{.name = "alert", .condition = {.above = 500}}}, layersOf(street.job->fitted.plan),
                                   0);
        QCOMPARE(street.play(1), "2 cleared #1");
        QVERIFY(street.alertManager->listed().at(0).reason.starts_with("its threshold was changed"));
    }

    void timeThatNoRunWatchedBreaksAHold() {
        for (const auto& [resumed, changes] : {std::pair{1U, "3 raised #1"}, {2U, "5 raised #1"}}) {
            Street street{{"150", "150", "150", "150", "150"}, {{"hold", "2min"}}};
            street.openAlertManager(street.folder.path("journal"));
            QCOMPARE(street.play(0, 1), "");
            street.openAlertManager(street.folder.path("journal"));
            QCOMPARE(street.play(resumed), changes);
        }
    }

    void anUnwatchedWindowBreaksAHoldThoughWindowsOverlap() {
        Street street{std::vector<std::string>(6, "150"), {{"hold", "2min"}, {"window", "5min"}, {"slide", "1min"}}};
        street.openAlertManager(street.folder.path("journal"));
        QCOMPARE(street.play(0, 1), "");
        street.openAlertManager(street.folder.path("journal"));
        QCOMPARE(street.play(2, 6), "5 raised #1");
    }

    void aHoldOnScansOutlastsARestartAndAGap() {
        for (const auto& [days, raisedAt] : {std::pair{"12345", 2U}, {"13456", 1U}}) {
            const ScratchFolder folder;
            const Grid grid{Crs::parse("EPSG:32610").value(), 500'000, 4'300'000, 100, 4, 4};
            std::vector<std::string> files;
            for (const char day : std::string_view{days})
                files.push_back(MadeImage{grid, {[](int, int) { return 9.0F; }}}.write(
                    folder.path(std::string{"a_2024010"}.append(1, day).append(".tif"))));
            const QueryJob job{{{{defaultStream, files}}}, {}};
            Evidence evidence;
            AlertId last{};
            for (std::size_t i = 0; i <= raisedAt; ++i) {
                RuleEvaluator watch{{.name = "hot", .condition = {.above = 5}, .hold = 48h}, {}, 0, evidence};
                QCOMPARE(watch.observe(*job.frames.at(i), last, {}).size(), std::size_t{i == raisedAt});
                evidence = watch.evidence();
            }
        }
    }

    void framesThatAQueryLeavesOutBreakNoHold() {
        Street street{std::vector<std::string>(5, "150"), {{"hold", "4min"}}};
        QCOMPARE(street.play(0, 1), "");
        QCOMPARE(street.play(4), "5 raised #1");
    }

    void aZoneOfAComputedFieldClearsBesideAStationThatNeverPassed() {
        const ScratchFolder folder;
        Street street{{"150 95", "1 95"},
                      {{"clear", "90"},
                       {"radius", "900"},
                       {"zones", zonesFile(folder, {{"Oak", {500'000, 4'000'000, 504'000, 4'001'000}}})}},
                      {"WITH f AS ST-IDW(loc, val) SELECT SQRT(f * f) FROM sensors"}};
        QCOMPARE(street.play(), "1 raised Oak, 2 cleared Oak");
    }

    void aComputedFieldWaitsForEachStationThatMayStillBeHigh_data() {
        QTest::addColumn<QString>("minutes");
        QTest::addColumn<QString>("extent");
        const char* whole = "500000,4000000,504000,4001000";
        QTest::newRow("off the layer") << "900 900|1 -|1 1"
                                       << "500000,4000000,502000,4001000";
        QTest::newRow("above the clearing level") << "900 95|1 -|1 1" << whole;
    }
    void aComputedFieldWaitsForEachStationThatMayStillBeHigh() {
        QFETCH(QString, minutes);
        QFETCH(QString, extent);
        Street street{split(minutes.toStdString(), '|'),
                      {{"radius", "20km"}, {"extent", extent.toStdString()}, {"clear", "90"}},
                      {"WITH f AS ST-IDW(loc, val) SELECT SQRT(f * f) FROM sensors"}};
        QCOMPARE(street.play(), "1 raised #1, 2 no-data #1, 3 cleared #1");
    }

    void aSilentStationClearsNoComputedField_data() {
        QTest::addColumn<QString>("raster");
        for (const char* raster : {"f > 100", "REDUCE(f, 2)", "MAGNIFY(f, 2)", "REPROJECT(f, 'EPSG:4326', 0.002)",
                                   "PREDICATE(g, value > 0 AND f > 100)", "g + f",
                                   "RESTRICT(2 * f, BOX(501000, 4000000, 502000, 4001000, 'EPSG:32654'))"})
            QTest::newRow(raster) << raster;
    }
    void aSilentStationClearsNoComputedField() {
        QFETCH(QString, raster);
        const QString query =
            "WITH f AS ST-IDW(s.loc, s.val), g AS ST-IDW(c.loc, c.val) SELECT " + raster + " FROM sensors s, calm c";
        Street street{{"900 1", "- 1", "- 1", "1 1"},
                      {{"radius", "20km"}, {"extent", "500000,4000000,502000,4001000"}},
                      {query.toStdString()}};
        QCOMPARE(street.play(0, 3), "1 raised #1, 2 no-data #1");
        VERIFY_HAS(QString::fromStdString(street.alertManager->listed().at(0).reason), "no new reading from 's1'");
        QCOMPARE(street.play(3), "4 cleared #1");
    }

    void aSlowerFieldDoesNotHoldUpAClearing() {
        Street street{
            {"1", "900", "1", "1"},
            {},
            {"SELECT ST-IDW(s.loc, s.val) + ST-IDW(c.loc, c.val) FROM sensors s WINDOW 1min, calm c WINDOW 2min"}};
        QCOMPARE(street.play(), "2 raised #1, 3 cleared #1");
    }

    void aThresholdOnTruthsIsRefused() {
        const Street street{{"900"}, {}, {"SELECT ST-IDW(loc, val) > 100 FROM sensors"}};
        VERIFY_HAS(failureOf([&] {
                       AlertManager::check({{.name = "hot", .condition = {.above = 40}}},
                                           layersOf(street.job->fitted.plan));
                   }),
                   "its layer has no numbers");
    }

    void aZoneWithABrokenShapeIsRefused() {
        const ScratchFolder folder;
        std::string text = contentsOf(zonesFile(folder, {{"Oak", {1, 1, 2, 2}}, {"Elm", {7, 7, 8, 8}}}));
        const std::string path = folder.write("broken.geojson", text.replace(text.find("[7,7]"), 2, "[null"));
        VERIFY_HAS(failureOf([&] { std::ignore = readZones(path); }), "'Elm' is neither a polygon nor a point");
        VERIFY_HAS(failureOf([&] { std::ignore = Area::read(path); }), "a feature has no shape");
    }

    void eachZoneAlertsByItself() {
        const ScratchFolder folder;
        const std::string zones = zonesFile(folder, {{"district", {500'000, 4'000'000, 503'000, 4'001'000}},
                                                     {"school", {504'100, 4'000'100, 504'150, 4'000'150}},
                                                     {"between", {507'000, 4'000'000, 508'000, 4'001'000}}});
        QCOMPARE(
            Street({"150 1 1 1", "150 150 150 1", "1 1 95 1", "1 1 1 1"}, {{"zones", zones}, {"clear", "90"}}).play(),
            "1 raised district, 2 raised school, 3 cleared district, 4 cleared school");
        // Its station is outside it.
        QCOMPARE(Street({"1 1 1 500 1", "1 1 1 - 1", "1 1 1 1 1"}, {{"zones", zones}}).play(),
                 "1 raised between, 2 no-data between, 3 cleared between");
    }

    /// Against the plainest reading of the promise, and the same again with a restart after every frame.
    void noStationOverTheThresholdIsEverWithoutAnAlert() {
        for (std::uint64_t seed = 0; seed < 12; ++seed) {
            SeededRng rng{seed};
            std::vector<std::string> minutes;
            std::vector<bool> owes;
            std::array<std::string, 6> last;
            for (int minute = 0; minute < 25; ++minute) {
                std::vector<std::string> values;
                for (std::string& own : last) {
                    const double luck = rng.uniform();
                    values.emplace_back(luck < 0.08                       ? "900"
                                        : luck < 0.16                     ? "95"
                                        : luck < 0.45 && &own != &last[0] ? "-"
                                                                          : "1");
                    own = values.back() == "-" ? own : values.back();
                }
                minutes.push_back(join(values, " "));
                owes.push_back(std::count(last.begin(), last.end(), "900") > 0);
            }
            const Options options{{"clear", "90"}, {"radius", seed % 2 ? "3km" : "1100"}};
            Street steady{minutes, options}, restarted{minutes, options};
            const std::string journal = restarted.folder.path("journal");
            for (std::size_t i = 0; i < minutes.size(); ++i) {
                restarted.openAlertManager(journal);
                QCOMPARE(restarted.play(0, i + 1), steady.play(i, i + 1));
                const std::vector<Alert> listed = steady.alertManager->listed();
                QVERIFY(!owes[i] || std::any_of(listed.begin(), listed.end(),
                                                [](const Alert& alert) { return alert.state != AlertState::Cleared; }));
            }
        }
    }

    void aPreviewRaisesButNeverClears() {
        Street street{{"1", "150", "1", "1"}, {}};
        const auto asPreview = [&](std::size_t index) {
            const Frame& whole = *street.job->frames[index];
            Frame frame;
            frame.end = whole.end + 30s;
            frame.preview = true;
            frame.condition = whole.condition;
            frame.field = whole.field.shared();
            frame.passing = whole.passing;
            frame.readings = whole.readings;
            street.alertManager->observe(Frames{std::make_shared<const Frame>(std::move(frame))});
            return join(std::exchange(street.told, {}));
        };
        QCOMPARE(street.play(0, 1), "");
        QCOMPARE(asPreview(1), "2 raised #1");
        QCOMPARE(street.play(1, 2), "");
        QCOMPARE(asPreview(2), "");
        QCOMPARE(street.play(), "3 cleared #1");
    }

    void aWindowThatClosesLateClearsNothingOfALaterPreview() {
        const std::vector<std::string> minutes{"1", "1", "1", "150", "1"};
        Street street{minutes, {}}, partial{minutes, {}};
        QCOMPARE(street.play(0, 1), "");
        const_cast<Frame&>(*partial.job->frames[3]).preview = true;
        street.alertManager->observe(Frames{partial.job->frames[3]});
        QCOMPARE(street.play(1), "4 raised #1, 5 cleared #1");
    }

    void aPreviewThatRunsAheadBreaksNoHold() {
        const std::vector<std::string> minutes(5, "150");
        Street street{minutes, {{"hold", "3min"}}}, partial{{"1", "1", "1", "1", "1"}, {}};
        QCOMPARE(street.play(0, 2), "");
        const_cast<Frame&>(*partial.job->frames[4]).preview = true;
        street.alertManager->observe(Frames{partial.job->frames[4]});
        QCOMPARE(street.play(2), "4 raised #1");
    }

    void aPreviewOfOneStationRaisesNoZoneBesideAnother() {
        const ScratchFolder folder;
        const Options options{{"radius", "5km"},
                              {"zones", zonesFile(folder, {{"far", {502'000, 4'000'000, 503'000, 4'001'000}},
                                                           {"near", {500'000, 4'000'000, 501'000, 4'001'000}}})}};
        Street street{{"1 1", "150 1", "150 1"}, options}, partial{{"1 1", "150 -"}, options};
        QCOMPARE(street.play(0, 1), "");
        const_cast<Frame&>(*partial.job->frames[1]).preview = true;
        street.alertManager->observe(Frames{partial.job->frames[1]});
        QCOMPARE(street.play(), "2 raised near");
    }

    void aPreviewRaisesOneAlertForPiecesThatLieClose() {
        const std::vector<std::string> minutes{"1 1 1 1 1 1 1", "150 1 150 1 1 1 150"};
        Street street{minutes, {{"radius", "4500"}}}, partial{minutes, {{"radius", "4500"}}};
        QCOMPARE(street.play(0, 1), "");
        const_cast<Frame&>(*partial.job->frames[1]).preview = true;
        for (int again = 0; again < 2; ++again)
            street.alertManager->observe(Frames{partial.job->frames[1]});
        QCOMPARE(street.play(0, 0), "2 raised #1, 2 raised #2");
        QCOMPARE(street.play(), "2 raised #3");
    }

    void aRegionsAlertClearsAfterItsRuleIsGivenZones() {
        const ScratchFolder folder;
        Street street{{"150", "1"}, {}};
        street.openAlertManager(folder.path("journal"));
        QCOMPARE(street.play(0, 1), "1 raised #1");
        street.options["zones"] = zonesFile(folder, {{"Oak", {505'000, 4'000'000, 506'000, 4'001'000}}});
        street.openAlertManager(folder.path("journal"));
        QCOMPARE(street.play(), "2 cleared #1");
    }

    void aFeedThatStaysBehindItsJournalIsAnAlertUntilTheRulesStartOver() {
        Street later{{"1", "1", "1", "150", "1"}, {}}, street{{"150", "150", "150"}, {}};
        later.openAlertManager(later.folder.path("journal"));
        QCOMPARE(later.play(), "4 raised #1, 5 cleared #1");
        later.alertManager.reset();
        street.openAlertManager(later.folder.path("journal"));
        QCOMPARE(street.play(0, 2), "");
        street.clock->advance(31s);
        street.alertManager->observe(std::vector<AlertManager::Source>{});
        QCOMPARE(street.alertManager->listed().back().rule, AlertManager::behindRule);
        street.alertManager->close(street.alertManager->listed().back().id);
        QVERIFY(street.play(2).ends_with("cleared #2, 3 raised #3"));
    }

    void anOperatorAcknowledgesShelvesAndCloses() {
        Street street{{"150 - - 150", "1 - - -", "150 - - -", "150 - - 150"}, {}};
        const std::string journal = street.folder.path("journal");
        street.openAlertManager(journal);
        QCOMPARE(street.play(0, 2), "1 raised #1, 1 raised #2, 2 no-data #1, 2 cleared #2");
        street.alertManager->shelve(AlertId{1}, 1h);
        street.openAlertManager(journal);
        QCOMPARE(street.alertManager->listed().size(), 2);
        QCOMPARE(street.alertManager->listed()[0].shelvedUntil, ManualClock::start + 1h);
        QCOMPARE(street.alertManager->listed()[0].reason, "no data in 3 cells that passed; no new reading from 's4'");
        street.alertManager->acknowledge(AlertId{2});
        street.alertManager->close(AlertId{1});
        QVERIFY(street.alertManager->listed().empty());
        QCOMPARE(street.play(), "2 cleared #1, 3 raised #3, 4 raised #4");
        street.alertManager->close(AlertId{3});
        QCOMPARE(street.play(), "");

        VERIFY_HAS(failureOf([&] { AlertManager({.journal = journal}, {}, false, {}); }),
                   "another isofield is using it");
        street.alertManager.reset();
        VERIFY_HAS(failureOf([&] { AlertManager({.journal = journal}, {}, true, {}); }), "this is an exercise");
        QCOMPARE(Journal(journal, Database::Access::Read).alerts(true).at(0).reason, "closed by an operator");
    }

    void aStaleSourceIsAnAlertUntilItSpeaks() {
        Street street{{"1"}, {}};
        const std::string journal = street.folder.path("journal");
        const auto after = [&](bool stale, bool hasSpoken) {
            street.alertManager->observe(std::vector<AlertManager::Source>{{"tcp", stale, hasSpoken}});
            return street.told.size();
        };
        street.openAlertManager(journal);
        QCOMPARE(after(false, true), 0);
        QCOMPARE(after(true, true), 1);
        street.openAlertManager(journal);
        QCOMPARE(after(false, false), 1);
        QCOMPARE(after(true, false), 1);
        QCOMPARE(after(false, true), 2);
        QVERIFY(street.told[1].ends_with("cleared tcp"));
    }

    void anImageThatMovesAwayClearsNothing() {
        const ScratchFolder folder;
        const Grid grid{Crs::parse("EPSG:32610").value(), 500'000, 4'300'000, 100, 10, 10};
        std::vector<std::string> files;
        for (const auto& [left, value] : {std::pair{0, 9.0F}, {20, 0.0F}, {-5, 0.0F}})
            files.push_back(MadeImage{
                grid.part({left, 0, left + 10, 10}), {[peak = value](int column, int) {
                    return column == 2 ? peak : 0;
                }}}.write(folder.path("a_2024010" + std::to_string(files.size() + 1) + ".tif")));
        const QueryJob job{{{{defaultStream, files}}}, {}};
        RuleEvaluator watch{{.name = "hot", .condition = {.above = 5}}, {}, 0};
        AlertId last{};
        for (std::size_t i = 0; i < 3; ++i)
            QCOMPARE(watch.observe(*job.frames.at(i), last, {}).at(0).state, AlertState(i));
    }

    void aCapMessageKeepsToItsForm() {
        const Time time = parseTime("2024-03-01T10:00:00.5Z").value();
        Alert alert{.id = AlertId{1},
                    .rule = "<b>PM & more</b>",
                    .zone = "]]>\x01",
                    .time = time,
                    .raised = time,
                    .exercise = true,
                    .extent = Alert::Extent{120, {179.5, -17}, 4, {179, -18, 181, -16}}};
        const QString first = QString::fromStdString(capMessage(alert, {"a-1", time}, {}));
        alert.state = AlertState::Cleared;
        alert.reason = "closed by an operator";
        const QString last = QString::fromStdString(capMessage(alert, {"a-2", time + 1h}, MessageStamp{"a-1", time}));
        for (const char* part :
             {"<sent>2024-03-01T10:00:00-00:00</sent>", "<status>Exercise</status>", "<msgType>Alert</msgType>",
              "<polygon>-18,179 -18,180 -16,180 -16,179 -18,179</polygon>", "<polygon>-18,-180 -18,-179 "})
            VERIFY_HAS(first, part);
        VERIFY_HAS(last, "<references>isofield,a-1,2024-03-01T10:00:00-00:00</references>");
        QVERIFY(last.contains("<msgType>Cancel") && !last.contains("AllClear"));
        QXmlStreamReader reader{first};
        QString event;
        while (!reader.atEnd())
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"event")
                event = reader.readElementText();
        QVERIFY(!reader.hasError());
        QCOMPARE(event, "<b>PM & more</b>");
    }
};

const bool registered = registerSuite<TestAlerts>("alerts");

} // namespace isofield::alerts_suite

#include "tst_alerts.moc"
