#pragma once

#include "engine/base/errors.h"
#include "engine/model/address.h"
#include "engine/model/live_options.h"

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <stop_token>
#include <string_view>

namespace isofield {

// Transports move bytes, and know nothing of readings.

enum class LinkState { Connecting, Listening, Connected, Retrying, Ended, Failed };

/// One stream of bytes within a source, such as a client's connection.
enum class ChannelId : std::uint64_t {};

enum class ChannelEnd {
    /// The channel ended as a file does, so its last line needs no line end.
    Whole,
    /// The channel broke off, perhaps in the middle of a line.
    Broken,
    /// The channel broke off, and the next channel goes on where this one stopped.
    Rotated,
};

struct Message {
    static constexpr std::size_t largest = std::size_t{16} << 20;

    std::string_view payload;
    std::string_view topic{};
    /// The Kafka partition, or the number of an MQTT source's tile. Each partition has its own order.
    std::optional<int> partition{};
    /// The broker kept this message from some earlier time.
    bool retained = false;
    /// The payload is a server's whole answer, which may repeat rows of the one before.
    bool polled = false;
    /// The answer has further pages, the last of which is followed by a polled message without this mark.
    bool hasMore = false;
    /// When a broker took the message, which then stands for the time of its arrival.
    std::optional<Time> stamp{};
    /// Where the partition goes on after this message. Set if the broker is to be told what has been used.
    std::optional<std::int64_t> nextOffset{};
};

/// Where a receiver puts what it gets. A call may wait for the engine, if the receiver can wait.
class Inbox {
public:
    virtual ~Inbox() = default;

    virtual void setState(LinkState state, const std::string& detail) = 0;
    virtual void addBytes(ChannelId channel, std::string_view bytes) = 0;
    virtual void endChannel(ChannelId channel, ChannelEnd how) = 0;
    virtual void addMessage(const Message& message) = 0;
    virtual void setPartition(int partition, bool assigned) = 0;
    /// Says that the broker has just had no more messages in the partition.
    virtual void reachEnd(int partition) = 0;
    /// Says why a part of the source cannot be had; an empty `problem` once it can.
    virtual void setGap(const std::string& part, const std::string& problem) = 0;
    /// Counts messages that never reached the receiver.
    virtual void addLost(std::uint64_t count) = 0;
    /// Passes on what has gathered. Receivers call it after each burst, and several times a second while idle.
    virtual void flush() = 0;

    struct Session {
        /// The broker remembers an earlier connection.
        bool wasKept = false;
        /// Tells the receiver of a message that an earlier run has had, and sets its partition.
        std::function<void(Message&)> recall;
        /// For this long, messages that were under way at the end of that connection may come behind newer ones.
        Duration redelivery{};
    };
    /// Says that a broker has accepted the connection. Precedes any message.
    virtual void openSession(const Session& session) = 0;
    /// Precedes the receipts for the messages so far, after which the broker will not deliver them again.
    virtual void secureMessages() = 0;

    /// Says that an earlier run had given the windows up to this end. Precedes any message.
    virtual void resume(Time lastEnd) = 0;

    struct Wishes {
        /// For some partitions, the offset before which no message will be needed again.
        std::map<int, std::int64_t> used{};
        /// The partitions that should not be read for now.
        std::set<int> paused{};
        /// The end of the last window that was given, to be kept with `used` for a restart.
        Time lastEnd = dawnOfTime;
    };
    [[nodiscard]] virtual Wishes takeWishes() = 0;
    /// Whether an answer that has not changed is news, since its readings take the time of their arrival.
    [[nodiscard]] virtual bool wantsRepeats() const = 0;
};

class Receiver {
public:
    virtual ~Receiver() = default;

    /// Whether the other side slows down when it is not read. Otherwise what is not read in time is lost uncounted.
    [[nodiscard]] virtual bool canWait() const { return true; }
    /// Whether the other side keeps only so much for a receiver that waits, which should then wait as late as it can.
    [[nodiscard]] virtual bool keepsLittle() const { return false; }
    /// Names a session that lasts between runs with a broker that forgets what it has delivered. Otherwise empty.
    [[nodiscard]] virtual std::string lastingSession() const { return {}; }
    /// The port of a receiver that listens.
    [[nodiscard]] virtual std::optional<int> port() const { return std::nullopt; }
    /// Receives until the source ends or `stop` is triggered. Retries after passing faults; others throw an Error.
    virtual void run(Inbox& inbox, const std::stop_token& stop) = 0;
};

/// Opens a live source. A listener's port is bound on return. Throws an Error.
[[nodiscard]] std::unique_ptr<Receiver> openReceiver(const Address& address, const LinkOptions& options);

/// Sends lines of text. Every call throws IoError.
class Sender {
public:
    virtual ~Sender() = default;

    /// Whether the lines go into one stream, which needs a header; otherwise they go in messages without.
    [[nodiscard]] virtual bool isStream() const { return false; }
    /// Makes a broker's sender send to this topic from now on.
    virtual void setTopic(const std::string& /*topic*/) {}
    /// Takes whole lines, and waits while the other side is behind.
    virtual void send(std::string_view lines) = 0;
    /// Keeps the link alive for this long.
    virtual void idle(Duration duration, const std::stop_token& stop);
    /// Waits until all has been delivered, as far as the transport tells.
    virtual void finish() {}
};

/// The other side has answered, and has not taken a message.
class Declined final : public Error {
public:
    Declined(const std::string& cause, bool forGood, Duration wait = {})
        : Error{"", cause, ""}, isFinal{forGood}, retryAfter{wait} {}
    [[nodiscard]] int exitStatus() const override { return 1; }

    /// The same message will never be taken.
    bool isFinal;
    /// How long the other side has asked to be left alone.
    Duration retryAfter;
};

/// Sends one JSON message to a webhook or an MQTT topic, and returns a webhook's answer once the other side has taken
/// the message. A webhook gets `id`, if there is one, as its Idempotency-Key. Throws Declined or another Error, which
/// holds no secret.
std::string post(const Address& address, const LinkOptions& options, const std::string& id, const std::string& body,
                 const std::stop_token& stop);
/// The body of an HTTP address. Throws as `post` does.
[[nodiscard]] std::string fetch(const Address& address, const LinkOptions& options, const std::stop_token& stop);

/// Opens a sender to a TCP, UDP, MQTT or Kafka address. Throws an Error.
[[nodiscard]] std::unique_ptr<Sender> openSender(const Address& address, const LinkOptions& options);

} // namespace isofield
