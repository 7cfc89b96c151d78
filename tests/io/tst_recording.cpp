#include "engine/io/store/recorder.h"
#include "tests/program.h"
#include "tests/sources/watch.h"
#include "tests/support/csv_job.h"
#include "tests/support/scratch_folder.h"

#include <sqlite3.h>
#include <sys/resource.h>

namespace isofield::recording_suite {

namespace {

const QStringList settled{"--window=10s", "--radius=100km", "--extent=9,49,20,51", "--size=32", "--above=0.5"};

std::string readingsIn(const std::string& path) {
    SensorNames names;
    std::string text;
    readRecording(path, names, [&](const RecordedRun&, const ReadingBatch& batch, double) {
        for (std::size_t i = 0; i < batch.size(); ++i)
            text += describeReading(batch[i], names);
    });
    return text;
}

qsizetype countIn(const std::string& path) {
    return isRecording(path) ? QByteArray::fromStdString(readingsIn(path)).count('\n') : 0;
}

int execute(const std::string& path, const char* sql) {
    sqlite3* file = nullptr;
    sqlite3_open(path.c_str(), &file);
    const int result = sqlite3_exec(file, sql, nullptr, nullptr, nullptr);
    sqlite3_close(file);
    return result;
}

QList<QJsonObject> framesOf(const Program& program) {
    QList<QJsonObject> frames = program.lines();
    frames.removeIf([](const QJsonObject& line) { return line["type"] != "frame"; });
    return frames;
}

} // namespace

class TestRecording : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;

    static int pipe(Program& program, const std::string& text) {
        program.process.write(text.c_str());
        program.process.closeWriteChannel();
        return program.finish();
    }

private Q_SLOTS:
    void itReplaysWithItsSettingsAndKeepsLateReadings() {
        const std::string path = m_folder.path("night.sqlite");
        Program live{QStringList{"run", "-", "--record", path.c_str(), "--scale=2", "--unit=cpm"} + settled};
        QCOMPARE(pipe(live, linesFor(1, 30) + "Zoë,5,15,50,9\nbad,31,1,91,1\n"), 0);
        QCOMPARE(live.lines().back()["late"], 1);
        QVERIFY(readingsIn(path).ends_with("Zoë 1970-01-01T00:00:05Z 15 50 18\n"));

        Program replay{{"run", path.c_str()}};
        QCOMPARE(replay.finish(), 0);
        QCOMPARE(framesOf(replay)[0]["samples"], 101);
        QCOMPARE(framesOf(replay).mid(1), framesOf(live).mid(1));
        QCOMPARE(replay.lines().back()["used"], 301);
    }

    void aReadingThatTurnsOutADayAheadIsReplayedAtItsArrival() {
        const std::string path = m_folder.path("ahead.sqlite");
        Program live{QStringList{"run", "-", "--record", path.c_str()} + settled};
        live.process.write("bad,86400,15,50,999\n");
        QVERIFY(eventually([&] { return countIn(path) == 1; }));
        QCOMPARE(pipe(live, linesFor(1, 10)), 0);
        QCOMPARE(live.lines().back()["used"], 101);
        QCOMPARE(countIn(path), 101);
        QVERIFY(readingsIn(path).find("bad 1970-01-01T00:00:") != std::string::npos);
    }

    void aFileIsRecordedWithWhatWasFitted() {
        const std::string path = m_folder.path("file.sqlite");
        Program original{{"run", m_folder.write("feed.csv", "id,time,lon,lat,value\n" + linesFor(1, 9)).c_str(),
                          "--above=0", "--size=40", "--record", path.c_str()}};
        QCOMPARE(original.finish(), 0);
        Program replay{{"run", path.c_str()}}, loop{{"run", path.c_str(), "--record", path.c_str()}};
        QCOMPARE(replay.finish(), 0);
        QCOMPARE(replay.out, original.out);
        QCOMPARE(loop.finish(), 2);
    }

    void itOpensAfterAKillAndIsAddedTo() {
        const std::string path = m_folder.path("killed.sqlite");
        const QStringList arguments = QStringList{"run", "-", "--record", path.c_str()} + settled;
        Program killed{arguments};
        killed.process.write(("named,1,10,50,1\n" + linesFor(1, 10)).c_str());
        QVERIFY(eventually([&] { return countIn(path) == 101; }));
        killed.signal(SIGKILL);
        QCOMPARE(killed.finish(), -1);

        Program again{arguments};
        QCOMPARE(pipe(again, "other,11,10,50,2\nnamed,12,10,50,3\n"), 0);
        QCOMPARE(countIn(path), 103);
        QVERIFY(readingsIn(path).starts_with("named "));
        QVERIFY(readingsIn(path).ends_with("other 1970-01-01T00:00:11Z 10 50 2\nnamed 1970-01-01T00:00:12Z 10 50 3\n"));
    }

    void aFullDiskWarnsAndMonitoringGoesOn() {
        const std::string path = m_folder.path("full.sqlite");
        Program program{QStringList{"run", "-", "--record", path.c_str()} + settled};
        program.process.write(linesFor(1, 10).c_str());
        QVERIFY(eventually([&] { return countIn(path) == 100; }));
        const auto limitTo = [&](rlim_t bytes) {
            const rlimit limit{bytes, RLIM_INFINITY};
            return prlimit(pid_t(program.process.processId()), RLIMIT_FSIZE, &limit, nullptr);
        };
        QCOMPARE(limitTo(std::filesystem::file_size(path)), 0);
        program.process.write(linesFor(11, 200).c_str());
        QVERIFY(program.awaits("the recording cannot be written, but monitoring goes on"));
        QVERIFY(program.awaits(R"("frame":18,)"));

        QCOMPARE(limitTo(RLIM_INFINITY), 0);
        QCOMPARE(pipe(program, linesFor(201, 210)), 1);
        VERIFY_HAS(program.err, "recording again");
        QCOMPARE(framesOf(program).size(), 21);
        QCOMPARE(countIn(path), 2100);
    }

    /// Made from the description in docs/formats.md, so that no change to the writer can hide a change of format.
    void formatOneOpens() {
        const std::string path = m_folder.path("one.sqlite");
        QCOMPARE(execute(path, R"(
            PRAGMA application_id = 1230196562; PRAGMA user_version = 1;
            CREATE TABLE runs (id INTEGER PRIMARY KEY, started, sources, crs, unit, simulated);
            CREATE TABLE settings (run, name, value);
            CREATE TABLE sensors (run, code, name);
            CREATE TABLE retractions (run, code, time);
            CREATE TABLE batches (id INTEGER PRIMARY KEY, run, readings, sensor, time, x, y, value, extra);
            CREATE TABLE columns (run, place, name, type);
            INSERT INTO runs VALUES (1, '2024-06-01T00:00:00Z', '-', 'EPSG:4326', 'cpm', 0);
            INSERT INTO sensors VALUES (1, 2147483649, 'north');
            INSERT INTO batches VALUES (1, 1, 2, x'0700000001000080', x'40420F000000000080841E0000000000',
                x'00000000000024400000000000002640', x'00000000000049400000000000804940', x'0000C03F000000C0', x'');
        )"),
                 SQLITE_OK);
        QCOMPARE(readingsIn(path), "7 1970-01-01T00:00:01Z 10 50 1.5\nnorth 1970-01-01T00:00:02Z 11 51 -2\n");

        QCOMPARE(execute(path, "UPDATE batches SET x = x'00'"), SQLITE_OK);
        VERIFY_HAS(failureOf([&] { readingsIn(path); }), "batch 1 of the recording is damaged");
        QCOMPARE(execute(path, "PRAGMA user_version = 99"), SQLITE_OK);
        VERIFY_HAS(failureOf([&] { readingsIn(path); }), "use a newer isofield");
    }

    void noOtherFileIsWrittenTo() {
        const SensorNames names;
        const std::string other = m_folder.path("other.sqlite");
        QCOMPARE(execute(other, "CREATE TABLE mine (a)"), SQLITE_OK);
        for (const std::string& path : {m_folder.write("notes.csv", linesFor(1, 9)), other}) {
            const std::string before = contentsOf(path);
            VERIFY_HAS(failureOf([&] { Recorder(path, "", names, {}); }), "give another name");
            QCOMPARE(contentsOf(path), before);
        }
    }
};

const bool registered = registerSuite<TestRecording>("recording");

} // namespace isofield::recording_suite

#include "tst_recording.moc"
