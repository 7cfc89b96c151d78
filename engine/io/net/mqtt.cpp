#include "engine/io/net/links.h"
#include "engine/io/net/mqtt_client.h"

#include <mosquitto.h>

#include <unordered_map>
#include <utility>

namespace isofield {
namespace {

using namespace std::chrono_literals;

/// Connects under version 5 where the broker has it.
std::unique_ptr<MqttClient> connectToMqtt(const Address& address, const LinkOptions& options,
                                          MqttClient::Session session, const std::stop_token& stop) {
    try {
        session.isVersion5 = true;
        return std::make_unique<MqttClient>(address, options, session, stop);
    } catch (const IoError&) { // a broker without version 5 says so, or just hangs up
        session.isVersion5 = false;
        return std::make_unique<MqttClient>(address, options, session, stop);
    }
}

class MqttSubscriber final : public Receiver {
public:
    MqttSubscriber(Address address, LinkOptions options)
        : m_address{std::move(address)}, m_options{std::move(options)}, m_clientId{groupOf(m_options)} {
        if (mosquitto_sub_topic_check(m_address.path.c_str()) != MOSQ_ERR_SUCCESS)
            throw UsageError{m_address.name, "the topic is malformed",
                             "+ stands for one whole level, and # only for the last"};
        std::ignore = passwordFor(m_address, m_options);
        // Two subscriptions under one client id would throw each other out.
        if (!m_options.group.empty())
            m_clientId += "-" + m_address.path;
    }

    [[nodiscard]] bool keepsLittle() const override { return true; }

    void run(Inbox& inbox, const std::stop_token& stop) override {
        while (!stop.stop_requested()) {
            try {
                listen(inbox, stop);
                forgetSession();
            } catch (const MqttClient::Refused& refusal) {
                if (!m_everSubscribed)
                    throw;
                retryAfter(refusal, inbox, stop);
            } catch (const IoError& fault) {
                // The link may have been given up in the middle of a message that takes longer than the keep-alive.
                if (const auto last = std::exchange(m_lastMessage, {});
                    last && std::chrono::steady_clock::now() - *last >= 1s * m_keepAliveSeconds)
                    m_keepAliveSeconds = std::min(2 * m_keepAliveSeconds, 960);
                retryAfter(fault, inbox, stop);
            }
        }
    }

private:
    void listen(Inbox& inbox, const std::stop_token& stop) {
        const auto onMessage = [&](const Message& message) {
            if (!repeatsLast(message))
                inbox.addMessage(message);
        };
        const auto client =
            connectToMqtt(m_address, m_options, {m_clientId, true, onMessage, false, m_keepAliveSeconds}, stop);
        client->subscribe(stop);
        m_everSubscribed = true;
        inbox.setState(LinkState::Connected, "subscribed");
        m_lastMessage = std::chrono::steady_clock::now();
        pumpUntil(stop, [&](int timeoutMs) {
            const bool any = client->pump(timeoutMs);
            for (int count = 0; any && count < 1000 && client->pump(0); ++count) {
            }
            inbox.flush();
            if (any)
                m_lastMessage = std::chrono::steady_clock::now();
            return any;
        });
    }

    /// Each new subscription brings each topic's retained message again.
    bool repeatsLast(const Message& message) {
        if (m_lastOnTopic.size() == std::size_t{1} << 20)
            m_lastOnTopic.clear();
        const std::hash<std::string_view> hash;
        return std::exchange(m_lastOnTopic[hash(message.topic)], hash(message.payload)) == hash(message.payload) &&
               message.retained;
    }

    /// The broker would go on keeping messages for a made-up name.
    void forgetSession() const {
        if (m_options.group.empty())
            MqttClient{m_address, m_options, {m_clientId}, {}}.pump(0);
    }

    static void retryAfter(const Error& fault, Inbox& inbox, const std::stop_token& stop) {
        if (!stop.stop_requested())
            inbox.setState(LinkState::Retrying, fault.cause());
        idleFor(1s, inbox, stop);
    }

    Address m_address;
    LinkOptions m_options;
    std::string m_clientId;
    bool m_everSubscribed = false;
    int m_keepAliveSeconds = MqttClient::Session{}.keepAliveSeconds;
    std::optional<std::chrono::steady_clock::time_point> m_lastMessage; // of the present connection
    std::unordered_map<std::size_t, std::size_t> m_lastOnTopic;         // hashes
};

class MqttPublisher final : public Sender {
public:
    MqttPublisher(const Address& address, const LinkOptions& options) : m_client{address, options, {groupOf({})}, {}} {}

    void send(std::string_view lines) override {
        while (!lines.empty()) {
            m_client.publish(takeLines(lines, std::size_t{32} << 10));
            m_client.awaitReceipts(8);
        }
    }

    void idle(Duration duration, const std::stop_token& stop) override {
        const auto end = std::chrono::steady_clock::now() + duration;
        for (auto left = duration; left > 0s && !stop.stop_requested();
             left = std::chrono::floor<Duration>(end - std::chrono::steady_clock::now()))
            m_client.pump(int(std::min<std::int64_t>(left / 1ms + 1, patienceMs)));
    }

    void finish() override { m_client.awaitReceipts(0); }

private:
    MqttClient m_client;
};

} // namespace

std::unique_ptr<Receiver> subscribeToMqtt(const Address& address, const LinkOptions& options) {
    return std::make_unique<MqttSubscriber>(address, options);
}

void postToMqtt(const Address& address, const LinkOptions& options, const std::string& body,
                const std::stop_token& stop) {
    const auto client = connectToMqtt(address, options, {groupOf({})}, stop);
    client->publish(body);
    client->awaitReceipts(0, stop);
}

std::unique_ptr<Sender> publishToMqtt(const Address& address, const LinkOptions& options) {
    if (mosquitto_pub_topic_check(address.path.c_str()) != MOSQ_ERR_SUCCESS)
        throw UsageError{address.name, "nothing can be sent to a wildcard", "name one topic"};
    return std::make_unique<MqttPublisher>(address, options);
}

} // namespace isofield
