#include "engine/io/net/connection.h"
#include "tests/program.h"

#include "tests/sources/watch.h"
#include "tests/support/scratch_folder.h"

#include "engine/io/store/session_store.h"
#include "engine/pipeline/alerting/alert_manager.h"
#include <QStandardPaths>

namespace isofield::brokers_suite {

namespace {

using namespace std::chrono_literals;

using Sizes = std::vector<std::size_t>;

int quietly(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    return process.waitForFinished(60'000) ? process.exitCode() : -1;
}

/// A real broker on loopback.
class Mosquitto {
public:
    explicit Mosquitto(const std::string& more = "allow_anonymous true\n")
        : port{Acceptor{parseAddress("tcp://:0")}.endpoint().port},
          m_configuration{
              m_folder.write("mosquitto.conf", "user root\nlistener " + std::to_string(port) + " 127.0.0.1\n" + more)
                  .c_str()} {}
    ~Mosquitto() { stop(); }

    [[nodiscard]] bool start() {
        const QString installed = QStandardPaths::findExecutable("mosquitto", {"/usr/sbin"});
        m_process.start(installed.isEmpty() ? "mosquitto" : installed, {"-c", m_configuration});
        return m_process.waitForStarted() && eventually([&] {
                   return failureOf([&] { std::ignore = reachableEndpoint(parseAddress(url("x"))); }).isEmpty();
               });
    }
    void stop() {
        m_process.kill();
        m_process.waitForFinished();
    }

    [[nodiscard]] std::string url(const std::string& topic, const std::string& start = "mqtt://127.0.0.1") const {
        return start + ":" + std::to_string(port) + "/" + topic;
    }

    int port;

private:
    ScratchFolder m_folder;
    QString m_configuration;
    QProcess m_process;
};

} // namespace

class TestBrokers : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void anAlertReachesATopicOnceTheBrokerIsBack() {
        Mosquitto broker;
        std::atomic<bool> hasFailed = false;
        AlertManager alertManager{{{.targets = {broker.url("alerts")}}},
                                  {.notice = [&](const Notice&) { hasFailed = true; }}};
        alertManager.observe({{"tcp", true, true}}, {});
        QVERIFY(eventually([&] { return hasFailed.load(); }));
        QVERIFY(broker.start());
        alertManager.drain(std::chrono::seconds{60}, false);

        QProcess subscriber;
        const QStringList session{"-h", "127.0.0.1", "-p",     QString::number(broker.port), "-t", "alerts", "-q", "1",
                                  "-c", "-i",        "watcher"};
        QCOMPARE(quietly("mosquitto_sub", session + QStringList{"-E"}), 0);
        alertManager.observe({{"tcp", false, true}}, {});
        subscriber.start("mosquitto_sub", session + QStringList{"-C", "1"});
        QVERIFY(subscriber.waitForFinished(60'000));
        // Messages go in order, so the first has been taken.
        VERIFY_HAS(QString{subscriber.readAll()}, R"("state":"cleared","rule":"stale source","zone":"tcp")");
    }

    void anAlertThatABrokerRefusesDoesNotCountAsDelivered() {
        const ScratchFolder folder;
        Mosquitto broker{"allow_anonymous true\nacl_file " + folder.write("acl", "topic read #\n") + "\n"};
        QVERIFY(broker.start());
        AlertManager alertManager{{{.targets = {broker.url("alerts")}}}, {}};
        alertManager.observe({{"tcp", true, true}}, {});
        alertManager.drain(std::chrono::seconds{60}, false);
        QVERIFY(!alertManager.reportUndelivered());
        VERIFY_HAS(QString::fromStdString(alertManager.impairments().at(0).problem),
                   "the broker answers: not authorized");
    }

    void aGroupRebuildsItsOpenWindowsUnlessTheBrokerHasForgottenIt() {
        const ScratchFolder state;
        qputenv("XDG_STATE_HOME", state.path("state").c_str());
        Mosquitto broker;
        QVERIFY(broker.start());
        const auto windowsAfter = [&](int first, int last, std::uint64_t rows) {
            Watch watch{{broker.url("dose")}, {{"group", "watchers"}}};
            const bool isSubscribed = watch.reaches(LinkState::Connected);
            sendTo(broker.url("dose"), linesFor(first, last));
            return isSubscribed && watch.counts(rows) ? watch.finish() : Sizes{};
        };
        QCOMPARE(windowsAfter(1, 4, 40), Sizes{40});
        QCOMPARE(windowsAfter(5, 10, 100), Sizes{100});
        broker.stop();
        QVERIFY(broker.start());
        QCOMPARE(windowsAfter(1, 3, 30), Sizes{30});
    }

    void aRestartGivesNoWindowOfAStragglerAlone() {
        const ScratchFolder state;
        qputenv("XDG_STATE_HOME", state.path("state").c_str());
        Mosquitto broker;
        QVERIFY(broker.start());
        {
            Watch watch{{broker.url("dose")}, {{"group", "watchers"}}};
            QVERIFY(watch.reaches(LinkState::Connected));
            sendTo(broker.url("dose"), linesFor(1, 20));
            sendTo(broker.url("dose"), "3,5.5,13,50,9\n" + linesFor(21, 35));
            QVERIFY(watch.counts(351));
            watch.feed->acknowledge(Time{20s}, Time{30s});
            watch.finish();
        }
        Watch watch{{broker.url("dose")}, {{"group", "watchers"}}};
        QVERIFY(watch.counts(151));
        QCOMPARE(watch.feed->status().rows().late, 0u);
        QCOMPARE(watch.finish(), (Sizes{100, 50}));
    }

    void aSessionStoreOpensAndLetsGoOfWhatIsUsed_data() {
        QTest::addColumn<QString>("sample");
        QTest::addColumn<bool>("hasEnd");
        QTest::newRow("format 1") << "tests/formats/1/session.sqlite" << false;
        QTest::newRow("format 2") << "tests/formats/2/session.sqlite" << true;
    }

    void aSessionStoreOpensAndLetsGoOfWhatIsUsed() {
        QFETCH(const QString, sample);
        QFETCH(const bool, hasEnd);
        const ScratchFolder folder;
        const std::string path = folder.write("s", contentsOf(projectFile(sample).toStdString()));
        QCOMPARE(SessionStore{path}.lastEnd(), hasEnd ? std::optional{Time{10s}} : std::nullopt);
        const auto payloads = [&] {
            std::string all;
            SessionStore{path}.replay(
                [&](const SessionStore::Entry& entry) { all += entry.topic + "=" + entry.payload + " "; });
            return all;
        };
        QCOMPARE(payloads(), "a=1.5 b=2.5 a=3.5 ");
        {
            SessionStore store{path};
            store.release(0, store.add({.topic = "a", .payload = "4.5"}), Time{20s});
        }
        QCOMPARE(payloads(), "b=2.5 a=4.5 ");
        QCOMPARE(SessionStore{path}.lastEnd(), Time{20s});
    }

    void mqttTakesWildcardsAndSurvivesARestart() {
        Mosquitto broker;
        QVERIFY(broker.start());
        Watch watch{{broker.url("site/+/dose")}};
        QVERIFY(watch.reaches(LinkState::Connected));
        sendTo(broker.url("site/a/battery"), linesFor(1, 10));
        sendTo(broker.url("site/a/dose"), linesFor(1, 10));
        QVERIFY(watch.counts(100));

        broker.stop();
        QVERIFY(watch.reaches(LinkState::Retrying));
        QVERIFY(broker.start());
        QVERIFY(watch.reaches(LinkState::Connected, 5000));
        sendTo(broker.url("site/b/dose"), linesFor(11, 20));
        QVERIFY(watch.counts(200));
        QCOMPARE(watch.finish(), (Sizes{100, 100}));
    }

    void aRetainedOrRepeatedMessageChangesNoMap() {
        const auto mapAfter = [](int repeats) {
            Mosquitto broker;
            const ScratchFolder folder;
            const auto publish = [&](const char* text, const char* flag) {
                return quietly("mosquitto_pub", {"-h", "127.0.0.1", "-p", QString::number(broker.port), "-q", "1", "-t",
                                                 "dose", flag, "-m", text});
            };
            if (!broker.start() || publish("a,5,10,50,100", "-r") != 0)
                return std::string{};
            Program program{{"run", broker.url("dose").c_str(), "--window=10s", "--radius=200km", "--extent=9,49,12,51",
                             "--size=32", "--frames=1", "--out", folder.path("out").c_str()}};
            program.awaits("subscribed");
            for (int i = 0; i < repeats; ++i)
                publish("a,5,10,50,100", "--quiet");
            publish("b,5,11,50,1\nc,6,10.5,50.5,7\nd,6,11,49.5,3\ne,7,9.5,49.5,9\nb,15,11,50,1", "--quiet");
            program.finish();
            return contentsOf(folder.path("out/field-000000.tif"));
        };
        const std::string once = mapAfter(0);
        QVERIFY(!once.empty());
        QVERIFY(mapAfter(3) == once);
    }

    void mqttChecksCertificatesAndPasswords() {
        const ScratchFolder folder;
        const std::string certificate = folder.path("cert.pem"), key = folder.path("key.pem"),
                          users = folder.path("users");
        QCOMPARE(quietly("openssl", {"req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                                     "-days", "2", "-subj", "/CN=localhost", "-addext", "subjectAltName=IP:127.0.0.1",
                                     "-keyout", key.c_str(), "-out", certificate.c_str()}),
                 0);
        QCOMPARE(quietly("mosquitto_passwd", {"-c", "-b", users.c_str(), "ann", "hunter2"}), 0);
        Mosquitto broker{"certfile " + certificate + "\nkeyfile " + key + "\npassword_file " + users + "\n"};
        QVERIFY(broker.start());
        const std::string url = broker.url("dose", "mqtts://ann@127.0.0.1");

        Program untrusting{{"run", url.c_str()}, {"ISOFIELD_PASSWORD=hunter2"}};
        QCOMPARE(untrusting.finish(), 1);
        VERIFY_HAS(untrusting.err, "--ca-file");
        Program mistaken{{"run", url.c_str(), "--ca-file", certificate.c_str()}, {"ISOFIELD_PASSWORD=hunter3"}};
        QCOMPARE(mistaken.finish(), 1);
        VERIFY_HAS(mistaken.err, "not authorized");
        QVERIFY(!(untrusting.err + mistaken.err).contains("hunter"));

        const Options options{{"ca-file", certificate},
                              {"password-file", folder.write("password", "hunter2\r\n")},
                              {"record", folder.path("kept")}};
        Watch watch{{url}, options};
        QVERIFY(watch.reaches(LinkState::Connected));
        sendTo(url, linesFor(1, 10), parseSettings(options).live.link);
        QVERIFY(watch.counts(100));
        watch.feed->close();
        QVERIFY(contentsOf(folder.path("kept")).find("hunter") == std::string::npos);
    }

    void aBurstOfMessagesArrivesWhole() {
        Mosquitto broker;
        QVERIFY(broker.start());
        Watch watch{{broker.url("dose")}};
        QVERIFY(watch.reaches(LinkState::Connected));
        const ScratchFolder folder;
        QProcess publisher;
        publisher.setStandardInputFile(folder.write("lines", linesFor(1, 3600)).c_str());
        publisher.start("mosquitto_pub",
                        {"-h", "127.0.0.1", "-p", QString::number(broker.port), "-q", "1", "-t", "dose", "-l"});
        QVERIFY(publisher.waitForFinished(120'000));
        QVERIFY(watch.counts(36'000));
        QCOMPARE(watch.finish(), Sizes(360, 100));
    }

    void aStalledEngineLeavesMessagesWithTheBroker() {
        Mosquitto broker;
        QVERIFY(broker.start());
        Watch watch{{broker.url("dose")}, {}, false};
        QVERIFY(watch.reaches(LinkState::Connected));
        constexpr int seconds = 180'000; // more than isofield gathers
        sendTo(broker.url("dose"), linesFor(1, seconds));
        QVERIFY(eventually([&] { return !watch.source().reasons.empty(); }));
        watch.consume();
        QVERIFY(watch.counts(10ULL * seconds));
        QCOMPARE(watch.finish(), Sizes(seconds / 10, 100));
    }

    void aBareNumberIsAReadingOfItsTopicUnlessItWasRetained() {
        Mosquitto broker;
        QVERIFY(broker.start());
        const auto publish = [&](const char* topic, const char* text, const char* flag) {
            return quietly("mosquitto_pub", {"-h", "127.0.0.1", "-p", QString::number(broker.port), "-q", "1", "-t",
                                             topic, flag, "-m", text});
        };
        QCOMPARE(publish("air/a", "900", "-r"), 0);
        const ScratchFolder folder;
        Program program{{"run", broker.url("air/#").c_str(), "--window=1min", "--above=50", "--alert", "--size=32",
                         "--stations", folder.write("stations.csv", "id,lon,lat\nair/a,10,50\nair/b,11,50\n").c_str()}};
        QVERIFY(program.awaits("has no time, so its age is unknown"));
        QCOMPARE(publish("air/b", "60.5\n", "--quiet"), 0);
        QVERIFY(program.awaits(R"("sensor":"air/b")"));
        VERIFY_HAS(program.out, R"("peak":60.5)");
        QVERIFY(!program.out.contains("air/a"));
    }
};

const bool registered = registerSuite<TestBrokers>("brokers");

} // namespace isofield::brokers_suite

#include "tst_brokers.moc"
