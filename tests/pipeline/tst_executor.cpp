#include "engine/base/bounded_queue.h"
#include "engine/base/text.h"
#include "engine/exec/executor.h"
#include "tests/suites.h"
#include "tests/support/csv_job.h"
#include "tests/support/manual_clock.h"

#include <deque>

namespace isofield::executor_suite {

using namespace std::chrono_literals;

namespace {

/// An executor on readings at 10, 20, 30 and 40 seconds and a year later, whose events can be awaited one by one.
class Rig {
public:
    explicit Rig(bool clockJumps) : clock{std::make_shared<ManualClock>(clockJumps)} {
        const auto frame = [this](const Frames& frames) {
            const FramePtr& f = frames.at(0);
            if (failing)
                throw IoError{"", "disk full", ""};
            note(QString{"frame %1 to %2 s, %3 readings, %4 regions, at %5 ms"}
                     .arg(f->number)
                     .arg(f->end.time_since_epoch() / 1s)
                     .arg(f->samples)
                     .arg(f->regions.size())
                     .arg(clock->now().time_since_epoch() / 1ms));
        };
        const auto stopped = [this](const std::exception_ptr& failure) {
            executor->pause();
            note(failure ? failureOf([&] { std::rethrow_exception(failure); }) : "stopped");
        };
        executor.emplace(job.pool, Executor::Options{.clock = clock});
        subscription = std::make_shared<Subscription>(bound(), SubscriptionListener{frame, stopped});
        executor->subscribe(subscription);
        executor->start();
    }
    ~Rig() { executor.reset(); }

    void change(const std::string& option, const std::string& text) {
        job.options[option] = text;
        executor->replace(*subscription, bound());
    }

    BoundPlans bound() { return {{job.fit().plan}, job.planner.sources().feeds()}; }

    QString next() {
        std::unique_lock lock{m_mutex};
        if (!m_arrived.wait_for(lock, 60s, [&] { return !m_events.empty(); }))
            return "nothing";
        QString event = m_events.front();
        m_events.pop_front();
        return event;
    }

    CsvJob job{{"time,lon,lat,value\n10,1,1,1\n20,1,1,2\n30,1,1,3\n40,1,1,4\n31536000,1,1,5\n"},
               {{"window", "10s"}, {"size", "8"}, {"above", "9"}}};
    std::shared_ptr<ManualClock> clock;
    std::atomic<bool> failing = false;
    SubscriptionPtr subscription;
    std::optional<Executor> executor;

private:
    void note(const QString& event) {
        const std::lock_guard lock{m_mutex};
        m_events.push_back(event);
        m_arrived.notify_all();
    }

    std::mutex m_mutex;
    std::condition_variable m_arrived;
    std::deque<QString> m_events;
};

} // namespace

class TestExecutor : public QObject {
    Q_OBJECT
private Q_SLOTS:
    void keepsPaceAndSkipsGaps() {
        Rig rig{true};
        rig.executor->setPace({20});
        rig.executor->play();
        QCOMPARE(rig.next(), "frame 0 to 10 s, 1 readings, 0 regions, at 0 ms");
        for (const char* time : {"at 500 ms", "at 1000 ms", "at 1500 ms"})
            QVERIFY(rig.next().endsWith(time));
        QCOMPARE(rig.next(), "frame 4 to 50 s, 0 readings, 0 regions, at 2000 ms");
        QCOMPARE(rig.next(), "frame 5 to 31536000 s, 1 readings, 0 regions, at 2500 ms");
        QCOMPARE(rig.next(), "stopped");
    }

    void showsANewPlanAtTheSameMomentWhilePaused() {
        Rig rig{false};
        rig.executor->seek(Time{25s});
        QCOMPARE(rig.next(), "frame 0 to 30 s, 1 readings, 0 regions, at 0 ms");
        rig.executor->step();
        QCOMPARE(rig.next(), "frame 1 to 40 s, 1 readings, 0 regions, at 0 ms");
        rig.change("above", "3.5");
        QCOMPARE(rig.next(), "frame 1 to 40 s, 1 readings, 1 regions, at 0 ms");
        rig.change("window", "30s");
        QCOMPARE(rig.next(), "frame 1 to 60 s, 1 readings, 1 regions, at 0 ms");
        rig.change("window", "40s");
        QCOMPARE(rig.next(), "frame 1 to 40 s, 4 readings, 1 regions, at 0 ms");
    }

    void afterASeekRegionsTakeTheIdsAndAgesOfPlaying() {
        // One region lasts from the second window on, and another comes and goes before the seek.
        std::string csv = "id,time,x,y,value\n";
        for (int window = 1; window <= 12; ++window)
            csv += join({"a,", std::to_string(10 * window), ",1000,1000,", window == 1 ? "99" : "0", "\nb,",
                         std::to_string(10 * window), ",9000,1000,", window > 1 ? "99" : "0", "\n"},
                        "");
        CsvJob job{
            {csv},
            {{"source-crs", "EPSG:32654"}, {"window", "10s"}, {"radius", "2km"}, {"size", "32"}, {"above", "50"}}};
        const std::vector<Frame> played = job.frames();
        Frames frames, retracked;
        std::promise<void> done;
        Executor executor{job.pool};
        executor.subscribe(std::make_shared<Subscription>(
            BoundPlans{{job.fit().plan}, job.planner.sources().feeds()},
            SubscriptionListener{.frames = [&](const Frames& more) { frames.push_back(more.at(0)); },
                                 .stopped = [&](const std::exception_ptr&) { done.set_value(); },
                                 .retracked = [&](const Frames& more) { retracked.push_back(more.at(0)); }},
            Subscription::Options{.tracksFromStart = true}));
        executor.seek(Time{100s});
        executor.finish();
        executor.start();
        QVERIFY(done.get_future().wait_for(60s) == std::future_status::ready);

        QCOMPARE(frames.size(), 1U);
        QVERIFY(frames[0]->regions.at(0).ageAtLeast);
        const Region &sought = retracked.at(0)->regions.at(0), &wanted = played.at(9).regions.at(0);
        QCOMPARE(wanted.age, 80s);
        QCOMPARE(sought.age, 80s);
        QCOMPARE(sought.id, 2);
        QVERIFY(!sought.ageAtLeast);
        QCOMPARE(sought.growthKm2PerHour, wanted.growthKm2PerHour);
    }

    void finishesWithoutWaitingForTheClock() {
        Rig rig{false};
        rig.executor->setPace({1});
        rig.executor->play();
        QVERIFY(rig.next().startsWith("frame 0"));
        rig.executor->finish();
        QCOMPARE(rig.next(), "stopped");
    }

    void reportsAFailureAndCanGoOn() {
        Rig rig{true};
        rig.failing = true;
        rig.executor->play();
        QCOMPARE(rig.next(), "1 disk full");
        rig.failing = false;
        rig.executor->step();
        QVERIFY(rig.next().startsWith("frame 1 to 20 s"));
    }

    void theQueueIsBoundedAndKeepsOrder() {
        BoundedQueue<const ReadingBatch> queue{2};
        std::stop_source stopped;
        stopped.request_stop();
        const auto paneOf = [](int number) {
            ReadingBatch batch;
            batch.add({.value = float(number)});
            return std::make_shared<const ReadingBatch>(batch);
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = queue.pop(stopped.get_token()));
        QVERIFY(queue.push(paneOf(0), {}) && queue.push(paneOf(1), {}));
        QVERIFY(!queue.push(paneOf(2), stopped.get_token()));

        const std::jthread producer{[&](const std::stop_token& stop) {
            for (int number = 2; number < 2000; ++number)
                queue.push(paneOf(number), stop);
            queue.close(std::make_exception_ptr(IoError{"", "cut off", ""}));
        }};
        for (int number = 0; number < 2000; ++number)
            QCOMPARE(queue.pop({})->value[0], float(number));
        QCOMPARE(failureOf([&] { std::ignore = queue.pop({}); }), "1 cut off");
    }
};

const bool registered = registerSuite<TestExecutor>("executor");

} // namespace isofield::executor_suite

#include "tst_executor.moc"
