#include "tests/sources/watch.h"
#include "tests/ui/desk.h"

#include <QDialog>
#include <QMenu>
#include <QPushButton>
#include <QTableWidget>

namespace isofield::sources_suite {

using namespace std::chrono_literals;

namespace {

const std::string csv = "id,time,lon,lat,value\na,10,10,50,1\nb&c,10,11,50,900\nmute,10,10.5,50.5,1\n"
                        "a,20,10,50,1\nb&c,20,11,50,900\nmute,20,10.5,50.5,1\na,30,10,50,1\nb&c,30,11,50,900\n";
const Options options{{"window", "10s"}, {"radius", "40km"}, {"above", "100"}, {"size", "64"}};

/// Clicks the sensor that reads the most, and takes the offer.
QString excludeHighest(Desk& desk) {
    const auto& readings = desk.frame().readings;
    const Reading highest =
        *std::max_element(readings.begin(), readings.end(), [](auto& a, auto& b) { return a.value < b.value; });
    QTest::mouseClick(&desk.map(), Qt::RightButton, {}, desk.pixelOf(highest.position));
    auto& menu = *desk.shown<QMenu>("sensorMenu");
    QString offer = menu.actions().back()->iconText();
    QTest::mouseClick(&menu, Qt::LeftButton, {}, menu.actionGeometry(menu.actions().back()).center());
    return offer;
}

/// The port that it listens on, or 0.
int listen(Desk& desk, const Options& given) {
    desk.session.document.open(projectOf({"tcp://:0"}, given));
    return Desk::until([&] { return desk.session.monitor.liveStatus().has_value(); })
               ? *desk.session.monitor.liveStatus()->sources[0].port
               : 0;
}

void send(int port, const std::string& lines) {
    sendTo("tcp://127.0.0.1:" + std::to_string(port), lines);
}

} // namespace

class TestSources : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void silentStationsAreCountedAndAClickExcludesASensor() {
        Desk desk{csv, options};
        QVERIFY(desk.ready);
        desk.session.playback.seek(Time{30s});
        QVERIFY(Desk::until([&] { return desk.frame().end == Time{30s}; }));
        QCOMPARE(desk.text("statusSensors"), "2 of 3 reporting");
        QCOMPARE(desk.frame().provenance->names->nameOf(desk.frame().silentStations.at(0).id), "mute");
        VERIFY_HAS(desk.find("legend").accessibleName(), "Silent station");
        const Grid grid = desk.frame().field.grid();

        QCOMPARE(excludeHighest(desk), "Exclude 'b&c'");
        QVERIFY(Desk::until([&] { return desk.session.layerModel.drawing() && desk.frame().regions.empty(); }));
        QCOMPARE(desk.frame().end, Time{30s});
        QCOMPARE(desk.frame().field.grid(), grid);
        QCOMPARE(desk.text("excluded"), "b&c");
        desk.click("restore");
        QVERIFY(Desk::until([&] { return desk.session.layerModel.drawing() && !desk.frame().regions.empty(); }));
        QVERIFY(!desk.find("exclusions").isVisible());
    }

    void aFileOfSeveralQuantitiesOffersTheChoice() {
        Desk desk{csv, options};
        desk.drop(projectFile("tests/inputs/parameter-column.csv").toStdString());
        QVERIFY(Desk::until([&] { return desk.window.findChild<QLabel*>("importProblem"); }));
        desk.shoot("import-quantities", desk.shown<QDialog>());
        for (QPushButton* each : desk.find("problems").findChildren<QPushButton*>())
            if (each->text() == "pm25 (8)")
                each->click();
        QVERIFY(Desk::until([&] { return desk.find("accept").isEnabled(); }));
        desk.find<QPushButton>("accept").click();
        QVERIFY(Desk::until([&] { return desk.session.layerModel.drawing() && desk.frame().quantity == "pm25"; }));
        QCOMPARE(desk.frame().unit, "µg/m³");
        desk.shoot("quantity");
    }

    void eachProblemOfAnImportHasAButton() {
        Desk desk{csv, options};
        desk.drop(desk.folder.write("daily.csv", "STATION,DATE (LST),LATITUDE,LONGITUDE,TMAX,TMAX_ATTRIBUTES\n"
                                                 "a,2024-07-01,41,-93,310,\nb,2024-07-01,42,-94,325,\n"));
        QVERIFY(Desk::until([&] { return desk.window.findChildren<QLabel*>("importProblem").size() == 2; }));
        desk.shoot("import-remedies", desk.shown<QDialog>());
        const QList<QPushButton*> buttons = desk.find("problems").findChildren<QPushButton*>();
        QCOMPARE(buttons.size(), 3);
        buttons[0]->click();
        QCOMPARE(desk.shown<QDialog>()->focusWidget(), &desk.find<QLineEdit>("timezone"));
        buttons[1]->click();
        desk.find<QLineEdit>("timezone").setText("-06:00");
        QVERIFY(Desk::until([&] { return desk.find("accept").isEnabled(); }));
        QCOMPARE(desk.find<QTableWidget>("preview").item(0, 0)->text(), "2024-07-01T06:00:00Z   -93, 41   31 °C");
    }

    void theImportDialogShowsTheGuessAndTakesCorrections() {
        Desk desk{csv, options};
        desk.drop(desk.folder.write(
            "dust.csv",
            "post,date,lon,lat,pm10,pm25\n<b>a,3/4/2011,10,50,30,4\nb,3/4/2011,11,91,30,5\nc,3/4/2011,11,51,30,6\n"));
        const auto button = [&](const QString& name) {
            const auto all = desk.window.findChildren<QPushButton*>();
            const auto found =
                std::find_if(all.begin(), all.end(), [&](auto* each) { return each->accessibleName() == name; });
            return found == all.end() ? nullptr : *found;
        };
        QVERIFY(Desk::until([&] { return button("pm25") && button("Day first"); }));
        QVERIFY(!desk.find("accept").isEnabled());
        QCOMPARE(desk.find<QLineEdit>("x").placeholderText(), "lon");
        QCOMPARE(desk.text("importProblem"), "Several columns hold numbers.");
        desk.shoot("import-problems", desk.shown<QDialog>());

        button("pm25")->click();
        QVERIFY(Desk::until([&] { return !button("pm25"); }));
        button("Day first")->click();
        QVERIFY(Desk::until([&] { return desk.find("accept").isEnabled(); }));
        const auto& table = desk.find<QTableWidget>("preview");
        QCOMPARE(table.item(0, 0)->text(), "2011-04-03T00:00:00Z   10, 50   4");
        VERIFY_HAS(table.item(1, 0)->text(), "Rejected: '91'");
        VERIFY_HAS(desk.text("verdict"), "No column is taken as “Sensor”");
        desk.shoot("import", desk.shown<QDialog>());
        desk.find<QLineEdit>("id").setText("--x");
        QVERIFY(Desk::until(
            [&] { return button("post") && desk.text("importProblem") == "There is no column '--x' for “Sensor”."; }));
        desk.find<QLineEdit>("id").setText("post");
        QVERIFY(Desk::until([&] { return desk.find("accept").isEnabled(); }));
        QVERIFY(!desk.text("verdict").contains("Sensor"));

        desk.click("accept");
        QVERIFY(Desk::until([&] { return desk.text("title") == "dust.csv" && desk.session.layerModel.drawing(); }));
        QCOMPARE(desk.frame().samples, 2U);
    }

    void theConnectDialogOpensSourcesAndWaitingCanBeCancelled() {
        Desk desk{csv, options};
        desk.find<QAction>("connect").trigger();
        desk.find<QLineEdit>("address").setText("ann:hunter2@127.0.0.1:1/dose");
        desk.click("accept");
        VERIFY_HAS(desk.text("connectProblem"), "give the password in “Password”");
        desk.shoot("connect", desk.shown<QDialog>());

        desk.choose("kind", "Listen on TCP");
        desk.find<QLineEdit>("address").setText("0");
        desk.click("addSource");
        desk.window.findChildren<QLineEdit*>("address").back()->setText("udp://:0");
        desk.click("accept");
        QVERIFY(Desk::until([&] { return desk.find("sources").isVisible() && desk.find("cancel").isVisible(); }));
        QCOMPARE(desk.window.findChildren<QLabel*>("sourceState").size(), 2);

        desk.click("cancel");
        QVERIFY(!desk.find("sources").isVisible() && !desk.find("progress").isVisible());
        QCOMPARE(desk.text("title"), "feed.csv");
        QVERIFY(desk.find("threshold").isEnabled());
    }

    void warningsThatGoOnComingLeaveTheMapItsRoom() {
        Desk desk{csv, options};
        const QSize size = desk.window.size();
        for (int i = 0; i < 300; ++i)
            Q_EMIT desk.session.document.noticed({Notice::Level::Warning, "<b>scan " + std::to_string(i)});
        QCoreApplication::processEvents();
        QVERIFY(desk.window.size() == size && desk.map().height() > size.height() / 2);
        VERIFY_HAS(desk.text("noticeText"), "<b>scan 299");
        VERIFY_HAS(desk.find("noticeText").toolTip(), "&lt;b&gt;scan 290");
    }

    void anotherFeedDoesNotInheritTheThreshold() {
        Desk desk{csv, options};
        desk.drop(desk.folder.write("other.csv", "Site Code,time,Long_WGS84,Lat_WGS84,value\na,0,1,1,1\nb,0,2,2,2\n"));
        QVERIFY(Desk::until([&] { return desk.text("title") == "other.csv" && desk.session.layerModel.drawing(); }));
        QCOMPARE(desk.frame().provenance->names->nameOf(desk.frame().readings.at(0).id).size(), 1U);
        QCOMPARE(desk.line("threshold").text(), "");
    }

    void aSilentFeedIsGreyedUntilItsBacklogComes() {
        Desk desk{csv, options};
        Options given = options;
        given["extent"] = "9,49,20,51";
        const int port = listen(desk, given);
        QVERIFY(Desk::until([&] { return desk.session.document.isLive(); }));
        send(port, linesFor(1, 15) + "9,15,19,50,900\nx,15,1,91,1\n5,1,15,50,1\n");
        QVERIFY(Desk::until([&] { return desk.text("sourceLate") == "1"; }));
        desk.clock->advance(1s);
        QVERIFY(Desk::until([&] { return desk.session.layerModel.drawing() && desk.frame().preview; }));
        QCOMPARE(desk.frame().samples, 51U);
        VERIFY_HAS(desk.text("live"), "window still open");
        QCOMPARE(desk.text("sourceRejected"), "1");
        VERIFY_HAS(desk.text("sourceReasons"), "'91' in column 'lat'");

        const auto colourOfPlume = [&] {
            const QImage image = desk.map().grabFramebuffer();
            return image.pixelColor(desk.pixelOf(desk.frame().readings.back().position) + QPoint{0, 12});
        };
        QVERIFY(colourOfPlume().hsvSaturation() > 60);
        desk.clock->advance(1min);
        QVERIFY(Desk::until([&] { return desk.find("silence").isVisible(); }));
        QCOMPARE(desk.text("silence"), "No usable readings since 1 Jun 2024, 00:00:00 UTC. The map is out of date.");
        VERIFY_HAS(desk.text("sourceState"), "Stale");
        QVERIFY(colourOfPlume().hsvSaturation() < 30);

        send(port, linesFor(16, 75));
        QVERIFY(Desk::until([&] { return !desk.find("silence").isVisible() && desk.text("sourceUsed") == "751"; }));
        QVERIFY(!desk.map().picture().greyed);
    }

    void aFeedOfNothingUsableSaysSo() {
        Desk desk{csv, options};
        send(listen(desk, options), "a,1,10,91,1\n");
        QVERIFY(Desk::until([&] { return desk.text("sourceState").contains("No usable row"); }));
    }

    void aLiveMapIsFittedOffersToRefitAndDropsASensor() {
        Desk desk{csv, options};
        const int port = listen(desk, {{"above", "100"}, {"size", "64"}});
        send(port, linesFor(1, 1));
        QVERIFY(Desk::until([&] { return desk.text("sourceUsed") == "10"; }));
        QVERIFY(!desk.session.document.isLive() && !desk.find("threshold").isEnabled());
        QCOMPARE(desk.text("clock"), "Listening…");
        desk.shoot("connecting");
        desk.clock->advance(10s);
        QVERIFY(Desk::until([&] { return desk.session.document.isLive() && desk.session.layerModel.drawing(); }));
        QCOMPARE(desk.session.document.job().fitted.at("window"), "2h");
        QVERIFY(desk.find("threshold").isEnabled());
        QCOMPARE(desk.line("threshold").text(), "100");

        const auto afterASecond = [&](auto test) {
            return Desk::until([&] {
                desk.clock->advance(100ms);
                return test();
            });
        };
        send(port, "far,2,14,56,900\n");
        QVERIFY(afterASecond([&] { return desk.find("refit").isVisible(); }));
        VERIFY_HAS(desk.text("moreFindings"), "Not judged: 1 reading beyond the map");

        desk.click("refit");
        QVERIFY(afterASecond([&] { return !desk.frame().regions.empty(); }));
        QVERIFY(!desk.find("refit").isVisible());

        QCOMPARE(excludeHighest(desk), "Exclude 'far'");
        QVERIFY(afterASecond([&] { return desk.frame().regions.empty(); }));
    }
};

const bool registered = registerSuite<TestSources>("sources");

} // namespace isofield::sources_suite

#include "tst_sources.moc"
