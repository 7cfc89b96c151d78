#include "engine/model/tile_topics.h"
#include "tests/program.h"
#include "tests/sources/kafka_mock.h"
#include "tests/sources/watch.h"
#include "tests/support/scratch_folder.h"

namespace isofield::kafka_suite {

namespace {

using Sizes = std::vector<std::size_t>;

bool hasGap(const Watch& watch, const std::string& words) {
    const auto gaps = watch.source().gaps;
    return std::any_of(gaps.begin(), gaps.end(),
                       [&](const auto& gap) { return gap.second.find(words) != std::string::npos; });
}

} // namespace

class TestKafka : public QObject {
    Q_OBJECT

    ScratchFolder m_folder;
    // The mock waits out the session of a member that has left.
    std::string m_quick = m_folder.write("kafka", "session.timeout.ms=4000\nheartbeat.interval.ms=500\n");
    Options m_group{{"group", "watchers"}, {"kafka-config", m_quick}};

    [[nodiscard]] QStringList run(const KafkaMock& kafka) const {
        return {"run",          kafka.url().c_str(), "--window=10s", "--radius=100km",   "--extent=9,49,20,51",
                "--size=32",    "--above=50",        "--alert",      "--group=watchers", "--kafka-config",
                m_quick.c_str()};
    }

private Q_SLOTS:
    void init() {
#ifdef __SANITIZE_THREAD__
        QSKIP("GCC 12's ThreadSanitizer crashes in librdkafka's C11 threads");
#endif
    }

    void partitionsMergeIntoWholeWindows() {
        KafkaMock kafka;
        const auto sender = openSender(parseAddress(kafka.url()), {});
        for (int second = 1; second <= 200; ++second)
            sender->send(linesFor(second, second));
        sender->finish();
        Watch watch{{kafka.url()}};
        QVERIFY(watch.counts(2000));
        QCOMPARE(watch.source().detail, "reading 3 partitions");
        QCOMPARE(watch.finish(), Sizes(20, 100));
    }

    /// Two partitions stay empty, and must not hold the windows for `--stale`.
    void aGroupGoesOnAtTheFirstMessageThatAWindowNeeds() {
        KafkaMock kafka;
        for (int second = 1; second <= 1000; ++second)
            QVERIFY(kafka.produce(0, linesFor(second, second) + (second == 595 ? "3,595.5,13,50,900\n" : "")));
        QVERIFY(kafka.flush());
        Program first{run(kafka) + QStringList{"--frames=5", "--stale=1h"}};
        QCOMPARE(first.finish(), 0);
        Program second{run(kafka) + QStringList{"--frames=70", "--stale=1h"}};
        QCOMPARE(second.finish(), 0);
        VERIFY_HAS(second.out, R"("peak":900)");
        QList<QJsonObject> frames = second.lines();
        frames.removeIf([](const QJsonObject& line) { return line["type"] != "frame"; });
        QCOMPARE(frames.at(0)["end"], "1970-01-01T00:00:50Z");
        QCOMPARE(frames.at(0)["samples"], 100);
    }

    /// A straggler is read again, and so is half of the window before the last.
    void aRestartGivesNoWindowInPart() {
        KafkaMock kafka;
        for (int second = 1; second <= 200; ++second)
            QVERIFY(kafka.produce(0, linesFor(second, second) + (second == 45 ? "3,25.5,13,50,9\n" : "")));
        QVERIFY(kafka.flush());
        const QStringList job = run(kafka) + QStringList{"--stale=1h", "--slide=5s", "--lateness=2s"};
        QCOMPARE(Program{job + QStringList{"--frames=10"}}.finish(), 0);
        Program second{job + QStringList{"--frames=1"}};
        QCOMPARE(second.finish(), 0);
        QList<QJsonObject> frames = second.lines();
        frames.removeIf([](const QJsonObject& line) { return line["type"] != "frame"; });
        QCOMPARE(frames.at(0)["end"], "1970-01-01T00:00:50Z");
        QCOMPARE(frames.at(0)["samples"], 100);
    }

    void aPartitionOutOfReachHoldsItsWindowsAndIsAnAlert() {
        KafkaMock kafka{3};
        QVERIFY(kafka.produce(0, linesFor(1, 55) + "9,56,19,50,700\n"));
        QVERIFY(kafka.produce(2, "far,25,15,49.5,900\n"));
        QVERIFY(kafka.flush());
        rd_kafka_mock_broker_set_down(kafka.cluster, 3);
        Program program{run(kafka) + QStringList{"--stale=1s"}};
        QVERIFY(program.awaits("its leaders): partition 2 cannot be reached"));
        QVERIFY(program.awaits(R"("peak":700)"));
        rd_kafka_mock_broker_set_up(kafka.cluster, 3);
        QVERIFY(program.awaits(R"("sensor":"far")"));
        QVERIFY(program.awaits(R"("state":"cleared","rule":"source incomplete")"));
        program.signal(SIGINT);
        QCOMPARE(program.finish(), 1);
        QCOMPARE(program.lines().back()["late"], 0);
    }

    void theFirstReadingOfAnEmptyPartitionRaisesAnAlertThoughItIsLate() {
        KafkaMock kafka;
        QVERIFY(kafka.produce(0, linesFor(1, 55)) && kafka.flush());
        Program program{run(kafka) + QStringList{"--stale=1s"}};
        QVERIFY(program.awaits(R"("type":"frame","frame":4)"));
        QVERIFY(program.awaits("stale source"));
        QVERIFY(kafka.produce(2, "far,25,15,49.5,900\n") && kafka.flush());
        QVERIFY(program.awaits(R"("sensor":"far")"));
    }

    void aWorkerReadsOnlyTheTopicsOfItsTiles() {
        KafkaMock kafka;
        const std::string url = kafka.url() + "-{tile:3}";
        const TileTopics tiles = TileTopics::of(parseAddress(url)).value();
        const auto sender = openSender(parseAddress(kafka.url()), {});
        for (int second = 1; second <= 45; ++second)
            for (const int lon : {-1, 1, 100}) {
                sender->setTopic(tiles.topicAt({double(lon), 50}));
                sender->send(std::to_string(lon + 1) + "," + std::to_string(second) + "," + std::to_string(lon) +
                             ",50,1\n");
            }
        sender->finish();
        Program program{{"run", url.c_str(), "--window=10s", "--radius=200km", "--extent=0.5,49,3,51", "--size=32",
                         "--frames=4", "--stale=1h"}};
        QCOMPARE(program.finish(), 0);
        for (const QJsonObject& line : program.lines())
            QVERIFY(line["type"] != "frame" || line["samples"] == 20);
        QCOMPARE(program.lines().back()["used"], 90);
    }

    void aRebalanceReadsNothingTwiceAndAnotherMembersShareIsAGap() {
        KafkaMock kafka;
        for (int second = 1; second <= 30; ++second)
            QVERIFY(kafka.produce(second % 3, linesFor(second, second)));
        QVERIFY(kafka.flush());
        Watch watch{{kafka.url()}, m_group};
        QVERIFY(watch.counts(300));
        {
            const Watch rival{{kafka.url()}, m_group};
            QVERIFY(eventually([&] { return hasGap(watch, "another member"); }));
        }
        QVERIFY(eventually([&] { return watch.source().gaps.empty(); }));
        for (int second = 31; second <= 33; ++second)
            QVERIFY(kafka.produce(second % 3, linesFor(second, second)));
        QVERIFY(watch.counts(330));
        QCOMPARE(watch.finish(), (Sizes{100, 100, 100, 30}));
        QCOMPARE(watch.feed->rows({}), RowCounts{.used = 330});
    }

    void messagesLostToRetentionAreAGap() {
        KafkaMock kafka;
        for (int second = 1; second <= 100; ++second)
            QVERIFY(kafka.produce(0, linesFor(second, second)));
        QVERIFY(kafka.flush());
        Program first{run(kafka) + QStringList{"--frames=5"}};
        QCOMPARE(first.finish(), 0);
        const std::string padding = std::string(250'000, ' ') + '\n';
        for (int piece = 0; piece < 16; ++piece) // the mock keeps 5 MB
            QVERIFY(kafka.produce(0, linesFor(200 + piece, 200 + piece).append(padding).append(padding)) &&
                    kafka.flush());
        const Watch watch{{kafka.url()}, m_group};
        QVERIFY(eventually([&] { return hasGap(watch, "the broker deleted"); }));
    }

    void theTimeOfArrivalIsTheRecordsOwn() {
        KafkaMock kafka;
        for (std::int64_t second = 1; second <= 30; ++second)
            QVERIFY(kafka.produce(1, R"({"id":"a","lon":10,"lat":50,"value":1})", 1'000'000'000'000 + 1000 * second));
        QVERIFY(kafka.flush());
        Watch watch{{kafka.url()}, {{"time", "arrival"}}};
        QVERIFY(watch.counts(30));
        const Sizes sizes = watch.finish();
        QCOMPARE((Sizes{sizes.at(0), sizes.at(1), sizes.at(2)}), Sizes(3, 10));
    }

    void aBrokerThatIsDownIsRiddenOut() {
        const KafkaMock kafka;
        Watch watch{{kafka.url()}};
        QVERIFY(watch.reaches(LinkState::Connected));
        rd_kafka_mock_broker_set_down(kafka.cluster, 1);
        QVERIFY(watch.reaches(LinkState::Retrying));
        rd_kafka_mock_broker_set_up(kafka.cluster, 1);
        sendTo(kafka.url(), linesFor(1, 10));
        QVERIFY(watch.counts(100));
        QCOMPARE(watch.source().state, LinkState::Connected);
    }
};

const bool registered = registerSuite<TestKafka>("kafka");

} // namespace isofield::kafka_suite

#include "tst_kafka.moc"
