#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/base/text_file.h"
#include "engine/io/net/links.h"

#include <librdkafka/rdkafka.h>

#include <array>
#include <map>
#include <set>
#include <utility>

namespace isofield {
namespace {

using Properties = std::map<std::string, std::string>;
using Client = std::unique_ptr<rd_kafka_t, void (*)(rd_kafka_t*)>;
using Configuration = std::unique_ptr<rd_kafka_conf_t, void (*)(rd_kafka_conf_t*)>;

void addPropertiesIn(const std::string& path, Properties& properties) {
    std::string text;
    TextFile{path}.readLines(text, std::size_t{1} << 20);
    std::erase(text, '\r');
    std::size_t number = 0;
    for (const std::string_view line : split(text, '\n')) {
        ++number;
        if (line.empty() || line.starts_with('#'))
            continue;
        const std::size_t equals = line.find('=');
        if (equals == line.npos)
            throw IoError{path + ":" + std::to_string(number), "the line has no '='", "write each as property=value"};
        properties[std::string{trimmed(line.substr(0, equals))}] = trimmed(line.substr(equals + 1));
    }
}

Configuration configure(const Address& address, const LinkOptions& options, Properties properties) {
    properties.insert(
        {{"bootstrap.servers", address.host}, {"client.id", "isofield"}, {"reconnect.backoff.max.ms", "2000"}});
    properties["security.protocol"] =
        std::string{address.user.empty() ? "" : "sasl_"} + (address.secure ? "ssl" : "plaintext");
    if (!address.user.empty())
        properties.insert({{"sasl.mechanism", "PLAIN"},
                           {"sasl.username", address.user},
                           {"sasl.password", passwordFor(address, options).value_or("")}});
    for (const auto& [name, path] : {std::pair{"ssl.ca.location", options.caFile},
                                     {"ssl.certificate.location", options.certFile},
                                     {"ssl.key.location", options.keyFile}})
        if (address.secure && !path.empty())
            properties[name] = path;
    if (!options.kafkaConfig.empty())
        addPropertiesIn(options.kafkaConfig, properties);

    Configuration configuration{rd_kafka_conf_new(), rd_kafka_conf_destroy};
    rd_kafka_conf_set_log_cb(configuration.get(), nullptr);
    // The library's own account would quote the value, which may be a secret.
    for (const auto& [name, value] : properties)
        if (rd_kafka_conf_set(configuration.get(), name.c_str(), value.c_str(), nullptr, 0) != RD_KAFKA_CONF_OK)
            throw IoError{options.kafkaConfig.empty() ? address.name : options.kafkaConfig,
                          "librdkafka refuses the property " + inQuotes(name) + " or its value",
                          "see its CONFIGURATION.md"};
    return configuration;
}

Client start(rd_kafka_type_t type, Configuration configuration, const Address& address) {
    std::array<char, 512> reason{};
    Client client{rd_kafka_new(type, configuration.get(), reason.data(), reason.size()), rd_kafka_destroy};
    if (!client)
        throw IoError{address.name, reason.data(), "check the user, the password and the certificates"};
    std::ignore = configuration.release(); // the client now owns the configuration
    return client;
}

std::string reasonFor(rd_kafka_resp_err_t fault) {
    const std::string_view text = rd_kafka_err2str(fault);
    return lowerCase(trimmed(text.substr(text.find(':') + 1)));
}

class KafkaConsumer final : public Receiver {
public:
    KafkaConsumer(const Address& address, const LinkOptions& options) : m_address{address} {
        Configuration configuration = configure(address, options,
                                                {{"group.id", groupOf(options)},
                                                 {"enable.auto.commit", options.group.empty() ? "false" : "true"},
                                                 {"auto.offset.reset", "earliest"},
                                                 {"enable.partition.eof", "true"},
                                                 {"session.timeout.ms", "10000"},
                                                 {"max.poll.interval.ms", "86400000"}, // the engine may be slow
                                                 {"topic.metadata.refresh.interval.ms", "2000"},
                                                 {"queued.max.messages.kbytes", "16384"},
                                                 {"fetch.wait.max.ms", "100"}});
        rd_kafka_conf_set_opaque(configuration.get(), this);
        rd_kafka_conf_set_rebalance_cb(configuration.get(), &KafkaConsumer::onRebalance);
        rd_kafka_conf_set_error_cb(configuration.get(), [](rd_kafka_t*, int fault, const char*, void* consumer) {
            // One broker of several may come and go, which the library rides out.
            if (fault != RD_KAFKA_RESP_ERR__TRANSPORT && fault != RD_KAFKA_RESP_ERR__RESOLVE)
                static_cast<KafkaConsumer*>(consumer)->m_fault = rd_kafka_resp_err_t(fault);
        });
        m_client = start(RD_KAFKA_CONSUMER, std::move(configuration), address);
        rd_kafka_poll_set_consumer(m_client.get());
        const std::unique_ptr<rd_kafka_topic_partition_list_t, void (*)(rd_kafka_topic_partition_list_t*)> topics{
            rd_kafka_topic_partition_list_new(1), rd_kafka_topic_partition_list_destroy};
        rd_kafka_topic_partition_list_add(topics.get(), address.path.c_str(), RD_KAFKA_PARTITION_UA);
        if (address.path.starts_with('^') || rd_kafka_subscribe(m_client.get(), topics.get()))
            throw UsageError{address.name, "this is no topic's name", "name one topic in each source"};
    }

    void run(Inbox& inbox, const std::stop_token& stop) override {
        while (!stop.stop_requested()) {
            for (int count = 0; count < 1000 && take(inbox, count == 0 ? patienceMs : 0); ++count) {
            }
            inbox.flush();
        }
        // Closing commits the offsets, and would wait long for brokers that are gone.
        if (m_healthy)
            rd_kafka_consumer_close(m_client.get());
        rd_kafka_destroy_flags(m_client.release(), RD_KAFKA_DESTROY_F_NO_CONSUMER_CLOSE);
    }

private:
    bool take(Inbox& inbox, int timeoutMs) {
        const std::unique_ptr<rd_kafka_message_t, void (*)(rd_kafka_message_t*)> message{
            rd_kafka_consumer_poll(m_client.get(), timeoutMs), rd_kafka_message_destroy};
        // New partitions join before old ones leave, so that the clock never runs free between them.
        if (m_assigned != m_announced) {
            for (const int partition : m_assigned)
                inbox.setPartition(partition, true);
            for (const int partition : std::exchange(m_announced, m_assigned))
                if (!m_assigned.contains(partition))
                    inbox.setPartition(partition, false);
            m_healthy = false;
        }
        if (const rd_kafka_resp_err_t fault = std::exchange(m_fault, RD_KAFKA_RESP_ERR_NO_ERROR))
            showFault(fault, inbox);
        if (!message)
            return false;
        if (message->err && message->err != RD_KAFKA_RESP_ERR__PARTITION_EOF) {
            showFault(message->err, inbox);
            return false;
        }
        m_everHealthy = true;
        if (!std::exchange(m_healthy, true))
            inbox.setState(LinkState::Connected, "reading " + countOf(m_assigned.size(), "partition"));
        if (!message->err)
            inbox.addMessage(
                {{static_cast<const char*>(message->payload), message->len}, m_address.path, message->partition});
        return true;
    }

    void showFault(rd_kafka_resp_err_t fault, Inbox& inbox) {
        const bool refused = fault == RD_KAFKA_RESP_ERR__AUTHENTICATION || fault == RD_KAFKA_RESP_ERR__SSL ||
                             fault == RD_KAFKA_RESP_ERR_TOPIC_AUTHORIZATION_FAILED ||
                             fault == RD_KAFKA_RESP_ERR_GROUP_AUTHORIZATION_FAILED;
        if ((refused && !m_everHealthy) || fault == RD_KAFKA_RESP_ERR__FATAL)
            throw IoError{m_address.name, reasonFor(fault), "check the user, the password, --group and --ca-file"};

        m_healthy = false;
        inbox.setState(LinkState::Retrying, reasonFor(fault));
    }

    static void onRebalance(rd_kafka_t* client, rd_kafka_resp_err_t event, rd_kafka_topic_partition_list_t* partitions,
                            void* consumer) {
        std::set<int>& assigned = static_cast<KafkaConsumer*>(consumer)->m_assigned;
        const bool gains = event == RD_KAFKA_RESP_ERR__ASSIGN_PARTITIONS;
        const bool stepwise = std::string_view{rd_kafka_rebalance_protocol(client)} == "COOPERATIVE";
        // An eager rebalance takes all partitions away, and then says what is left.
        if (gains && !stepwise)
            assigned.clear();
        for (int i = 0; i < partitions->cnt; ++i) {
            if (gains)
                assigned.insert(partitions->elems[i].partition);
            else if (stepwise)
                assigned.erase(partitions->elems[i].partition);
        }
        if (!stepwise)
            rd_kafka_assign(client, gains ? partitions : nullptr);
        else if (rd_kafka_error_t* fault =
                     (gains ? rd_kafka_incremental_assign : rd_kafka_incremental_unassign)(client, partitions))
            rd_kafka_error_destroy(fault);
    }

    Address m_address;
    std::set<int> m_assigned;
    std::set<int> m_announced;
    rd_kafka_resp_err_t m_fault = RD_KAFKA_RESP_ERR_NO_ERROR;
    bool m_healthy = false;
    bool m_everHealthy = false;
    Client m_client{nullptr, rd_kafka_destroy};
};

class KafkaProducer final : public Sender {
public:
    KafkaProducer(const Address& address, const LinkOptions& options) : m_address{address} {
        Configuration configuration = configure(address, options,
                                                {{"message.timeout.ms", "10000"},
                                                 {"enable.idempotence", "true"},
                                                 {"sticky.partitioning.linger.ms", "0"},
                                                 {"queue.buffering.max.kbytes", "16384"}});
        rd_kafka_conf_set_opaque(configuration.get(), &m_fault);
        rd_kafka_conf_set_dr_msg_cb(configuration.get(),
                                    [](rd_kafka_t*, const rd_kafka_message_t* message, void* fault) {
                                        if (message->err)
                                            *static_cast<rd_kafka_resp_err_t*>(fault) = message->err;
                                    });
        m_client = start(RD_KAFKA_PRODUCER, std::move(configuration), address);
        m_topic.reset(rd_kafka_topic_new(m_client.get(), address.path.c_str(), nullptr));
        if (!m_topic)
            throw UsageError{address.name, "this is no topic's name", "name one topic"};
    }

    void send(std::string_view lines) override {
        while (!lines.empty()) {
            std::string payload{takeLines(lines, std::size_t{32} << 10)};
            while (rd_kafka_produce(m_topic.get(), RD_KAFKA_PARTITION_UA, RD_KAFKA_MSG_F_COPY, payload.data(),
                                    payload.size(), nullptr, 0, nullptr) != 0) {
                if (rd_kafka_last_error() != RD_KAFKA_RESP_ERR__QUEUE_FULL)
                    m_fault = rd_kafka_last_error();
                check(patienceMs);
            }
            check(0);
        }
    }

    void finish() override {
        while (rd_kafka_outq_len(m_client.get()) > 0)
            check(patienceMs);
    }

private:
    void check(int timeoutMs) {
        rd_kafka_poll(m_client.get(), timeoutMs);
        if (m_fault)
            throw IoError{m_address.name, "cannot deliver: " + reasonFor(m_fault), "check the broker and the topic"};
    }

    Address m_address;
    rd_kafka_resp_err_t m_fault = RD_KAFKA_RESP_ERR_NO_ERROR;
    Client m_client{nullptr, rd_kafka_destroy};
    std::unique_ptr<rd_kafka_topic_t, void (*)(rd_kafka_topic_t*)> m_topic{nullptr, rd_kafka_topic_destroy};
};

} // namespace

std::unique_ptr<Receiver> consumeKafka(const Address& address, const LinkOptions& options) {
    return std::make_unique<KafkaConsumer>(address, options);
}

std::unique_ptr<Sender> produceToKafka(const Address& address, const LinkOptions& options) {
    return std::make_unique<KafkaProducer>(address, options);
}

} // namespace isofield
