#include "engine/base/text.h"
#include "tests/server/serving.h"

namespace isofield::server_windows_suite {

using namespace std::chrono_literals;

namespace {

std::string queryOf(const std::string& from) {
    return "SELECT VALUE(ST-IDW(loc, val), POINT(136.735, 0.181)) AS v FROM " + from;
}

/// A server of one stream over TCP, with one standing query.
Project projectWith(const std::string& query) {
    return {{{{"air", {"tcp://127.0.0.1:0"}}}, {query}},
            {{"source-crs", "EPSG:32654"},
             {"extent", "0,0,60000,40000"},
             {"cell", "2km"},
             {"radius", "8km"},
             {"window", "10s"},
             {"lateness", "0s"},
             {"stale", "30d"},
             {"value", "value"}}};
}

/// One reading at each of these seconds, whose value is its second.
std::string rowsFor(int first, int last) {
    std::string rows;
    for (int second = first; second <= last; ++second)
        rows += join({std::to_string(second % 6), std::to_string(second), std::to_string(25'000 + 500 * (second % 6)),
                      "20000", std::to_string(second)},
                     ",")
                    .append("\n");
    return rows;
}

} // namespace

class TestServerWindows : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aNewQueryLeavesTheRowWindowsOfOthersAlone_data() {
        QTest::addColumn<QString>("newcomer");
        QTest::newRow("a window of time") << "air WINDOW 20s SLIDE 10s";
        QTest::newRow("a window of rows") << "air WINDOW 300 ROWS";
        QTest::newRow("a filter") << "air WHERE val > 0";
    }
    void aNewQueryLeavesTheRowWindowsOfOthersAlone() {
        QFETCH(QString, newcomer);
        const Served served{projectWith(queryOf("air WINDOW 100 ROWS"))};
        Caller frames = served.listen("/queries/1");
        const Caller sender{served.registry.liveStatus()->sources[0].port.value()};
        const auto nextEnd = [&] { return nextOf(frames)["end"].toString().toStdString(); };
        const auto hasUsed = [&](std::uint64_t rows) {
            served.clock->advance(100ms);
            return served.registry.liveStatus()->rows().used >= rows;
        };

        // A straggler that no window takes stays in the feed's history, where a fresh count would include it.
        sender.send("id,time,x,y,value\n" + rowsFor(1, 150) + rowsFor(50, 50) + rowsFor(151, 160));
        QVERIFY(eventually([&] { return hasUsed(160); }));
        QCOMPARE(nextEnd(), formatTime(Time{100s}));

        const std::string path = served.add(queryOf(newcomer.toStdString()));
        QVERIFY(eventually([&] { // its preview shows that the feed has taken the new window spec
            served.clock->advance(100ms);
            return served.get(path + "/latest.json?preview=true").status == 200;
        }));
        sender.send(rowsFor(161, 350));
        QCOMPARE(nextEnd(), formatTime(Time{200s}));
        QCOMPARE(nextEnd(), formatTime(Time{300s}));

        QCOMPARE(served.call("DELETE", path).status, 204);
        sender.send(rowsFor(351, 450));
        const QJsonValue last = nextOf(frames);
        QCOMPARE(last["end"].toString().toStdString(), formatTime(Time{400s}));
        QCOMPARE(last["frame"], 3);
    }
};

const bool registered = registerSuite<TestServerWindows>("server_windows");

} // namespace isofield::server_windows_suite

#include "tst_server_windows.moc"
