#include "tests/program.h"
#include "tests/sources/watch.h"
#include "tests/support/caller.h"
#include "tests/support/mock_server.h"
#include "tests/support/scratch_folder.h"

#include <sys/resource.h>

#include <fstream>
#include <numeric>

namespace isofield::transports_suite {

namespace {

using Sizes = std::vector<std::size_t>;

const QStringList settled{"--window=10s", "--radius=100km", "--extent=9,49,20,51", "--size=32"};

QStringList typesOf(const Program& program) {
    QStringList types;
    for (const QJsonObject& line : program.lines())
        types += line["type"].toString();
    return types;
}

} // namespace

class TestTransports : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;

private Q_SLOTS:
    void tcpAndUdpAndAFileMakeOneFeed() {
        Watch watch{
            {"tcp://:0", "udp://0", m_folder.write("earlier.csv", "id,time,lon,lat,value\n" + linesFor(1, 30))}};
        QVERIFY(watch.reaches(LinkState::Listening));
        VERIFY_HAS(watch.source().detail.c_str(), "127.0.0.1");
        const auto stalled = openSender(parseAddress(watch.url("tcp")), {});
        stalled->send("x,5,1");
        sendTo(watch.url("tcp"), "id,time,lon,lat,value\n" + linesFor(1, 30));
        sendTo(watch.url("udp", 1), linesFor(1, 30));
        QVERIFY(watch.counts(900));
        VERIFY_HAS(failureOf([&] { Watch{{watch.url("tcp")}}; }), "cannot listen");
        QCOMPARE(watch.finish(), (Sizes{300, 300, 300}));
        QCOMPARE(watch.feed->rows({}), (RowCounts{.used = 900, .rejected = 1}));
    }

    void aTcpClientBeyondTheLimitReplacesTheLongestSilent() {
        rlimit files{};
        getrlimit(RLIMIT_NOFILE, &files);
        files.rlim_cur = files.rlim_max; // both ends of 513 connections are in this process
        QCOMPARE(setrlimit(RLIMIT_NOFILE, &files), 0);
        Watch watch{{"tcp://:0"}};
        const int port = parseAddress(watch.url("tcp")).port;
        Caller talker{port}, silent{port};
        QVERIFY(eventually([&] { return watch.source().detail.ends_with(", 2 clients"); }));
        talker.send(linesFor(1, 1));
        QVERIFY(watch.counts(10));
        std::vector<Caller> others;
        while (others.size() < 511)
            others.emplace_back(port);
        QCOMPARE(silent.receiveRest(), "");
        talker.send(linesFor(2, 2));
        QVERIFY(watch.counts(20));
        VERIFY_HAS(watch.source().detail.c_str(), ", 512 clients");
    }

    void followsAFileAcrossRotation() {
        const std::string path = m_folder.path("log.csv");
        const auto append = [](const std::string& file, const std::string& text) {
            std::ofstream{file, std::ios::app} << text;
        };
        Watch watch{{path}, {{"follow", "true"}}};
        QVERIFY(watch.reaches(LinkState::Retrying));
        append(path, "id,time,lon,lat,value\n" + linesFor(1, 9) + "0,10,1");
        QVERIFY(watch.counts(90));
        std::filesystem::rename(path, path + ".1");
        append(path + ".1", "0,50,1\n");
        append(path, linesFor(11, 20));
        QVERIFY(watch.counts(191));
        m_folder.write("log.csv", "id,time,lon,lat,value\n" + linesFor(21, 40));
        QVERIFY(watch.counts(391));
        std::filesystem::rename(m_folder.write("longer", contentsOf(path) + linesFor(41, 50)), path);
        QVERIFY(watch.counts(491));
        QCOMPARE(watch.finish(), (Sizes{91, 100, 100, 100, 100}));
    }

    void pollsHttpThroughItsFaults() {
        std::atomic<int> newest = 20;
        const HttpServer server = mockServer([&](const HttpRequest& request) {
            const int last = newest;
            return textReply("id,time,lon,lat,value\n" + linesFor(last - 19, last), request.path != "/latest" ? 404
                                                                                    : last                    ? 200
                                                                                                              : 503);
        });

        Watch watch{{"http://127.0.0.1:" + std::to_string(server.port()) + "/latest?key=secret"}, {{"poll", "100ms"}}};
        QVERIFY(watch.counts(200));
        newest = 0;
        QVERIFY(watch.reaches(LinkState::Retrying));
        QCOMPARE(watch.source().detail, "the server answers 503");
        QVERIFY(watch.source().name.find("secret") == std::string::npos);
        newest = 30;
        QVERIFY(watch.counts(300));
        QCOMPARE(watch.finish(), (Sizes{100, 100, 100}));
        QCOMPARE(watch.feed->rows({}), RowCounts{.used = 300});
    }

    void aStalledEngineSlowsTcpAndLosesNothing() {
        Watch watch{{"tcp://:0"}, {}, false};
        const auto sender = openSender(parseAddress(watch.url("tcp")), {});
        constexpr int seconds = 300'000; // far more than all buffers hold
        std::atomic<int> sent = 0;
        std::jthread sending{[&] {
            for (; sent < seconds; sent += 1000)
                sender->send(linesFor(sent + 1, sent + 1000));
        }};
        QVERIFY(eventually([&] { return sent > 0; }));
        const bool outran = eventually([&] { return sent == seconds; }, 1000);
        watch.consume();
        sending.join();
        QVERIFY(!outran);
        QVERIFY(watch.counts(10ULL * seconds));
        QCOMPARE(watch.finish(), Sizes(seconds / 10, 100));
    }

    void aStalledEngineDropsUdpAndCountsIt() {
        Watch watch{{"udp://:0"}, {}, false};
        const auto sender = openSender(parseAddress(watch.url("udp")), {});
        int seconds = 0;
        const auto overflowed = [&] {
            const auto reasons = watch.source().reasons;
            return std::any_of(reasons.begin(), reasons.end(),
                               [](auto& reason) { return reason.find("outruns") != reason.npos; });
        };
        for (; !overflowed() && seconds < 1'000'000; seconds += 1000)
            sender->send(linesFor(seconds + 1, seconds + 1000));
        watch.consume();
        const Sizes sizes = watch.finish();
        const RowCounts rows = watch.feed->rows({});
        QVERIFY(rows.dropped > 0 && rows.used < 1'600'000);
        QCOMPARE(std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{0}), rows.used);
        QVERIFY(rows.rows() <= 10ULL * unsigned(seconds)); // a datagram that the system drops counts as one row
    }

    void standardInputIsPreviewedAndAnInterruptFinishesItsWindow() {
        Program program{QStringList{"run", "-", "--out", m_folder.path("out").c_str(), "--write=result"} + settled};
        program.process.write(linesFor(1, 5).c_str());
        QVERIFY(program.awaits(R"("type":"preview","frame":0)"));
        QVERIFY(std::filesystem::is_empty(m_folder.path("out")));
        program.signal(SIGINT);
        QCOMPARE(program.finish(), 0);
        QCOMPARE(typesOf(program), (QStringList{"preview", "frame", "summary"}));
        QCOMPARE(program.lines()[1]["samples"], 50);
        QVERIFY(std::filesystem::exists(m_folder.path("out/result-000000.tif")));
    }

    void aPipeThatEndsIsFittedAtOnceOrSaysWhyNot() {
        const auto pipe = [](Program& program, const std::string& text) {
            program.process.write(text.c_str());
            program.process.closeWriteChannel();
            return program.finish();
        };
        Program good{{"run", "-", "--size=16"}}, bad{{"run", "-"}}, empty{QStringList{"run", "-"} + settled};
        QCOMPARE(pipe(good, linesFor(1, 20)), 0);
        VERIFY_HAS(good.err, "fitted --window=2s --slide=1s");
        QCOMPARE(typesOf(good).count("frame"), 20);
        QCOMPARE(pipe(bad, "id,time,x,y,value\na,1,500000,4100000,1\n"), 1);
        VERIFY_HAS(bad.err, "no row can be used: 1 rejected");
        VERIFY_HAS(bad.err, "--source-crs");
        QCOMPARE(pipe(empty, ""), 1);
    }

    void simulateFeedsAListener() {
        for (const char* scheme : {"tcp", "udp"}) {
            Watch watch{{scheme + std::string{"://:0"}}};
            const QStringList small{"simulate", "cambridge", "--sensors=300", "--ticks=3"};
            Program printed{small}, sent{small + QStringList{"--to", watch.url(scheme).c_str(), "--speed=1e6"}};
            QCOMPARE(printed.finish(), 0);
            QCOMPARE(sent.finish(), 0);
            const auto rows = std::uint64_t(printed.out.count('\n') - 1);
            QVERIFY(watch.counts(rows));
            QCOMPARE(watch.feed->rows({}), RowCounts{.used = rows});
        }
    }

    void aPasswordInAUrlIsRefusedAndNotRepeated() {
        Program program{{"run", "mqtt://ann:hunter2@127.0.0.1:1/readings"}};
        QCOMPARE(program.finish(), 2);
        VERIFY_HAS(program.err, "ISOFIELD_PASSWORD");
        QVERIFY(!program.err.contains("hunter2"));
    }
};

const bool registered = registerSuite<TestTransports>("transports");

} // namespace isofield::transports_suite

#include "tst_transports.moc"
