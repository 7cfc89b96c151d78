#include "engine/base/text.h"
#include "tests/program.h"
#include "tests/suites.h"
#include "tests/ui/desk.h"
#include "ui/console/alert_banner.h"

#include <QAbstractItemModelTester>
#include <QHeaderView>
#include <QLineEdit>
#include <QMenu>
#include <QSignalSpy>
#include <QTabWidget>
#include <QTableView>
#include <QToolButton>
#include <fstream>

namespace isofield::console_suite {

using namespace std::chrono_literals;

namespace {

/// Two stations, whose names are markup. The western passes in minutes 1 and 2, and the eastern in 1 before it dies.
constexpr const char* readings =
    "id,time,x,y,value\n<b>west</b>,60,502000,4002000,150\neast,60,518000,4002000,300\nmid,60,515000,4002000,1\n"
    "<b>west</b>,120,502000,4002000,150\n<b>west</b>,180,502000,4002000,1\n<b>west</b>,240,502000,4002000,1\n";

Options settings(Options more = {}) {
    more.insert({{"source-crs", "EPSG:32654"},
                 {"extent", "496000,3996000,524000,4008000"},
                 {"cell", "200"},
                 {"radius", "3km"},
                 {"window", "1min"},
                 {"above", "100"}});
    return more;
}

struct Console : Desk {
    explicit Console(const Options& more = {}) : Desk{readings, settings(more)} {}

    [[nodiscard]] QTableView& table(const char* name) const { return find<QTableView>(name); }
    [[nodiscard]] QString column(const char* name, int column) const {
        const QAbstractItemModel& model = *table(name).model();
        QStringList cells;
        for (int row = 0; row < model.rowCount(); ++row)
            cells += model.index(row, column).data().toString();
        return cells.join(" | ");
    }
    void clickRow(const char* name, int row) const {
        QTest::mouseClick(table(name).viewport(), Qt::LeftButton, {},
                          table(name).visualRect(table(name).model()->index(row, 0)).center());
    }
    [[nodiscard]] bool stepsTo(int minute) {
        session.playback.step();
        return until([&] { return frame().end == Time{1min * minute}; });
    }
    [[nodiscard]] bool lists(const QString& states) const {
        return until([&] { return column("alerts", 0) == states; });
    }
};

} // namespace

class TestConsole : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theTableSaysWhatIsInEachRegion() {
        const ScratchFolder folder;
        const Point school = Projection{Crs::parse("EPSG:32654").value(), {}}({502'500, 4'002'000}).value();
        Console desk{
            {{"places",
              folder.write(
                  "places.geojson",
                  join(
                      {R"({"type":"Feature","properties":{"name":"<i>School"},"geometry":{"type":"Point","coordinates":[)",
                       formatNumber(school.x), ",", formatNumber(school.y), "]}}"},
                      ""))}}};
        QVERIFY(desk.ready);
        const QAbstractItemModelTester tester{desk.table("regions").model()};
        desk.click("regionList");
        QCOMPARE(desk.column("regions", 6), "1 sensor | 1 sensor");
        VERIFY_HAS(desk.table("regions").model()->index(0, 6).data(Qt::ToolTipRole).toString(), "&lt;b&gt;west");
        QCOMPARE(desk.column("regions", 7), "<i>School | None known; there may be people");
        const QHeaderView& header = *desk.table("regions").horizontalHeader();
        for (int click = 0; click < 2; ++click)
            QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                              {header.sectionViewportPosition(2) + 40 + 20 * click, 8});
        QCOMPARE(desk.column("regions", 2), "300 | 150");

        const double whole = desk.map().picture().viewport.unitsPerPixel;
        desk.clickRow("regions", 0);
        const Viewport view = desk.map().picture().viewport;
        QVERIFY(view.unitsPerPixel < whole && view.area().contains({520'000, 4'004'000}) &&
                !view.area().contains({502'000, 4'002'000}));

        QVERIFY(desk.stepsTo(2));
        QCOMPARE(desk.column("regions", 6), "None: unobserved | 1 sensor");
        QCOMPARE(desk.column("regions", 5), "– | still");
        QVERIFY(desk.find("tracks").isVisible());
        QCOMPARE(desk.table("regions").selectionModel()->selectedRows().at(0).row(), 0);
    }

    void anOperatorSeesToAlerts() {
        Console desk{{{"alert", "true"}}};
        const QAbstractItemModelTester tester{desk.table("alerts").model()};
        QVERIFY(desk.lists("▲ Raised | ▲ Raised"));
        QVERIFY(desk.find("alertBanner").isVisible() && desk.table("alerts").isVisible());
        VERIFY_HAS(desk.text("alertText"), "EXERCISE  ·  Severe  ·  The value is 300 at ");
        desk.clickRow("alerts", 1);
        QVERIFY(!desk.find("closeAlert").isEnabled());
        desk.find<QLineEdit>("operatorName").setText("night shift");
        desk.find<QLineEdit>("operatorNote").setText("<b>a crew is on its way");
        desk.click("acknowledge");
        QVERIFY(desk.lists("▲ Raised | ▲ Raised, seen"));
        VERIFY_HAS(desk.column("alerts", 7), "night shift: <b>a crew is on its way");
        desk.clickRow("alerts", 0);
        desk.find<QToolButton>("shelve").menu()->actions().at(0)->trigger();
        QVERIFY(desk.find("alertBanner").isHidden());
        VERIFY_HAS(desk.text("standing"), "2 alerts up");
        desk.clock->advance(16min);
        QVERIFY(Desk::until([&] { return desk.find("alertBanner").isVisible(); }));

        // The alert that has been seen leaves the list as it clears.
        QVERIFY(desk.stepsTo(2) && desk.stepsTo(3));
        QVERIFY(desk.lists("? No data"));
        desk.shoot("alerts");
        desk.clickRow("alerts", 0);
        desk.click("closeAlert");
        QVERIFY(desk.lists("") && desk.find("alertBanner").isHidden());
    }

    void theListFollowsEachAlertAndSaysWhereItIs() {
        Console desk;
        std::string csv = "id,time,lon,lat,pm25 (µg/m³)\n";
        for (int second = 0;
             const auto& values : {std::array{150, 1, 120}, {150, 1, 190}, {400, 300, 120}, {1, 1, 1}}) {
            second += 60;
            for (std::size_t i = 0; i < values.size(); ++i)
                csv += QString{"s%1,%2,%3,39.8,%4\n"}
                           .arg(i)
                           .arg(second)
                           .arg(-121.9 + 0.04 * double(i))
                           .arg(values.at(i))
                           .toStdString();
        }
        desk.session.document.open(projectOf(
            {desk.folder.write("smoke.csv", csv)},
            {{"window", "1min"}, {"radius", "3km"}, {"neighbors", "1"}, {"above", "100"}, {"alert", "true"}}));
        QVERIFY(desk.lists("▲ Raised | ▲ Raised"));
        QVERIFY(Desk::until([&] { return desk.text("alertText").contains("of Chico"); }));
        VERIFY_HAS(desk.text("alertText"), "pm25 is 150 µg/m³ at a point ");
        VERIFY_HAS(desk.find("legend").accessibleName(), "Legend: pm25, µg/m³");
        QVERIFY(desk.stepsTo(2));
        // The worst is first, also where no message says that it has become so.
        QVERIFY(Desk::until([&] { return desk.column("alerts", 4) == "190 µg/m³ | 150 µg/m³"; }));
        VERIFY_HAS(desk.text("alertText"), "pm25 is 190");
        QVERIFY(desk.stepsTo(3) && desk.lists("▲ Raised"));
        desk.shoot("merged");
        // An alert that came and went stays listed until it is acknowledged.
        QVERIFY(desk.stepsTo(4) && desk.lists("✓ Cleared"));
        QCOMPARE(desk.column("alerts", 4), "was 400 µg/m³");
        QCOMPARE(desk.column("alerts", 7), "Lasted 3 min");
        desk.click("acknowledgeAll");
        QVERIFY(desk.lists(""));
    }

    void theHeadlineCountsAReadingThatTheMapDoesNotShow() {
        const Desk desk{"id,time,x,y,value\na,60,502100,4002100,1\nb,60,502101,4002100,101\n",
                        withPresets({{"interpolator", "idw"}}, settings())};
        QVERIFY(desk.ready);
        QCOMPARE(desk.text("findings"), "1 reading above 100 that the map does not show, the worst 101");
    }

    void theLeastAreaIsAControl() {
        Console desk{{{"alert", "true"}}};
        desk.type("min-area", "1000");
        QVERIFY(Desk::until([&] { return desk.session.document.runningJob().alerts.minAreaKm2 == 1000; }));
        desk.click("regionList");
        QVERIFY(Desk::until([&] { return desk.text("regionNote").startsWith("2 smaller regions"); }));
    }

    void seekingRaisesNothingAndSendsNothingAgain() {
        Console desk;
        const QSignalSpy changes{&desk.session.monitor, &MonitorModel::alertChanged},
            notifications{desk.window.findChild<AlertBanner*>(), &AlertBanner::notified};
        QVERIFY(desk.stepsTo(2));
        desk.session.playback.seek(dawnOfTime);
        QVERIFY(Desk::until([&] { return desk.frame().end == Time{1min}; }));
        desk.click("alerting");
        QVERIFY(Desk::until([&] { return desk.text("watchers") == "rule: alert"; }));
        QVERIFY(changes.empty());
        QVERIFY(desk.stepsTo(2) && desk.stepsTo(3) && desk.lists("✓ Cleared"));
        desk.session.playback.seek(dawnOfTime);
        QVERIFY(desk.stepsTo(2));
        QVERIFY(desk.text("alertNote").startsWith("This list is as of 1 Jan 1970, 00:03"));
        QVERIFY(desk.text("alertText").contains("Later, as of 1 Jan 1970, 00:03"));
        desk.shoot("later-alerts");
        QVERIFY(desk.stepsTo(3) && desk.stepsTo(4));
        QVERIFY(!desk.text("alertNote").contains("as of") && !desk.text("alertText").contains("Later"));
        QCOMPARE(changes.size(), 2);
        QCOMPARE(notifications.size(), 1);
    }

    void aDrawnZoneAlertsBesideTheRegions() {
        Console desk{{{"alert", "true"}}};
        QVERIFY(desk.lists("▲ Raised | ▲ Raised"));
        desk.press(Qt::Key_D, Qt::ControlModifier);
        for (const Point corner : {Point{501'000, 4'001'000}, {504'000, 4'001'000}, {510'000, 4'006'000}})
            QTest::mouseClick(&desk.map(), Qt::LeftButton, {}, desk.pixelOf(corner));
        desk.press(Qt::Key_Backspace);
        QTest::mouseClick(&desk.map(), Qt::LeftButton, {}, desk.pixelOf({502'000, 4'002'000}));
        QVERIFY(!desk.shown<QMenu>("sensorMenu"));
        desk.shoot("zone-drawing");
        desk.press(Qt::Key_Return);
        VERIFY_HAS(desk.answer({""}), "the zone has no name");
        desk.shoot("zone-name", desk.shown<QDialog>());
        QCOMPARE(desk.answer({"<b>Oak & Elm"}), "");
        QVERIFY(Desk::until([&] { return desk.session.document.runningJob().zones.size() == 1; }));
        QCOMPARE(desk.session.document.runningJob().zones[0].shapes[0][0].size(), 4U);
        QVERIFY(desk.stepsTo(2) && Desk::until([&] { return desk.column("alerts", 3).contains("<b>Oak & Elm"); }));
        QCOMPARE(desk.table("alerts").model()->rowCount(), 3);
        desk.shoot("zone-alert");

        const std::string path = desk.folder.path("zones.isofield");
        desk.folder.write("zones.isofield", desk.window.project().text(path));
        Program run{{"run", QString::fromStdString(path)}};
        QCOMPARE(run.finish(), 0);
        VERIFY_HAS(run.out, "\"rule\":\"drawn zones\",\"zone\":\"<b>Oak & Elm\"");

        QAction* removal = desk.find<QMenu>("removeZone").actions().at(0);
        QCOMPARE(removal->text(), "<b>Oak && Elm");
        removal->trigger();
        QVERIFY(Desk::until([&] { return desk.session.document.job().rules.empty(); }));
    }

    void aLiveFeedKeepsAJournalUnasked() {
        const ScratchFolder folder;
        const std::string path = folder.write(
            "growing.csv",
            "id,time,x,y,value\na,60,502000,4002000,150\na,120,502000,4002000,150\na,180,502000,4002000,150\n");
        for (const int raised : {1, 0}) {
            Console desk;
            const QSignalSpy changes{&desk.session.monitor, &MonitorModel::alertChanged};
            desk.session.document.open(projectOf({path}, settings({{"follow", "true"}, {"alert", "true"}})));
            QVERIFY(Desk::until([&] {
                desk.clock->advance(20ms); // the first readings are held for a second
                return desk.session.document.isLive() && desk.session.playback.now() == Time{2min};
            }));
            QVERIFY(desk.lists("▲ Raised"));
            QCOMPARE(changes.size(), raised);
            QVERIFY(desk.text("logKept").startsWith("Kept in ") && !desk.text("alertText").contains("EXERCISE"));
        }

        // It is listed while there is nothing to fit a map on, and with no rule.
        folder.write("growing.csv", "");
        Console desk;
        desk.session.document.open(projectOf({path}, {{"follow", "true"}}));
        QVERIFY(desk.lists("▲ Raised") && !desk.session.document.isLive());
    }

    void aFailedOpenLeavesTheFeedWatched_data() {
        QTest::addColumn<bool>("sharesSources");
        QTest::addColumn<QString>("layer");
        QTest::newRow("a replay that takes the journal") << false << "";
        QTest::newRow("the same feed, with a rule that cannot work") << true << "absent";
    }
    void aFailedOpenLeavesTheFeedWatched() {
        QFETCH(bool, sharesSources);
        QFETCH(QString, layer);
        Console desk;
        const std::string rows = "id,time,x,y,value\na,60,502000,4002000,150\na,120,502000,4002000,150\n",
                          path = desk.folder.write("growing.csv", rows), journal = desk.folder.path("alerts.db");
        const Project live = projectOf({path}, settings({{"follow", "true"}, {"alert", "true"}, {"journal", journal}}));
        const auto lists = [&](const QString& states) {
            return Desk::until([&] {
                desk.clock->advance(5ms); // the first readings are held for a second
                return desk.session.document.isLive() && desk.column("alerts", 0) == states;
            });
        };
        desk.session.document.open(live);
        QVERIFY(lists("▲ Raised"));

        // A replay is an exercise, which a journal with a real alert refuses.
        Project faulty =
            sharesSources ? live : projectOf({desk.folder.write("old.csv", rows)}, settings({{"journal", journal}}));
        faulty.rules = {{.name = "other", .layer = layer.toStdString()}};
        const QSignalSpy failures{&desk.session.document, &Document::failed},
            opens{&desk.session.document, &Document::opened};
        desk.session.document.open(faulty);
        QVERIFY(Desk::until([&] {
            return !failures.empty() && opens.size() == int{sharesSources} && desk.session.monitor.isOnWatch();
        }));
        VERIFY_HAS(desk.text("noticeText"), sharesSources ? "no raster is called 'absent'" : "real alerts");

        std::ofstream{path, std::ios::app} << "b,170,518000,4002000,300\na,170,502000,4002000,150\n"
                                              "b,200,518000,4002000,300\na,200,502000,4002000,150\n";
        QVERIFY(lists("▲ Raised | ▲ Raised"));
    }

    void anAlertWhoseRuleIsOffSaysSo() {
        const Console desk{{{"alert", "true"}}};
        QVERIFY(desk.lists("▲ Raised | ▲ Raised"));
        VERIFY_HAS(desk.text("alertText"), "above 100 since 00:01 UTC");
        desk.click("alerting");
        QVERIFY(Desk::until([&] { return desk.text("alertText").contains("no longer watched"); }));
        VERIFY_HAS(desk.column("alerts", 7), "No rule watches it");
    }

    void endingAWatchIsAskedAbout() {
        Console desk;
        desk.session.document.open(projectOf({"tcp://:0"}, settings({{"alert", "true"}})));
        QVERIFY(Desk::until([&] { return desk.session.document.isLive(); }));
        QVERIFY(!desk.window.close());
        desk.shoot("stop-watching", desk.shown<QDialog>());
        QTest::keyClick(desk.shown<QDialog>(), Qt::Key_Escape);
        desk.drop(desk.folder.write("other.csv", "time,lon,lat,value\n0,1,1,1\n0,2,2,2\n"));
        QVERIFY(desk.session.monitor.isOnWatch());
        QTest::mouseClick(desk.shown<QWidget>("leave"), Qt::LeftButton);
        QVERIFY(Desk::until([&] { return desk.text("title") == "other.csv"; }));
    }

    void aSavedProjectOpensAsItWas() {
        Console desk{{{"alert", "true"}}};
        desk.type("radius", "2500 m");
        QVERIFY(Desk::until([&] { return desk.session.document.options().at("radius") == "2.5km"; }));
        desk.find<QAction>("save").trigger();
        QVERIFY(desk.answerFileDialog("shift"));
        VERIFY_HAS(QString::fromStdString(contentsOf(desk.folder.path("shift.isofield"))), "sources = [\"feed.csv\"]");

        Console other;
        other.drop(desk.folder.path("shift.isofield"));
        QVERIFY(other.lists("▲ Raised | ▲ Raised"));
        QVERIFY(other.session.project() == desk.session.project());
        other.drop(desk.folder.write("bad.isofield", "format = 1\nsorces = []\n"));
        VERIFY_HAS(other.text("noticeText"), "bad.isofield:2: there is no key 'sorces'");
    }
};

const bool registered = registerSuite<TestConsole>("console");

} // namespace isofield::console_suite

#include "tst_console.moc"
