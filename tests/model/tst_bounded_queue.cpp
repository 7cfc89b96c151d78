#include "engine/base/bounded_queue.h"
#include "tests/suites.h"

#include <future>

namespace isofield::bounded_queue_suite {

namespace {

using Queue = BoundedQueue<int>;

constexpr int rounds = 50'000;

/// Runs both sides on threads of their own. False if either still sleeps after two minutes, and has to be stopped.
bool bothFinish(const std::function<void(std::stop_token)>& first, const std::function<void(std::stop_token)>& second) {
    std::stop_source stop;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes{2};
    const std::array sides{std::async(std::launch::async, first, stop.get_token()),
                           std::async(std::launch::async, second, stop.get_token())};
    for (const std::future<void>& side : sides)
        if (side.wait_until(deadline) != std::future_status::ready)
            stop.request_stop();
    return !stop.stop_requested();
}

} // namespace

class TestBoundedQueue : public QObject {
    Q_OBJECT

private Q_SLOTS:
    /// Only one item is under way, so no later push makes up for a lost wake-up.
    void everyPushWakesTheConsumer() {
        Queue there{1}, back{1};
        int echoed = 0;
        QVERIFY(bothFinish(
            [&](const std::stop_token& stop) {
                while (echoed < rounds && there.tryPush(std::make_shared<int>(echoed)) && *back.pop(stop) == echoed)
                    ++echoed;
                there.close();
            },
            [&](const std::stop_token& stop) {
                while (const Queue::Pointer item = there.pop(stop))
                    back.push(item, stop);
            }));
        QCOMPARE(echoed, rounds);
    }

    /// With room for one item, the sides keep falling asleep in turn.
    void everyPopWakesTheProducer() {
        Queue queue{1};
        int inOrder = 0;
        QVERIFY(bothFinish(
            [&](const std::stop_token& stop) {
                for (int number = 0; number < rounds; ++number)
                    queue.push(std::make_shared<int>(number), stop);
            },
            [&](const std::stop_token& stop) {
                for (int number = 0; number < rounds; ++number) {
                    const Queue::Pointer item = queue.tryPop();
                    inOrder += *(item ? item : queue.pop(stop)) == number;
                }
            }));
        QCOMPARE(inOrder, rounds);
    }

    void closingWakesTheConsumerAndLosesNoItem() {
        for (int round = 0; round < 500; ++round) {
            Queue queue{1};
            int taken = 0;
            QVERIFY(bothFinish(
                [&](const std::stop_token& stop) {
                    while (queue.pop(stop))
                        ++taken;
                },
                [&](const std::stop_token& stop) {
                    queue.push(std::make_shared<int>(round), stop);
                    queue.close();
                }));
            QCOMPARE(taken, 1);
            QVERIFY(queue.isReady());
        }
    }
};

const bool registered = registerSuite<TestBoundedQueue>("bounded_queue");

} // namespace isofield::bounded_queue_suite

#include "tst_bounded_queue.moc"
