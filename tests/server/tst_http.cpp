#include "tests/server/serving.h"
#include "tests/support/mock_server.h"

namespace isofield::http_suite {

using namespace std::chrono_literals;

namespace {

const std::string temperature = "SELECT ST-IDW(loc, temp) FROM weather";

HttpReply streamOfTwoParts(const HttpRequest&) {
    return {.type = "text/plain", .stream = [part = std::size_t{0}]() mutable {
                return std::array<std::optional<std::string>, 4>{"first part, ", "", "second", std::nullopt}.at(part++);
            }};
}

HttpReply echoBody(const HttpRequest& request) {
    return textReply(request.body(100));
}

} // namespace

class TestHttp : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void aRangeGivesItsBytes_data() {
        QTest::addColumn<QString>("headers");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("range");
        QTest::addColumn<QString>("body");
        const auto row = [](const char* headers, int status, const char* range, const char* body = "0123456789") {
            QTest::newRow(qPrintable(QString{headers}.simplified())) << headers << status << range << body;
        };
        const char* outside = "{\"error\":\"the Range lies outside the file's 10 bytes\"}\n";
        row("Range: bytes=2-4", 206, "bytes 2-4/10", "234");
        row("Range: bytes=0-0", 206, "bytes 0-0/10", "0");
        row("Range: bytes=7-", 206, "bytes 7-9/10", "789");
        row("Range: bytes=7-99999999999999999999", 206, "bytes 7-9/10", "789");
        row("Range: bytes=-2", 206, "bytes 8-9/10", "89");
        row("Range: bytes=-20", 206, "bytes 0-9/10");
        row("Range: bytes=10-", 416, "bytes */10", outside);
        row("Range: bytes=99999999999999999999-", 416, "bytes */10", outside);
        row("Range: bytes=-0", 416, "bytes */10", outside);
        row("Range: bytes=4-2", 200, "");
        row("Range: bytes=-", 200, "");
        row("Range: bytes=0-1,4-5", 200, "");
        row("Range: lines=0-1", 200, "");
        row("Range: bytes=2-4\r\nIf-Range: \"now\"", 206, "bytes 2-4/10", "234");
        row("Range: bytes=2-4\r\nIf-Range: \"before\"", 200, "");
        row("Range: bytes=2-4\r\nIf-Range: W/\"now\"", 200, "");
        row("Range: bytes=20-\r\nIf-Range: Mon, 01 Jul 2024 00:00:00 GMT", 200, "");
    }
    void aRangeGivesItsBytes() {
        QFETCH(QString, headers);
        const HttpServer server = mockServer([](const HttpRequest& request) {
            HttpReply reply = textReply("0123456789");
            reply.headers["ETag"] = "\"now\"";
            applyRange(request, reply);
            return reply;
        });
        Caller::Reply reply = Caller{server.port()}.call("GET", "/", "", headers.toStdString() + "\r\n");
        QTEST(reply.status, "status");
        QTEST(QString::fromStdString(reply.headers["content-range"]), "range");
        QTEST(QString::fromStdString(reply.body), "body");
    }

    void headAdvertisesRangesOnlyWhereTheyAreServed() {
        const Served served{weather({temperature})};
        served.listen("/queries/1").nextEvent();
        Caller caller{served.port};
        const std::string path = "/queries/1/latest.tif", whole = caller.call("GET", path).body;
        const Caller::Reply head = caller.call("HEAD", path, "", "Range: bytes=100-199\r\n");
        QCOMPARE(head.status, 200);
        QCOMPARE(head.headers.at("accept-ranges"), "bytes");
        QCOMPARE(head.headers.at("content-length"), std::to_string(whole.size()));
        const Caller::Reply part =
            caller.call("GET", path, "", "Range: bytes=100-199\r\nIf-Range: " + head.headers.at("etag") + "\r\n");
        QCOMPARE(part.status, 206);
        QCOMPARE(part.body, whole.substr(100, 100));
        QVERIFY(!caller.call("HEAD", "/streams").headers.contains("accept-ranges"));
    }

    void aTokenIsNotPercentDecoded() {
        const Served served{weather(), {.token = "0123456789%41bcdef"}};
        QCOMPARE(served.get("/streams", "Authorization: Bearer 0123456789%41bcdef\r\n").status, 200);
        QCOMPARE(served.get("/streams", "Authorization: Bearer 0123456789Abcdef\r\n").status, 401);
    }

    void thePathAndTheParametersArePercentDecoded() {
        const HttpServer server = mockServer([](const HttpRequest& request) {
            std::string text = request.path;
            for (const auto& [name, value] : request.parameters)
                text.append("|").append(name).append(":").append(value);
            return textReply(text);
        });
        QCOMPARE(Caller{server.port()}.call("GET", "/a%20b+c?name=t+%C2%b0%26=x&name=later&&%61&odd=%zz%-1%4").body,
                 "/a b+c|a:|name:t °&=x|odd:%zz%-1%4");
    }

    void statuses204And304CarryNoLength() {
        const Served served{weather()};
        const std::string path = served.add(temperature);
        served.listen(path).nextEvent();
        Caller caller{served.port};
        const Caller::Reply unchanged = caller.call("GET", path + "/latest.png", "", "If-None-Match: *\r\n");
        QCOMPARE(unchanged.status, 304);
        QVERIFY(!unchanged.headers.contains("content-length"));
        const Caller::Reply removed = caller.call("DELETE", path);
        QCOMPARE(removed.status, 204);
        QVERIFY(!removed.headers.contains("content-length"));
        QCOMPARE(caller.call("GET", "/queries").body, "{\"queries\":[]}\n");
    }

    void aStreamIsChunkedOnlyForHttp11() {
        const HttpServer server = mockServer(streamOfTwoParts);
        Caller older{server.port()}, newer{server.port()};
        older.send("GET / HTTP/1.0\r\nConnection: keep-alive\r\n\r\n");
        QCOMPARE(older.receiveRest(), "HTTP/1.0 200 OK\r\nContent-Type: text/plain\r\n\r\nfirst part, second");
        QCOMPARE(newer.call("GET", "/").headers.at("transfer-encoding"), "chunked");
        QCOMPARE(newer.receiveRest(), "c\r\nfirst part, \r\n6\r\nsecond\r\n0\r\n\r\n");
    }

    void theHeadOfAStreamHasNoBody() {
        const HttpServer server = mockServer(streamOfTwoParts);
        Caller caller{server.port()};
        QCOMPARE(caller.call("HEAD", "/").status, 200);
        QCOMPARE(caller.receiveRest(), "");
    }

    void requestsSentTogetherAreAnsweredInOrder() {
        const HttpServer server = mockServer(echoBody);
        Caller caller{server.port()};
        caller.send("POST / HTTP/1.1\r\nContent-Length: 3\r\n\r\none"
                    "POST / HTTP/1.0\r\nContent-Length: 3\r\n\r\ntwo");
        QCOMPARE(caller.receive().body, "one");
        QCOMPARE(caller.receive().body, "two");
        QCOMPARE(caller.receiveRest(), "");
    }

    void aClientThatAsksIsToldToSendItsBody() {
        const HttpServer server = mockServer(echoBody);
        Caller caller{server.port()};
        caller.send("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 4\r\n\r\n");
        QCOMPARE(caller.receive().status, 100);
        caller.send("body");
        QCOMPARE(caller.receive().body, "body");
    }

    void aBodyThatNeverEndsIsRefused() {
        const HttpServer server = mockServer(echoBody, {.patience = 1s});
        Caller caller{server.port()};
        caller.send("POST / HTTP/1.1\r\nContent-Length: 4\r\n\r\nbo");
        VERIFY_REPLY(caller.receive(), 400, "came too slowly");
    }

    void aLongHeaderIsRefused() {
        const HttpServer server = mockServer(echoBody);
        for (const std::size_t length : {9'000U, 70'000U})
            VERIFY_REPLY(Caller{server.port()}.call("POST", "/", "", "X: " + std::string(length, 'y') + "\r\n"), 400,
                         "8,192 bytes a line");
    }

    void aClientThatTakesNothingIsDropped() {
        // No buffer holds an endless stream. The reply holds a copy of `lease` for as long as it is being sent.
        const auto lease = std::make_shared<std::string>(1 << 20, 'x');
        const HttpServer server = mockServer(
            [&](const HttpRequest&) { return HttpReply{.stream = [lease] { return std::optional{*lease}; }}; },
            {.patience = 1s});
        Caller caller{server.port()};
        QCOMPARE(caller.call("GET", "/").status, 200);
        QVERIFY(eventually([&] { return lease.use_count() == 1; }));
    }
};

const bool registered = registerSuite<TestHttp>("http");

} // namespace isofield::http_suite

#include "tst_http.moc"
