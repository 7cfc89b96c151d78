#include "engine/base/text.h"
#include "engine/io/net/transport.h"
#include "engine/sources/imagery/image_set.h"
#include "tests/server/serving.h"
#include "tests/sources/kafka_mock.h"
#include "tests/support/made_image.h"
#include "tests/support/scratch_folder.h"

#include <random>

namespace isofield::server_live_suite {

using namespace std::chrono_literals;

namespace {

Project liveOn(const std::string& source, std::vector<std::string> queries,
               const std::string& extent = "0,0,60000,40000") {
    return {{{{"air", {source}}}, std::move(queries)},
            {{"source-crs", "EPSG:32654"},
             {"extent", extent},
             {"cell", "1km"},
             {"radius", "8km"},
             {"window", "10s"},
             {"lateness", "0s"},
             {"value", "value"}}};
}

/// Starts it while its clock runs, since a file in a watched folder must rest before it is taken.
[[nodiscard]] std::jthread startTicking(Served& served) {
    std::jthread ticker{[&served](const std::stop_token& stop) {
        for (; !stop.stop_requested(); std::this_thread::sleep_for(20ms))
            served.clock->advance(100ms);
    }};
    served.registry.start({});
    return ticker;
}

/// A server of one stream over TCP, and what sends to it.
struct Air {
    explicit Air(std::vector<std::string> queries, std::vector<Rule> rules = {},
                 std::map<std::string, std::vector<std::string>> others = {})
        : served{[&] {
              Project project = liveOn("tcp://127.0.0.1:0", std::move(queries));
              project.rules = std::move(rules);
              project.spec.streams.merge(others);
              return project;
          }()},
          sender{served.registry.liveStatus()->sources[0].port.value()} {
        sender.send("id,time,x,y,value,rh\n");
    }

    void send(int second, const std::string& cells, int row = 0) const { sendRow(sender, second, cells, row); }

    /// Six sensors in a row, which all say the same.
    static void sendRow(const Caller& sender, int second, const std::string& cells, int row = 0) {
        for (int sensor = 0; sensor < 6; ++sensor)
            sender.send(join({std::to_string(sensor + 10 * row), std::to_string(second),
                              std::to_string(5000 + 10'000 * sensor), std::to_string(20'000 + 500 * row), cells},
                             ",")
                            .append("\n"));
    }

    Served served;
    Caller sender;
};

const std::string field = "SELECT ST-IDW(loc, val) > 50 AS high FROM air";

std::string valueOf(const std::string& raster, const std::string& from = "air") {
    return "SELECT VALUE(" + raster + ", POINT(136.735, 0.181)) AS v FROM " + from;
}

Raster rasterIn(const std::string& tiff, ThreadPool& pool) {
    const ScratchFolder folder;
    const ImageSet set{{folder.write("frame.tif", tiff)}, {}, {}, pool, [](const Notice&) {}};
    const ScanPtr scan = set.onlyBand()->scanAt(dawnOfTime);
    Raster raster{scan->grid};
    scan->open()->read(scan->grid.cells(), raster.row(0), scan->grid.columns);
    return raster;
}

} // namespace

class TestServerLive : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void untilItHasStartedItSaysSo() {
        Served served{weather(), {.starts = false}};
        VERIFY_REPLY(served.get("/healthz"), 503, R"("status":"starting")");
        QCOMPARE(served.call("POST", "/queries", field).headers.at("retry-after"), "1");
        QCOMPARE(served.get("/queries").status, 503);
        QCOMPARE(served.get("/").status, 200);
        QCOMPARE(served.metric("queries"), 0);
        served.registry.start({});
        QCOMPARE(served.get("/healthz").status, 200);
    }

    void othersComeAndGoWithoutChangingWhatAQueryRemembers() {
        const Air air{{valueOf("SUM(ST-IDW(loc, val), 3 WINDOWS)")}};
        Caller sums = air.served.listen("/queries/1");
        std::string path;
        air.send(5, "1,0");
        for (int window = 1; window <= 8; ++window) {
            // Each has the feed cut anew.
            if (window % 2 == 1)
                path = air.served.add(
                    valueOf("ST-IDW(loc, val)", "air WINDOW " + std::to_string(10 * window + 10) + "s SLIDE 10s"));
            else
                QCOMPARE(air.served.call("DELETE", path).status, 204);
            // A newcomer's frame shows that the deck has seen to that, and a preview's that the feed has.
            Caller other = air.served.listen(air.served.add(valueOf("ST-IDW(loc, val) + " + std::to_string(window))));
            QVERIFY(window == 1 || !nextOf(other).isNull());
            QVERIFY(eventually([&] {
                air.served.clock->advance(100ms);
                return window % 2 == 0 || air.served.get(path + "/latest.json?preview=true").status == 200;
            }));
            air.send(10 * window + 5, std::to_string(window + 1) + ",0");
            const QJsonValue frame = nextOf(sums);
            QCOMPARE(frame["frame"], window - 1);
            QCOMPARE(frame["values"]["v"], window < 3 ? QJsonValue{} : QJsonValue{3 * window - 3});
        }
    }

    void aNewQueryHasThePastThatTheFeedHasKept() {
        const Air air{{valueOf("ST-IDW(loc, val)")}};
        Caller standing = air.served.listen("/queries/1");
        for (int window = 0; window <= 4; ++window)
            air.send(10 * window + 5, std::to_string(1 << window) + ",0");
        while (nextOf(standing)["frame"] != 3) {
        }
        Caller sums = air.served.listen(air.served.add(valueOf("SUM(ST-IDW(loc, val), 3 WINDOWS)")));
        QCOMPARE(nextOf(sums)["values"]["v"], 2 + 4 + 8);
        air.send(55, "32,0");
        QCOMPARE(nextOf(sums)["values"]["v"], 4 + 8 + 16);
    }

    void cuttingAnewInABacklogLosesNoWindow_data() {
        QTest::addColumn<QString>("raster");
        QTest::addColumn<QString>("streams");
        QTest::newRow("readings alone") << "ST-IDW(loc, val)"
                                        << "air WINDOW 20s SLIDE 10s";
        QTest::newRow("beside a watched folder") << "ST-IDW(loc, val) + band"
                                                 << "air WINDOW 20s SLIDE 10s, band";
    }
    void cuttingAnewInABacklogLosesNoWindow() {
        QFETCH(QString, raster);
        QFETCH(QString, streams);
        constexpr int windows = 2000;
        const ScratchFolder folder;
        const MadeImage image{{Crs::parse("EPSG:32654").value(), 0, 40'000, 1000, 60, 40}, {speckles(1)}};
        Project project = liveOn("tcp://127.0.0.1:0", {field});
        project.spec.streams["band"] = {
            std::filesystem::path{image.write(folder.path("scan-19700101.tif"))}.parent_path().string()};
        project.options.insert({{"follow", "true"}, {"stale", "30d"}});
        Served served{project, {.starts = false}};
        startTicking(served).request_stop();
        const Caller sender{served.registry.liveStatus()->sources[0].port.value()};
        const std::jthread backlog{[&] {
            sender.send("id,time,x,y,value\n");
            for (int window = 0; window <= windows; ++window)
                Air::sendRow(sender, 10 * window + 5, "1");
        }};
        const auto latest = [&] { return objectIn(served.get("/queries/1/latest.json").body); };
        QVERIFY(eventually([&] {
            const std::string path = served.add(valueOf(raster.toStdString(), streams.toStdString()));
            const bool isDone = latest()["end"] == formatTime(Time{windows * 10s}).c_str();
            return served.call("DELETE", path).status == 204 && isDone;
        }));
        QCOMPARE(latest()["frame"], windows - 1);
    }

    void anotherQuerysColumnAddsNoReadingToAField() {
        const Air air{{valueOf("ST-IDW(loc, val)")}};
        Caller values = air.served.listen("/queries/1"),
               damp = air.served.listen(air.served.add(valueOf("ST-IDW(loc, rh)")));
        // A source takes up the column at its next look.
        int second = 5;
        air.send(second, "7,40");
        do {
            air.send(second, ",40", 1);
            air.send(second += 10, "7,40");
        } while (nextOf(values)["samples"] != 12 && second < 10'000);
        air.send(second, ",40", 1);
        air.send(second + 10, "7,40");
        const QJsonValue frame = nextOf(values);
        QCOMPARE(frame["samples"], 12);
        QCOMPARE(frame["values"]["v"], 7);
        QJsonValue same;
        while ((same = nextOf(damp))["end"] != frame["end"]) {
        }
        QCOMPARE(same["values"]["v"], 40);
    }

    void aPreviewIsGivenOnlyToThoseWhoAsk() {
        const Air air{{field}};
        air.send(5, "60,0");
        QVERIFY(eventually([&] {
            air.served.clock->advance(100ms);
            return air.served.get("/queries/1/latest.json?preview=true").body.starts_with(R"({"type":"preview")");
        }));
        QCOMPARE(air.served.get("/queries/1/latest.json").status, 404);
    }

    void aSilentSourceShowsEverywhere() {
        const Air air{{field}, {{.name = "high"}}};
        const Served& served = air.served;
        Caller events = served.listen("/queries/1");
        air.send(5, "60,0");
        air.send(15, "60,0");
        QCOMPARE(nextOf(events, "alert")["exercise"], false);
        air.send(1, "60,0");
        QVERIFY(
            eventually([&] { return served.get("/metrics").body.find(R"(,outcome="late"} 6)") != std::string::npos; }));
        QCOMPARE(served.metric("source_rows_total"), 12);
        QCOMPARE(served.metric("source_stale"), 0);
        QCOMPARE(served.metric("source_lag_seconds"), 0);
        QCOMPARE(served.metric(R"(window_seconds_bucket{le="+Inf"})"), 1);
        VERIFY_REPLY(served.get("/healthz"), 200, R"("stale":[])");
        const Caller::Reply fresh = served.get("/queries/1/tiles/8/225/127.png");

        served.clock->advance(1min);
        QCOMPARE(nextOf(events, "alert")["rule"], "stale source");
        VERIFY_REPLY(served.get("/healthz"), 503, "{\"status\":\"stale\",\"stale\":[\"tcp://127.0.0.1:");
        QCOMPARE(served.metric("source_stale"), 1);
        QVERIFY(eventually([&] { return objectIn(served.get("/queries/1").body)["stale"] == true; }));
        const Caller::Reply grey =
            served.get("/queries/1/tiles/8/225/127.png", "If-None-Match: " + fresh.headers.at("etag") + "\r\n");
        QCOMPARE(grey.status, 200);
        QCOMPARE(grey.headers.at("isofield-stale"), "true");
        QVERIFY(grey.body != fresh.body);
    }

    void anImageJoinsALiveStreamThatIsUnderWay() {
        const ScratchFolder folder;
        const MadeImage terrain{{Crs::parse("EPSG:32654").value(), 0, 40'000, 1000, 60, 40},
                                {[](int, int) { return 100.0F; }}};
        const Air air{{valueOf("ST-IDW(loc, val)")}, {}, {{"terrain", {terrain.write(folder.path("terrain.tif"))}}}};
        Caller alone = air.served.listen("/queries/1");
        air.send(5, "1,0");
        air.send(15, "2,0");
        QCOMPARE(nextOf(alone)["values"]["v"], 1);
        Caller both = air.served.listen(air.served.add(valueOf("ST-IDW(loc, val) + terrain", "air, terrain")));
        QCOMPARE(nextOf(both)["values"]["v"], 101);
        air.send(25, "3,0");
        QCOMPARE(nextOf(both)["values"]["v"], 102);
        QCOMPARE(nextOf(alone)["values"]["v"], 2);
    }

    void noQueryCanFloodOrEndALiveFeed() {
        const Air air{{}};
        const auto post = [&](const std::string& from) {
            return air.served.call("POST", "/queries", valueOf("ST-IDW(loc, val)", from));
        };
        VERIFY_REPLY(post("air WINDOW 1d"), 422, "up to 4min (--max-window)");
        VERIFY_REPLY(post("air WINDOW 10s SLIDE 1ms"), 422, "must slide by at least");
        VERIFY_REPLY(post("air WINDOW 1 ROWS"), 422, "at least 100 rows");
        VERIFY_REPLY(post("air WHERE INSIDE(loc, BOX(-180, -1, 180, 1))"), 400, "has no place in the readings' CRS");
        std::vector<std::string> tests(QueryLimits::liveColumns + 1);
        std::generate(tests.begin(), tests.end(), [i = 0]() mutable { return "c" + std::to_string(++i) + " > 0"; });
        VERIFY_REPLY(post("air WHERE " + join(tests, " OR ")), 422, "up to 32 columns");
        std::fill(tests.begin(), tests.end(), "val + val + val + val + val + val + val + val + val > 0");
        VERIFY_REPLY(post("air WHERE " + join(tests, " OR ") + " OR " + join(tests, " OR ")), 422, "up to 1,000 terms");
        for (std::size_t cut = 1; cut < QueryLimits::windowings; ++cut)
            QCOMPARE(post("air WHERE val > " + std::to_string(cut)).status, 201);
        VERIFY_REPLY(post("air WHERE val > 0"), 429, "up to 32 ways");
        QCOMPARE(post("air").status, 201);
        QCOMPARE(air.served.get("/healthz").status, 200);
    }

    void aWatchedFolderStartsAtItsNewestScanAndGoesOn() {
        const ScratchFolder folder, drafts;
        const auto write = [&](int day) {
            const std::string name = "scan-2024070" + std::to_string(day) + ".tif";
            const MadeImage image{{Crs::parse("EPSG:32610").value(), 500'000, 4'400'000, 1000, 20, 20}, {speckles(1)}};
            std::filesystem::rename(image.write(drafts.path(name)), folder.path(name));
        };
        write(1);
        write(2);
        Served served{{{{{"band", {folder.path("")}}}}, {{"follow", "true"}, {"stale", "30d"}}}, {.starts = false}};
        const std::jthread ticker = startTicking(served);
        Caller events = served.listen(served.add("SELECT band FROM band"));
        QCOMPARE(nextOf(events)["end"], "2024-07-02T00:00:00Z");
        write(3);
        QCOMPARE(nextOf(events)["end"], "2024-07-03T00:00:00Z");
    }

    void twoKafkaWorkersMakeTheWholeWithoutASeam() {
#ifdef __SANITIZE_THREAD__
        QSKIP("GCC 12's ThreadSanitizer crashes in librdkafka's C11 threads");
#endif
        const KafkaMock kafka;
        std::mt19937 rng{1};
        const auto sender = openSender(parseAddress(kafka.url()), {});
        // The last ones reach every partition, and close the window.
        for (int reading = 0; reading < 460; ++reading) {
            const double x = double(rng() % 6'000'000) / 100, y = double(rng() % 2'800'000) / 100;
            sender->send(
                join({std::to_string(reading), formatNumber(reading < 400 ? 1 + reading / 50.0 : 15), formatNumber(x),
                      formatNumber(y), formatNumber(50 + 40 * std::sin(x / 7000) * std::cos(y / 5000))},
                     ",")
                    .append("\n"));
        }
        sender->finish();

        std::list<Served> workers;
        for (const char* extent : {"0,0,60000,40000", "0,0,27000,40000", "27000,0,60000,40000"}) {
            Project project = liveOn(kafka.url(), {"SELECT ST-IDW(loc, val) FROM air"}, extent);
            project.options["group"] = "worker-" + std::to_string(workers.size());
            workers.emplace_back(project);
        }
        std::vector<Raster> rasters;
        for (Served& worker : workers) {
            Caller events = worker.listen("/queries/1");
            QCOMPARE(nextOf(events)["samples"], 400);
            rasters.push_back(rasterIn(worker.get("/queries/1/latest.tif").body, worker.pool));
        }
        const Raster &whole = rasters[0], &west = rasters[1], &east = rasters[2];
        QCOMPARE(east.grid().west, west.grid().extent().east);
        const Raster joined = painted(whole.grid(), [&](int column, int row) {
            return column < 27 ? west.at({column, row}) : east.at({column - 27, row});
        });
        QVERIFY(std::isnan(whole.at({27, 0})) && whole.at({27, 30}) > 0);
        // The least that the reference allows a cell is 3e-5 of its value, and no value here is below 10.
        QCOMPARE(differenceOf(joined, whole, 3e-4).c_str(), "");
    }
};

const bool registered = registerSuite<TestServerLive>("server_live");

} // namespace isofield::server_live_suite

#include "tst_server_live.moc"
