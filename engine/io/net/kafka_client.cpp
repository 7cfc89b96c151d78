#include "engine/io/net/kafka_client.h"

#include "engine/base/text.h"
#include "engine/base/text_file.h"

#include <array>

namespace isofield {
namespace {

void addPropertiesIn(const std::string& path, KafkaProperties& properties) {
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

} // namespace

KafkaConfiguration configureKafka(const Address& address, const LinkOptions& options, KafkaProperties properties) {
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

    KafkaConfiguration configuration{rd_kafka_conf_new(), rd_kafka_conf_destroy};
    rd_kafka_conf_set_log_cb(configuration.get(), nullptr);
    // The library's own account would quote the value, which may be a secret.
    for (const auto& [name, value] : properties)
        if (rd_kafka_conf_set(configuration.get(), name.c_str(), value.c_str(), nullptr, 0) != RD_KAFKA_CONF_OK)
            throw IoError{options.kafkaConfig.empty() ? address.name : options.kafkaConfig,
                          "librdkafka refuses the property " + inQuotes(name) + " or its value",
                          "see its CONFIGURATION.md"};
    return configuration;
}

KafkaClient startKafka(rd_kafka_type_t type, KafkaConfiguration configuration, const Address& address) {
    std::array<char, 512> reason{};
    KafkaClient client{rd_kafka_new(type, configuration.get(), reason.data(), reason.size()), rd_kafka_destroy};
    if (!client)
        throw IoError{address.name, reason.data(), "check the user, the password and the certificates"};
    std::ignore = configuration.release(); // the client now owns the configuration
    return client;
}

std::string reasonFor(rd_kafka_resp_err_t fault) {
    const std::string_view text = rd_kafka_err2str(fault);
    return lowerCase(trimmed(text.substr(text.find(':') + 1)));
}

} // namespace isofield
