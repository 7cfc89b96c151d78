#pragma once

#include "engine/io/net/links.h"

#include <librdkafka/rdkafka.h>

#include <map>

// What Kafka's consumer and producer share.
namespace isofield {

using KafkaProperties = std::map<std::string, std::string>;
using KafkaClient = std::unique_ptr<rd_kafka_t, void (*)(rd_kafka_t*)>;
using KafkaConfiguration = std::unique_ptr<rd_kafka_conf_t, void (*)(rd_kafka_conf_t*)>;

/// Adds the properties that the address and the options ask for. Throws IoError.
[[nodiscard]] KafkaConfiguration configureKafka(const Address& address, const LinkOptions& options,
                                                KafkaProperties properties);
/// Throws IoError.
[[nodiscard]] KafkaClient startKafka(rd_kafka_type_t type, KafkaConfiguration configuration, const Address& address);
/// The fault as a clause.
[[nodiscard]] std::string reasonFor(rd_kafka_resp_err_t fault);

} // namespace isofield
