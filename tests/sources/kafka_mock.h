#pragma once

#include <librdkafka/rdkafka.h>
#include <librdkafka/rdkafka_mock.h>

#include <string>

namespace isofield {

/// librdkafka's own mock of a cluster, with a topic of three partitions.
class KafkaMock {
public:
    KafkaMock() {
        rd_kafka_conf_t* configuration = rd_kafka_conf_new();
        rd_kafka_conf_set_log_cb(configuration, nullptr);
        m_owner = rd_kafka_new(RD_KAFKA_PRODUCER, configuration, nullptr, 0);
        cluster = rd_kafka_mock_cluster_new(m_owner, 1);
        rd_kafka_mock_topic_create(cluster, "readings", 3, 1);
    }
    ~KafkaMock() {
        rd_kafka_mock_cluster_destroy(cluster);
        rd_kafka_destroy(m_owner);
    }

    [[nodiscard]] std::string url() const {
        return std::string{"kafka://"} + rd_kafka_mock_cluster_bootstraps(cluster) + "/readings";
    }

    rd_kafka_mock_cluster_t* cluster;

private:
    rd_kafka_t* m_owner;
};

} // namespace isofield
