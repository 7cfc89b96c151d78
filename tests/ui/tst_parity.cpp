#include "engine/io/formats/writers/alert_messages.h"
#include "engine/io/formats/writers/json_lines.h"
#include "tests/program.h"
#include "tests/suites.h"
#include "tests/support/manual_clock.h"
#include "tests/support/scratch_folder.h"
#include "tests/support/served.h"
#include "ui/models/session.h"

#include <QFileInfo>
#include <QSignalSpy>

namespace isofield::parity_suite {

using namespace std::chrono_literals;

namespace {

/// What a front end has made of a project, as the lines of `isofield run`.
struct Results {
    void add(const std::string& line) {
        QJsonObject object = QJsonDocument::fromJson(QByteArray::fromStdString(line)).object();
        const QString type = object["type"].toString();
        // Without files, `run` skips the cells that cannot pass. A server names the map that options alone make.
        object["cells"] = object["cells"].toObject().value("passing");
        if (!namesLayers)
            for (const char* key : {"query", "name"})
                object.remove(key);
        if (type == "frame" || type == "alert")
            (type == "frame" ? frames : alerts).insert(QJsonDocument{object}.toJson(QJsonDocument::Compact));
    }

    bool namesLayers = true;
    std::set<QByteArray> frames{};
    std::set<QByteArray> alerts{};
};

void addRun(const std::string& path, Results& results) {
    Program run{{"run", QString::fromStdString(path)}};
    QCOMPARE(run.finish(), 0);
    for (const QByteArray& line : run.out.trimmed().split('\n'))
        results.add(line.toStdString());
}

void addLibrary(const std::string& path, Results& results) {
    PipelineSpec spec = PipelineSpec::ofProject(path);
    spec.onAlert = [&](const Alert& alert) { results.add(alertObject(alert).done()); };
    Pipeline pipeline{spec};
    for (Frames frames = pipeline.next(); !frames.empty(); frames = pipeline.next())
        for (const FramePtr& frame : frames)
            results.add(frameLine(*frame, false));
}

/// The first round of each standing query.
void addServer(const std::string& path, Results& results) {
    const Project project = Project::load(path);
    for (std::size_t query = 1; query <= std::max<std::size_t>(project.spec.queries.size(), 1); ++query) {
        const Served served{project};
        Caller events = served.listen("/queries/" + std::to_string(query));
        // The replay moves on for as long as the next event is waited for.
        std::atomic<bool> isWaiting = true;
        const std::jthread ticker{[&](const std::stop_token& stop) {
            for (; !stop.stop_requested(); std::this_thread::sleep_for(2ms))
                if (isWaiting)
                    served.step();
        }};
        for (auto line = events.nextEvent(); line.value() != R"({"type":"restart"})"; line = events.nextEvent()) {
            isWaiting = false;
            results.add(*line);
            isWaiting = true;
        }
    }
}

void addWindow(const std::string& path, Results& results) {
    Session session{2, std::make_shared<ManualClock>(false)};
    QObject::connect(&session.monitor, &MonitorModel::alertChanged,
                     [&](const Alert& alert) { results.add(alertObject(alert).done()); });
    QObject::connect(&session.playback, &PlaybackModel::windowShown, [&] {
        for (const Layer& layer : session.layerModel.layers().all())
            if (layer.drawing)
                results.add(frameLine(*layer.drawing->frame, false));
        session.playback.step();
    });
    const QSignalSpy ends{&session.playback, &PlaybackModel::ended}, failures{&session.document, &Document::failed};
    session.document.open(Project::load(path));
    QVERIFY(QTest::qWaitFor([&] { return !ends.empty() || !failures.empty(); }, 600'000));
    QVERIFY(failures.empty());
}

QByteArray differenceOf(const std::set<QByteArray>& wanted, const std::set<QByteArray>& found) {
    for (const QByteArray& line : wanted)
        if (!found.contains(line))
            return "it lacks " + line;
    for (const QByteArray& line : found)
        if (!wanted.contains(line))
            return "it adds " + line;
    return {};
}

/// Twenty minutes of two stations, of which each passes 50 for a while.
std::string stations() {
    std::string csv = "id,time,lon,lat,value\n";
    for (int minute = 1; minute <= 20; ++minute) {
        const std::string time = std::to_string(60 * minute);
        csv.append("a,").append(time).append(minute >= 4 && minute < 9 ? ",10,50,90\n" : ",10,50,5\n");
        csv.append("b,").append(time).append(minute >= 7 && minute < 12 ? ",10.2,50,140\n" : ",10.2,50,5\n");
    }
    return csv;
}

} // namespace

/// `run`, `serve`, the library and the window give the same frames and alerts for the same project.
class TestParity : public QObject {
    Q_OBJECT

    static void compare(const std::string& path, std::size_t frames, std::size_t leastAlerts,
                        const QByteArray& part = {}) {
        const Results empty{!Project::load(path).spec.queries.empty()};
        Results ofRun = empty;
        addRun(path, ofRun);
        QCOMPARE(ofRun.frames.size(), frames);
        QVERIFY2(ofRun.alerts.size() >= leastAlerts, qPrintable(QString::number(ofRun.alerts.size())));
        QVERIFY2(ofRun.frames.begin()->contains(part), *ofRun.frames.begin());
        for (const auto& [name, add] :
             {std::pair{"the library", &addLibrary}, {"serve", &addServer}, {"the window", &addWindow}}) {
            Results found = empty;
            add(path, found);
            for (const QByteArray& difference :
                 {differenceOf(ofRun.frames, found.frames), differenceOf(ofRun.alerts, found.alerts)})
                QVERIFY2(difference.isEmpty(), QByteArray{name + (": " + difference)});
        }
    }

private Q_SLOTS:
    void madeProjects_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<int>("frames");
        QTest::addColumn<int>("leastAlerts");
        QTest::addColumn<QByteArray>("part");
        const QString file = "sources = ['feed.csv']\n";
        QTest::newRow("options alone") << file + "options = {above = 50, alert = true, size = 64, radius = '5km'}" << 20
                                       << 4 << QByteArray{};
        QTest::newRow("a slide for a query's own window")
            << file + "queries = ['SELECT ST-IDW(loc, val) > 50 AS high FROM sensors WINDOW 5min']\n"
                      "options = {slide = '1min', alert = true, size = 64, radius = '5km'}"
            << 20 << 4 << QByteArray{};
        QTest::newRow("rules on queries of different windows, and a query with none")
            << file + "queries = ['SELECT MAX(ST-IDW(loc, val), 3min) AS worst FROM sensors WINDOW 1min',\n"
                      "           'SELECT ST-IDW(loc, val) AS slow FROM sensors WINDOW 2min',\n"
                      "           'SELECT ST-IDW(loc, val) > 50 AS own FROM sensors WINDOW 4 ROWS WHERE val > 0']\n"
                      "options = {size = 64, radius = '5km', min-area = 1}\n"
                      "rule = [{name = 'b', layer = 'slow', above = 50}, {name = 'a', layer = 'worst', above = 50, "
                      "hold = '1min'}]"
            << 40 << 8 << QByteArray{};
        QTest::newRow("a focus") << "sources = ['demo:satellite']\nqueries = ['SELECT red > -1 AS all FROM red']\n"
                                    "focus = {box = [-121.2, 39.2, -120.2, 39.9]}"
                                 << 48 << 0 << QByteArray{"\"at_least\":true"};
    }
    void madeProjects() {
        QFETCH(QString, text);
        QFETCH(int, frames);
        QFETCH(int, leastAlerts);
        QFETCH(QByteArray, part);
        const ScratchFolder folder;
        folder.write("feed.csv", stations());
        compare(folder.write("job.isofield", "format = 1\n" + text.toStdString() + "\n"), std::size_t(frames),
                std::size_t(leastAlerts), part);
    }

    void theCampFire() {
        const QString readings = sharedFile("data/sensors/camp-fire/readings.csv");
        if (readings.isEmpty())
            QSKIP("the shared folder of real data is absent");
        const ScratchFolder folder;
        compare(folder.write("job.isofield", "format = 1\nsources = ['" +
                                                 QFileInfo{readings}.absoluteFilePath().toStdString() +
                                                 "']\noptions = {above = 55.4, alert = true, size = 128}\n"),
                360, 100);
    }
};

const bool registered = registerSuite<TestParity>("parity");

} // namespace isofield::parity_suite

#include "tst_parity.moc"
