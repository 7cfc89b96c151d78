#pragma once

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <string>

namespace isofield {

/// librdkafka's own mock of a cluster, with a topic of three partitions.
class KafkaMock {
public:
    /// With three brokers, each leads the partition whose number is one less than its own.
    explicit KafkaMock(int brokers = 1) {
        rd_kafka_conf_t* configuration = rd_kafka_conf_new();
        rd_kafka_conf_set_log_cb(configuration, nullptr);
        m_owner = rd_kafka_new(RD_KAFKA_PRODUCER, configuration, nullptr, 0);
        cluster = rd_kafka_mock_cluster_new(m_owner, brokers);
        rd_kafka_mock_topic_create(cluster, "readings", 3, 1);
        for (int partition = 0; partition < 3; ++partition)
            rd_kafka_mock_partition_set_leader(cluster, "readings", partition, partition % brokers + 1);
        rd_kafka_mock_coordinator_set(cluster, "group", "watchers", 1);
        configuration = rd_kafka_conf_new();
        rd_kafka_conf_set_log_cb(configuration, nullptr);
        rd_kafka_conf_set(configuration, "bootstrap.servers", rd_kafka_mock_cluster_bootstraps(cluster), nullptr, 0);
        m_producer = rd_kafka_new(RD_KAFKA_PRODUCER, configuration, nullptr, 0);
    }
    ~KafkaMock() {
        rd_kafka_destroy(m_producer);
        rd_kafka_mock_cluster_destroy(cluster);
        rd_kafka_destroy(m_owner);
    }

    [[nodiscard]] std::string url() const {
        return std::string{"kafka://"} + rd_kafka_mock_cluster_bootstraps(cluster) + "/readings";
    }

    /// A `stamp` of 0 is the present, and another is in milliseconds. Returns whether the message is queued.
    bool produce(int partition, std::string payload, std::int64_t stamp = 0) {
        return !rd_kafka_producev(m_producer, RD_KAFKA_VTYPE_TOPIC, "readings", RD_KAFKA_VTYPE_PARTITION, partition,
                                  RD_KAFKA_VTYPE_MSGFLAGS, RD_KAFKA_MSG_F_COPY, RD_KAFKA_VTYPE_VALUE, payload.data(),
                                  payload.size(), RD_KAFKA_VTYPE_TIMESTAMP, stamp, RD_KAFKA_VTYPE_END);
    }
    bool flush() { return !rd_kafka_flush(m_producer, 60'000); }

    rd_kafka_mock_cluster_t* cluster;

private:
    rd_kafka_t* m_owner;
    rd_kafka_t* m_producer;
};

} // namespace isofield
