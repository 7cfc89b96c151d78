#include "engine/model/project.h"
#include "tests/program.h"
#include "tests/suites.h"
#include "tests/support/mock_server.h"
#include "tests/support/scratch_folder.h"

#include <QJsonArray>
#include <thread>

namespace isofield::alert_commands_suite {

namespace {

QStringList with(QStringList words, const QStringList& more) {
    return words += more;
}

const QStringList& job() {
    static const QStringList words{"--source-crs=EPSG:32654",
                                   "--extent=500000,4000000,503000,4001000",
                                   "--cell=1km",
                                   "--radius=1100",
                                   "--window=1min",
                                   "--above=100",
                                   "--alert"};
    return words;
}

std::string rowsOf(const std::vector<int>& values, int firstMinute = 1) {
    std::string rows = "id,time,x,y,value\n";
    for (const int value : values)
        rows.append("a,")
            .append(std::to_string(60 * firstMinute++))
            .append(",501500,4000500,")
            .append(std::to_string(value))
            .append("\n");
    return rows;
}

QString statesOf(const Program& program) {
    QStringList states;
    for (const QJsonObject& line : program.lines())
        if (line["type"] == "alert")
            states += line["state"].toString();
    return states.join(" ");
}

QString in(const ScratchFolder& folder, const char* name) {
    return QString::fromStdString(folder.path(name));
}

} // namespace

class TestAlertCommands : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runPrintsEachChangeAndWritesCap() {
        const ScratchFolder folder;
        folder.write("feed.csv", rowsOf({98, 101, 99, 102, 89}));
        Program run{with(
            {"run", in(folder, "feed.csv"), "--clear=90", "--rule=smoke", "--notify=cap:" + in(folder, "cap")}, job())};
        QCOMPARE(run.finish(), 0);
        QCOMPARE(statesOf(run), "raised cleared");
        VERIFY_HAS(
            run.out,
            R"({"type":"alert","state":"raised","rule":"smoke","zone":null,"time":"1970-01-01T00:02:00Z","id":1,"severity":"severe",)");
        QVERIFY(run.lines().at(2)["exercise"].toBool());
        QCOMPARE(QDir{in(folder, "cap")}.entryList({"*.xml"}).size(), 2);
    }

    void aFittedLiveMapGrowsToReachAHazardBeyondIt() {
        const ScratchFolder folder;
        folder.write("stations.csv", "id,lon,lat\na,10,50\nb,10.1,50\n");
        Program run{{"run", "-", "--stations", in(folder, "stations.csv"), "--window=1min", "--size=64", "--above=100",
                     "--alert"}};
        run.process.write("id,time,lon,lat,value\na,60,10,50,1\nb,60,10.1,50,1\n");
        QVERIFY(run.awaits("--extent="));
        for (const QByteArray time : {"120", "180", "240"})
            run.process.write("a," + time + ",10,50,1\nb," + time + ",10.1,50,1\nfar," + time + ",12,50,900\n");
        run.process.closeWriteChannel();
        QCOMPARE(run.finish(), 0);
        VERIFY_HAS(run.out, R"("peak":900.0,"peak_lon":12.0,"peak_lat":50.0,"area_km2":0.0)");
        QList<QJsonObject> frames = run.lines();
        frames.removeIf([](const QJsonObject& line) { return line["type"] != "frame"; });
        QCOMPARE(frames.size(), 4);
        QCOMPARE(frames[3]["frame"], 3);
        QCOMPARE(frames[3]["off_grid"], 0);
        QCOMPARE(frames[3]["regions"][0]["peak_lon"], 12.0);
        QVERIFY(!run.out.contains(R"("id":2)"));
    }

    void aRegionAcrossTheSeamOfAWorldwideRasterIsOne() {
        const ScratchFolder folder;
        std::string text = "ncols 36\nnrows 18\nxllcorner -180\nyllcorner -90\ncellsize 10\n";
        for (int cell = 0; cell < 36 * 18; ++cell) // the eastern part has a hole
            text += cell / 36 >= 7 && cell / 36 <= 9 && (cell % 36 == 0 || cell % 36 >= 33) && cell != 8 * 36 + 34
                        ? "100 "
                        : "0 ";
        folder.write("world.asc", text);
        Program run{
            {"run", in(folder, "world.asc"), "--above=50", "--alert", "--write=regions", "--out=" + in(folder, "out")}};
        QCOMPARE(run.finish(), 0);
        QCOMPARE(statesOf(run), "raised");
        const QJsonValue region = run.lines().at(0)["regions"][0];
        QCOMPARE(region["cells"], 11);
        QCOMPARE(region["at_least"], false);
        QVERIFY(std::abs(region["lon"].toDouble() - 170.45) < 0.1);
        const QJsonValue polygons = QJsonDocument::fromJson(
            contentsOf(folder.path("out/regions-000000.geojson")).c_str())["features"][0]["geometry"]["coordinates"];
        QCOMPARE(polygons.toArray().size(), 2);
        QCOMPARE(polygons[0].toArray().size(), 1);
        QCOMPARE(polygons[1].toArray().size(), 2);
    }

    void mistakesAreRefused() {
        const ScratchFolder folder;
        folder.write("feed.csv", rowsOf({1}));
        for (const auto& [more, wanted] : std::vector<std::pair<QStringList, QString>>{
                 {{"--alert"}, "no threshold"},
                 {{"--above=5", "--clear=4"}, "give --alert too"},
                 {{"--above=5", "--journal=j"}, "give --alert too"},
                 {{"--above=5", "--alert", "--clear=6"}, "give a value below it"},
                 {{"--above=5", "--below=7", "--alert", "--clear=4"}, "no single threshold"},
                 {{"--above=5", "--alert", "--notify=tcp://:1"}, "cannot take alerts"},
                 {{"--above=5", "--alert", "--sender=a b"}, "without a space"},
                 {{"--alert", "--alert-levels=A=1:dire"}, "is not minor, moderate"},
                 {{"--save-project=a.toml"}, "end it in .isofield"}}) {
            Program run{with({"run", in(folder, "feed.csv"), "--source-crs=EPSG:32654"}, more)};
            QCOMPARE(run.finish(), 2);
            VERIFY_HAS(run.err, wanted);
        }
    }

    void aKilledRunLosesNoAlertAndSendsWhatItOwes() {
        const ScratchFolder folder;
        std::mutex mutex;
        std::vector<std::pair<std::string, std::string>> taken;
        std::string refused;
        std::atomic<bool> isUp = false;
        const HttpServer server = mockServer([&](const HttpRequest& request) -> HttpReply {
            if (request.method != "POST" || request.path != "/hook/secret")
                return {404};
            const std::lock_guard lock{mutex};
            if (!isUp) {
                refused = request.header("idempotency-key");
                return {503};
            }
            taken.emplace_back(request.header("idempotency-key"), request.body(1 << 20));
            return {204};
        });
        const QStringList live = with({"run", "-", "--lateness=0s", "--stale=1h", "--journal=" + in(folder, "journal"),
                                       QString{"--notify=http://127.0.0.1:%1/hook/secret"}.arg(server.port())},
                                      job());

        Program first{live};
        first.process.write(rowsOf({1, 150, 150, 150}).c_str());
        QVERIFY(first.awaits(R"("state":"raised")") && first.awaits("the server answers 503"));
        first.signal(SIGKILL);
        QCOMPARE(first.finish(), -1);
        QVERIFY(!first.err.contains("secret") &&
                contentsOf(folder.path("journal")).find("secret") == std::string::npos);
        Program list{{"alerts", in(folder, "journal")}};
        QCOMPARE(list.finish(), 0);
        QCOMPARE(statesOf(list), "raised");

        isUp = true;
        Program second{live};
        second.process.write(rowsOf({1, 150, 150, 150, 150, 1}).c_str());
        second.process.closeWriteChannel();
        QCOMPARE(second.finish(), 0);
        QCOMPARE(statesOf(second), "cleared");
        const std::lock_guard lock{mutex};
        QCOMPARE(taken.size(), 2);
        QCOMPARE(taken[0].first, refused);
        VERIFY_HAS(QString::fromStdString(taken[0].second), "\"message_id\":\"" + QString::fromStdString(refused));
        VERIFY_HAS(QString::fromStdString(taken[1].second), R"("state":"cleared")");
    }

    void aLiveRunTellsOfSilenceAndTakesAnOperatorsWord() {
        const ScratchFolder folder;
        Program run{with({"run", "-", "--lateness=0s", "--stale=300ms", "--journal=" + in(folder, "journal")}, job())};
        run.process.write((rowsOf({150}) + "b,120,520000,4000500,1\nb,180,520000,4000500,1\n").c_str());
        QVERIFY(run.awaits(R"("state":"no-data","rule":"alert")") &&
                run.awaits(R"("state":"raised","rule":"stale source")"));
        const QList<QJsonObject> lines = run.lines();
        const auto lost = std::find_if(lines.begin(), lines.end(),
                                       [](const QJsonObject& line) { return line["state"] == "no-data"; });
        Program close{{"alerts", in(folder, "journal"), "--close=" + QString::number((*lost)["id"].toInt()),
                       "--by=night shift", "--note=the mast is down"}};
        QCOMPARE(close.finish(), 0);
        QVERIFY(run.awaits("closed by an operator"));
        run.signal(SIGINT);
        QCOMPARE(run.finish(), 0);
        Program history{{"alerts", in(folder, "journal"), "--history"}};
        QCOMPARE(history.finish(), 0);
        VERIFY_HAS(history.out, R"("by":"night shift","note":"the mast is down")");
    }

    void aProjectDoesTheSameJobWhereverItIsMoved() {
        const ScratchFolder folder;
        QVERIFY(QDir{}.mkpath(in(folder, "a/data")));
        folder.write("a/data/feed \"1\".csv", rowsOf({98, 101, 99, 89}));
        const QStringList words =
            with({"run", in(folder, "a/data/feed \"1\".csv"), "--clear=90.1", "--exclude=x", "--exclude=y",
                  "--param=k=1", "--query=SELECT @k * ST-IDW(loc, val) AS \"a\\b\"\nFROM sensors"},
                 job());
        Program plain{words}, save{with(words, {"--save-project", in(folder, "a/job.isofield")})};
        QCOMPARE(plain.finish(), 0);
        QCOMPARE(save.finish(), 0);
        VERIFY_HAS(QString::fromStdString(contentsOf(folder.path("a/job.isofield"))), "\nclear = 90.1\n");
        QVERIFY(QDir{}.rename(in(folder, "a"), in(folder, "b")));
        Program moved{{"run", in(folder, "b/job.isofield")}},
            overridden{{"run", in(folder, "b/job.isofield"), "--param=k=2"}};
        QCOMPARE(moved.finish(), 0);
        QCOMPARE(moved.out, plain.out);
        QCOMPARE(overridden.finish(), 0);
        QCOMPARE(statesOf(overridden), "raised");
        for (const char* command : {"inspect", "compare"}) {
            Program refused{{command, in(folder, "b/job.isofield")}};
            QCOMPARE(refused.finish(), 2);
            VERIFY_HAS(refused.err, "it is a project");
        }
    }

    void aProjectHoldsManyRulesAndNamesItsFaults() {
        const ScratchFolder folder;
        folder.write("feed.csv", rowsOf({10, 60, 130, 1}));
        const std::string head = "format = 1\nsources = [\"feed.csv\"]\n[options]\nsource-crs = \"EPSG:32654\"\nradius "
                                 "= 1100\nwindow = \"1min\"\n";
        const std::string path =
            folder.write("job.isofield", head + "[[rule]]\nname = \"high\"\nabove = 55.4\nseverity = \"moderate\"\n"
                                                "[[rule]]\nname = \"very high\"\nabove = 125.4\nclear = 50\n");
        Program run{{"run", QString::fromStdString(path)}};
        QCOMPARE(run.finish(), 0);
        QCOMPARE(statesOf(run), "raised raised raised cleared cleared"); // the first rule worsens
        const Project project = Project::load(path);
        QVERIFY(Project::load(folder.write("again.isofield", project.text(path))) == project);

        for (const auto& [text, wanted] : std::vector<std::pair<std::string, QString>>{
                 {head + "raduis = 5\n", ":7: there is no key 'raduis'"},
                 {head + "power = \"high\"\n", ":7: 'power' cannot be 'high'"},
                 {"\nformat = 3\nnovelty = 1\n", ":2: 'format' is newer"},
                 {head + "[[rule]]\nname = \"a\"\n[[rule]]\nname = \"a\"\n", ":10: 'name' must differ"},
                 {"format = 1\n", "'sources' is missing"}}) {
            folder.write("job.isofield", text);
            VERIFY_HAS(failureOf([&] { std::ignore = Project::load(path); }), wanted);
        }
    }
};

const bool registered = registerSuite<TestAlertCommands>("alert_commands");

} // namespace isofield::alert_commands_suite

#include "tst_alert_commands.moc"
