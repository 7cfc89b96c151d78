#include "engine/pipeline/pipeline.h"
#include "tests/program.h"
#include "tests/suites.h"
#include "tests/support/scratch_folder.h"

#include <QJsonArray>

namespace isofield::library_suite {

namespace {

PipelineSpec specFor(const std::string& source) {
    return {.streams = {{"sensors", {source}}},
            .options = {{"extent", "139.9,36.9,140.2,37.1"}, {"radius", "20km"}, {"window", "1min"}, {"above", "100"}}};
}

/// The passing cells of each frame that is no preview.
QList<int> passingCells(Pipeline& pipeline) {
    QList<int> counts;
    for (Frames frames = pipeline.next(); !frames.empty(); frames = pipeline.next()) {
        if (frames[0]->preview)
            continue;
        counts += 0;
        for (const Region& region : frames[0]->regions)
            counts.back() += int(region.cells);
    }
    return counts;
}

} // namespace

class TestLibrary : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aProjectGivesTheFramesOfRun() {
        const ScratchFolder folder;
        folder.write("feed.csv", contentsOf(projectFile("tests/formats/1/feed.csv").toStdString()));
        const std::string path =
            folder.write("job.isofield", "format = 1\nsources = ['feed.csv']\n"
                                         "queries = ['SELECT @k * ST-IDW(loc, val) > 200 FROM sensors']\n"
                                         "parameters = {k = '2'}\noptions = {window = '1min'}\n");
        Program run{{"run", QString::fromStdString(path)}};
        QCOMPARE(run.finish(), 0);
        QList<int> printed;
        for (const QJsonObject& line : run.lines())
            if (line["type"] == "frame")
                printed += line["cells"]["passing"].toInt();

        Pipeline pipeline{PipelineSpec::ofProject(path)};
        QCOMPARE(passingCells(pipeline), printed);
        QVERIFY(printed.size() == 3 && printed[1] > 0);
        QCOMPARE(pipeline.rows().used, 5U);
        VERIFY_HAS(run.err, QString::fromStdString("--radius=" + pipeline.fitted().at("radius")));
        QVERIFY(pipeline.next().empty());
    }

    void aProjectsLayerThatIsNoColumnIsNamed() {
        const ScratchFolder folder;
        folder.write("feed.csv", contentsOf(projectFile("tests/formats/1/feed.csv").toStdString()));
        for (const std::string name : {"dose", "PM2.5"}) {
            const std::string path = folder.write(
                "job.isofield", join({"format = 2\nsources = ['feed.csv']\n"
                                      "queries = ['SELECT ST-IDW(loc, val) AS dose FROM sensors']\n[[layer]]\nname = '",
                                      name, "'\n"},
                                     ""));
            Program run{{"run", QString::fromStdString(path)}};
            QCOMPARE(run.finish(), 0);
            QCOMPARE(run.err.contains("is no column of query 1, so its style is not used; set its name to dose"),
                     name != "dose");
        }
    }

    void aCancelledCallLosesNoFrame() {
        const PipelineSpec spec = specFor(projectFile("tests/formats/1/feed.csv").toStdString());
        Pipeline plain{spec}, cancelled{spec};
        const std::stop_source stop;
        stop.request_stop();
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = cancelled.next(stop.get_token()));
        QCOMPARE(passingCells(cancelled), passingCells(plain));
    }

    void finishingALiveSourceClosesItsWindows() {
        PipelineSpec spec = specFor(projectFile("tests/formats/1/feed.csv").toStdString());
        Pipeline stored{spec};
        spec.options["follow"] = "true";
        Pipeline live{spec};
        QList<int> counts;
        // The last window stays open, and is previewed.
        for (Frames frames; frames.empty() || frames[0]->end < Time{std::chrono::minutes{3}};) {
            frames = live.next();
            QVERIFY(!frames.empty());
            if (!frames[0]->preview)
                counts += frames[0]->regions.empty() ? 0 : int(frames[0]->regions[0].cells);
        }
        live.finish();
        QCOMPARE(counts + passingCells(live), passingCells(stored));
    }

    void aSilentFirstStreamHoldsUpNoOther() {
        PipelineSpec spec = specFor("");
        spec.streams = {{"a", {"tcp://127.0.0.1:0"}}, {"b", {projectFile("tests/formats/1/feed.csv").toStdString()}}};
        spec.queries = {"SELECT ST-IDW(loc, val) FROM a", "SELECT ST-IDW(loc, val) FROM b"};
        spec.options["follow"] = "true";
        spec.options.erase("window");
        // With a list of stations, the fit takes one second of readings, which only the second stream has.
        const ScratchFolder folder;
        spec.options["stations"] = folder.write("stations.csv", "id,lon,lat\nx,140,37\ny,140.1,37\n");
        Pipeline pipeline{spec};
        QVERIFY(pipeline.fitted().contains("window"));
        QCOMPARE(pipeline.next().at(0)->query, 1U);
    }

    void rulesRunOnlyForAProgramThatListens() {
        const ScratchFolder folder;
        PipelineSpec spec = specFor(projectFile("tests/formats/1/feed.csv").toStdString());
        spec.options.insert({{"alert", "true"}, {"journal", folder.path("alerts.db")}});
        Pipeline deaf{spec};
        QVERIFY(!passingCells(deaf).empty());
        QVERIFY(!std::filesystem::exists(folder.path("alerts.db")));

        std::vector<Alert> alerts;
        spec.onAlert = [&](const Alert& alert) { alerts.push_back(alert); };
        Pipeline listening{spec};
        std::ignore = passingCells(listening);
        QVERIFY(alerts.at(0).state == AlertState::Raised);
        QVERIFY(std::filesystem::exists(folder.path("alerts.db")));
    }

    void aFaultIsAnErrorThatNamesItsPlace() {
        PipelineSpec spec = specFor("absent.csv");
        VERIFY_HAS(failureOf([&] { const Pipeline pipeline{spec}; }), "1 absent.csv: ");
        spec = specFor(projectFile("tests/formats/1/feed.csv").toStdString());
        spec.options["radious"] = "5km";
        VERIFY_HAS(failureOf([&] { const Pipeline pipeline{spec}; }), "2 --radious: ");
    }
};

const bool registered = registerSuite<TestLibrary>("library");

} // namespace isofield::library_suite

#include "tst_library.moc"
