#pragma once

#include "engine/base/clock.h"
#include "engine/io/store/journal.h"
#include "engine/pipeline/alerting/target.h"

#include <deque>
#include <thread>

namespace isofield {

/// Sends one target its messages in order, from a thread of its own. It tries a message again until the target takes it
/// or refuses it for good. Any thread may call it.
class DeliveryQueue {
public:
    /// A target that has taken no message for this long is failing.
    static constexpr Duration grace = std::chrono::seconds{3};

    /// Called on the queue's thread.
    struct Listener {
        std::function<void(Journal::Receipt)> receipt;
        NoticeSink notice;
        /// The open alerts, for a target that must be told that the monitor still runs. Unset in a replay.
        std::function<std::vector<AlertRecord>()> openAlerts;
    };

    DeliveryQueue(std::unique_ptr<Target> target, Listener listener, std::shared_ptr<Clock> clock);
    ~DeliveryQueue();

    [[nodiscard]] const Target& target() const { return *m_target; }
    void add(Journal::Message message);
    /// Why the target is failing; empty if it is not. A refusal counts until the target takes another message.
    [[nodiscard]] std::string problem() const;
    [[nodiscard]] std::size_t waiting() const;
    [[nodiscard]] bool hasRefused() const;

    /// Returns when all is sent, or nothing has been for `patience` beyond a short Retry-After. A message that is left
    /// is then a problem. With `signsOff`, the target is told that the monitor ends on purpose.
    void drain(Duration patience, bool signsOff);

private:
    using Lock = std::unique_lock<std::mutex>;

    void serve();
    /// Does one exchange with the target, without the lock. Returns whether it is done with, for good or ill.
    bool attempt(Lock& lock, const std::function<void()>& exchange, std::string& refusal);

    std::unique_ptr<Target> m_target;
    Listener m_listener;
    std::shared_ptr<Clock> m_clock;

    mutable std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<Journal::Message> m_messages;
    std::uint64_t m_finished = 0;
    /// When the exchange in hand will have failed for too long, and when it is next tried.
    std::optional<Clock::Instant> m_overdueAt;
    Clock::Instant m_nextTry;
    Clock::Instant m_askedToWaitUntil;
    Duration m_pause{};
    std::string m_failure;
    std::string m_refusal;
    bool m_hasRefused = false;
    bool m_owesSignOff = false;
    bool m_isDraining = false;
    bool m_hasDrained = false;
    std::stop_source m_ending;
    std::thread m_thread;
};

} // namespace isofield
