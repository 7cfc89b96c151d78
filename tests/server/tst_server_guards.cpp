#include "engine/base/text.h"
#include "tests/server/serving.h"
#include "tests/support/made_image.h"
#include "tests/support/scratch_folder.h"

namespace isofield::server_guards_suite {

using namespace std::chrono_literals;

namespace {

const std::string plain = "SELECT ST-IDW(loc, temp) FROM weather";

std::string chunked(const std::string& body) {
    return "POST /queries HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\n" +
           QString::number(body.size(), 16).toStdString() + "\r\n" + body + "\r\n0\r\n\r\n";
}

Caller::Reply replyTo(const Served& served, const std::string& bytes) {
    Caller caller{served.port};
    caller.send(bytes);
    return caller.receive();
}

} // namespace

class TestServerGuards : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void onLoopbackOtherSitesAreRefused() {
        const Served served{weather(), {.origins = {"https://Maps.example/"}}};
        for (const auto& [headers, status] : std::initializer_list<std::pair<const char*, int>>{
                 {"Host: localhost:9000", 200},
                 {"Host: [::1]:8080", 200},
                 {"Host: 127.0.0.1:8080\r\nOrigin: http://127.0.0.1:8080", 200},
                 {"Host: maps.example\r\nOrigin: https://maps.example", 200},
                 {"Host: other.example", 403},
                 {"Host: 127.0.0.1.other.example", 403},
                 {"Host: localhost\r\nHost: other.example", 403},
                 {"Host: other.example\r\nOrigin: http://other.example", 403},
                 {"Origin: http://other.example", 403},
                 {"Origin: http://localhost:3000", 403},
                 {"Origin: http://maps.example", 403},
                 {"Origin: null", 403}})
            for (const char* path : {"/", "/streams"})
                QVERIFY2(served.get(path, std::string{headers} + "\r\n").status == status, headers);
        QCOMPARE(served.call("POST", "/queries", plain, "Origin: http://other.example\r\n").status, 403);
        QCOMPARE(served.metric("queries"), 0);
        QCOMPARE(served.call("OPTIONS", "/queries", "", "Origin: https://maps.example\r\n")
                     .headers.at("access-control-allow-origin"),
                 "https://maps.example");
        QVERIFY(!served.get("/streams").headers.contains("access-control-allow-origin"));
    }

    void theBodyOfARefusedRequestIsNoRequest() {
        const Served served{weather()};
        Caller caller{served.port};
        QCOMPARE(caller.call("POST", "/queries", chunked(plain), "Origin: http://other.example\r\n").status, 403);
        QCOMPARE(caller.receive().status, 0);
        QCOMPARE(served.metric("queries"), 0);
    }

    void aTokenGuardsAllButThePage() {
        const std::string token = "0123456789abcdefgh";
        const Served served{weather({plain}), {.token = token}};
        for (const char* path : {"/streams", "/queries", "/queries/1/latest.png", "/queries/1/events",
                                 "/queries/1/tiles/0/0/0.png", "/healthz", "/metrics", "/basemap"})
            for (const char* header :
                 {"", "Authorization: Bearer 0123456789abcdefg\r\n", "Authorization: Bearer 0123456789abcdefgX\r\n"})
                QVERIFY2(served.get(path, header).status == 401, path);
        QCOMPARE(served.call("POST", "/queries", plain).headers.at("www-authenticate"), "Bearer");
        QCOMPARE(served.call("POST", "/queries", plain, "Authorization: bearer " + token + "\r\n").status, 201);
        QCOMPARE(served.get("/page/leaflet.min.js").status, 200);
    }

    void beyondLoopbackATokenIsNeededAndAnyHostWillDo() {
        for (const char* address : {"0.0.0.0", "::", "192.0.2.1"})
            VERIFY_HAS(failureOf([&] { std::ignore = AccessPolicy{address, "", {}}; }), "clients must give a token");
        VERIFY_HAS(failureOf([] { std::ignore = AccessPolicy{"0.0.0.0", "short", {}}; }), "at least 16");
        VERIFY_HAS(failureOf([] { std::ignore = AccessPolicy{"::1", "", {"*"}}; }), "is no origin");
        const AccessPolicy access{"0.0.0.0", "0123456789abcdef", {}};
        QCOMPARE(failureOf([&] {
                     access.checkSite({"GET", "/", {{"host", "maps:8443"}, {"origin", "https://maps:8443"}}});
                 }),
                 "");
        VERIFY_HAS(failureOf([&] {
                       access.checkSite({"GET", "/", {{"host", "maps:8443"}, {"origin", "https://other"}}});
                   }),
                   "another site");
    }

    void aQueryNamesNoFileAndNoCrsThatOpensOne() {
        // Each would work if it were opened.
        const ScratchFolder folder;
        const std::string init = folder.write("init", "<1> +proj=utm +zone=54 +datum=WGS84 <>\n"),
                          wkt = Crs::parse("EPSG:32654")->wkt(),
                          area = projectFile("docs/examples/japan.geojson").toStdString();
        Project project = weather();
        project.spec.parameters = {{"Japan", area}, {"Plane", "'+proj=utm +zone=54 +datum=WGS84'"}};
        const Served served{project};
        const auto post = [&](const std::string& query) { return served.call("POST", "/queries", query); };
        for (const std::string& crs :
             {"+init=" + init + ":1", "+proj=utm +zone=54 +ellps=GRS80 +nadgrids=@" + init, folder.write("a.wkt", wkt),
              wkt, "http://127.0.0.1:" + std::to_string(served.port) + "/", std::string{"/vsimem/a.wkt"},
              "EPSG:32654 +init=" + init + ":1"})
            for (const std::string& query :
                 {join({"SELECT REPROJECT(ST-IDW(loc, temp), '", crs, "', 1km) FROM weather"}, ""),
                  join({"WITH c AS '", crs, "' SELECT reproject(ST-IDW(loc, temp), c, 1km) FROM weather"}, ""),
                  join({plain, " WHERE INSIDE(loc, BOX(0, 0, 1e6, 1e7, '", crs, "'))"}, "")})
                VERIFY_REPLY(post(query), 400, "the server takes no CRS in this form");
        VERIFY_REPLY(post("SELECT ST-IDW(loc, temp) FROM \"" + project.spec.sources()[0] + "\""), 400,
                     "there is no stream");
        VERIFY_REPLY(post("SELECT RESTRICT(ST-IDW(loc, temp), '" + area + "') FROM weather"), 400,
                     "where a place is needed");
        VERIFY_REPLY(post("SELECT RESTRICT(ST-IDW(loc, temp), @Other) FROM weather"), 400, "has no value");

        for (const char* raster : {"RESTRICT(ST-IDW(loc, temp), @Japan)", "REPROJECT(ST-IDW(loc, temp), @Plane, 1km)",
                                   "REPROJECT(ST-IDW(loc, temp), 'epsg:3857', 1km)"})
            VERIFY_REPLY(post(join({"SELECT", raster, "FROM weather"}, " ")), 201, "id");
    }

    void aQueryBeyondALimitIsRefusedByItsName_data() {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("limit");
        const QString f = "WITH f AS ST-IDW(loc, temp) SELECT %1 FROM weather";
        QTest::newRow("a fine grid") << f.arg("RASTER(f, GRID(8192))") << "max-cells";
        QTest::newRow("a vast result") << f.arg("REPROJECT(f, 'EPSG:3857', 3)") << "max-cells";
        QTest::newRow("a vast step on the way") << f.arg("REDUCE(MAGNIFY(f, 500), 500)") << "max-cells";
        QTest::newRow("a condition on each of very many cells")
            << f.arg("RESTRICT(MAGNIFY(f, 500), x < 0)") << "max-cells";
        QTest::newRow("a box on a grid without end")
            << f.arg("RESTRICT(MAGNIFY(MAGNIFY(f, 10000), 1000), BOX(140, 37, 141, 38))") << "max-cells";
        QTest::newRow("many rasters") << f.arg("MAGNIFY(f, 10), MAGNIFY(f, 10) + 1") << "max-cells";
        QTest::newRow("a long span") << f.arg("MAX(f, 30d)") << "max-history";
        QTest::newRow("very many values") << f.arg("SUM(VALUE(f, POINT(140, 37)), 1000000 WINDOWS)") << "max-history";
        QTest::newRow("a span over rows") << f.arg("MAX(f, 1h)") + " WINDOW 10 ROWS"
                                          << "max-history";
        QTest::newRow("a long window") << f.arg("f") + " WINDOW 25h"
                                       << "max-window";
        QTest::newRow("many rows") << f.arg("f") + " WINDOW 2000000 ROWS"
                                   << "max-window";
        QTest::newRow("all within")
            << f.arg("MAGNIFY(f, 10), MAX(f, 1d), RESTRICT(MAGNIFY(f, 500), BOX(140.5, 37.4, 140.501, 37.401))") +
                   " WINDOW 24h SLIDE 1h"
            << "";
    }
    void aQueryBeyondALimitIsRefusedByItsName() {
        QFETCH(QString, query);
        QFETCH(QString, limit);
        const Served served{weather(), {.limits = {.eachQuery = {.cells = 1'000'000, .historyMegabytes = 10}}}};
        VERIFY_REPLY(served.call("POST", "/queries", query.toStdString()), limit.isEmpty() ? 201 : 422,
                     limit.isEmpty() ? "id" : "\"limit\":\"" + limit.toStdString());
    }

    void theServersOwnQueriesCountForNoLimit() {
        const Served served{weather({plain}), {.limits = {.queries = 1, .eachQuery = {.cells = 10}}}};
        const std::string small = "SELECT VALUE(ST-IDW(loc, temp), POINT(140.47, 37.45)) FROM weather",
                          path = served.add(small);
        VERIFY_REPLY(served.call("POST", "/queries", small), 429, "up to 1 queries at once (--max-queries)");
        served.call("DELETE", path);
        QCOMPARE(served.call("POST", "/queries", small).status, 201);
    }

    void aWindowThatTakesTooLongFailsOnlyItsQuery() {
        const Served served{{{{{"sensors", {"demo:fukushima"}}},
                              {"SELECT VALUE(NEAREST(loc, val), POINT(140.47, 37.45)) FROM sensors"}},
                             {}}};
        Caller standing = served.listen("/queries/1");
        nextOf(standing);
        const std::string path =
            served.add("SELECT ST-IDW(GRID(2048), loc, val, END, radius => 200km, neighbors => all) FROM sensors");
        QVERIFY(eventually([&] {
            served.clock->advance(1min);
            return served.get(path + "/latest.json").status != 404;
        }));
        VERIFY_REPLY(served.get(path + "/latest.json"), 409, "limit of 30s (--max-time)");
        QCOMPARE(nextOf(standing)["frame"], 1);
    }

    void aBodyIsBoundedHoweverItComes() {
        const Served served{weather()};
        const std::string padded = plain + std::string(longestQuery - plain.size(), ' ');
        // As curl sends it.
        QCOMPARE(served.call("POST", "/queries", padded, "Content-Type: application/x-www-form-urlencoded\r\n").status,
                 201);
        QCOMPARE(replyTo(served, chunked(padded)).status, 201);
        VERIFY_REPLY(served.call("POST", "/queries", padded + " "), 413, "up to 65,536 bytes");
        VERIFY_REPLY(replyTo(served, chunked(padded + " ")), 413, R"("limit":"body")");
        VERIFY_REPLY(served.call("POST", "/queries", std::string(4'000'000, ' ')), 413, "body");
        VERIFY_REPLY(
            replyTo(served,
                    "POST /queries HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999999999999999\r\n\r\n"),
            413, "body");
        VERIFY_REPLY(replyTo(served, "POST /queries HTTP/1.1\r\nHost: localhost\r\n\r\n"), 411, "no body");
        VERIFY_REPLY(served.call("POST", "/queries", plain, "Content-Encoding: gzip\r\n"), 415, "compressed");
        VERIFY_REPLY(served.call("POST", "/queries", "--x\r\n", "Content-Type: multipart/form-data; boundary=x\r\n"),
                     400, "query:");
        QCOMPARE(served.metric("queries"), 2);
    }

    void whatIsNoRequestEndsOnlyItsConnection() {
        const Served served{weather()};
        VERIFY_REPLY(replyTo(served, "hello\r\n\r\n"), 400, "no HTTP request");
        VERIFY_REPLY(served.get("/" + std::string(9000, 'a')), 414, "8,192 bytes a line");
        std::string endless = "GET / HTTP/1.1\r\n";
        while (endless.size() <= HttpServer::mostRequestBytes)
            endless += "X: y\r\n";
        VERIFY_REPLY(replyTo(served, endless), 400, "131,072 in all");
        VERIFY_REPLY(served.get("/healthz", "Range: bytes=5000-9000\r\nAccept-Encoding: br, gzip\r\n"), 200,
                     R"({"status":"ok")");
        VERIFY_REPLY(served.get("/page/../../etc/passwd"), 404, "there is nothing at");
    }

    void openEventStreamsLeaveRoomForRequestsAndFreeTheirSeats() {
        const Served served{weather({plain}), {.limits = {.clients = 40}}};
        std::vector<Caller> listeners;
        while (listeners.size() < 40)
            listeners.push_back(served.listen("/queries/1"));
        VERIFY_REPLY(served.get("/queries/1/events"), 429, "up to 40 event streams");
        for (Caller& events : listeners)
            QCOMPARE(nextOf(events)["frame"], 0);
        QCOMPARE(served.get("/queries/1/latest.png").status, 200);
        listeners.clear();
        QVERIFY(eventually([&] { return served.metric("clients") == 0; }));
    }

    void whenConnectionsRunOutTheIdlestGoesOrElseTheNewcomer() {
        const Served served{weather({plain}), {.http = {.mostConnections = 3, .patience = 10min}}};
        Caller first{served.port}, second{served.port}, third{served.port};
        first.send("GET /healthz HT");
        QCOMPARE(third.call("GET", "/queries/1/events").status, 200);
        QCOMPARE(second.call("GET", "/queries/1/events").status, 200);
        const Caller fourth = served.listen("/queries/1");
        QCOMPARE(first.receive().status, 0);
        VERIFY_REPLY(served.get("/healthz"), 429, "all 3 connections are at work");
    }

    void aClientThatNeverFinishesItsRequestIsLetGo() {
        const Served served{weather(), {.http = {.patience = 50ms}}};
        QCOMPARE(replyTo(served, "GET /healthz HT").status, 0);
    }

    void aClientThatReadsNothingDelaysNoOneAndIsToldWhatItMissed() {
        // Each frame has a thousand regions, so its lines soon fill the socket and the channel.
        const ScratchFolder folder;
        Project project{{{}, {"SELECT a > 50 FROM a"}}, {}};
        for (const char* name : {"a-20240701.tif", "a-20240702.tif"})
            project.spec.streams["a"].push_back(
                MadeImage{{Crs::parse("EPSG:32610").value(), 500'000, 4'400'000, 1000, 128, 128}, {speckles(1)}}.write(
                    folder.path(name)));
        const Served served{project};
        Caller slow = served.listen("/queries/1"), quick = served.listen("/queries/1");
        for (std::size_t bytes = 0; bytes < 6 * ResultTopic::eventBytesKept;) {
            const std::string line = quick.nextEvent().value();
            bytes += line.size();
            if (line.starts_with(R"({"type":"frame")"))
                served.step();
        }
        QCOMPARE(served.metric("events_skipped_total"), 0);
        QVERIFY(nextOf(slow, "skipped")["events"].toInt() > 0);
        QVERIFY(!nextOf(slow).isNull());
        QVERIFY(served.metric("events_skipped_total") > 0);
    }
};

const bool registered = registerSuite<TestServerGuards>("server_guards");

} // namespace isofield::server_guards_suite

#include "tst_server_guards.moc"
