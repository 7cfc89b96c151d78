#pragma once

#include <string>

namespace isofield {

inline constexpr std::string_view demoPrefix = "demo:";

/// Where a live source is, or where a feed is sent.
struct Address {
    enum class Scheme { StandardInput, File, Tcp, Udp, Http, Mqtt, Kafka };

    Scheme scheme = Scheme::File;
    bool secure = false;
    std::string user{};
    /// Without the brackets of IPv6. For Kafka, all the brokers with their ports.
    std::string host{};
    int port = 0;
    /// A topic, a file's path, or the whole URL to poll.
    std::string path{};
    /// For messages and stored files: it holds no secret.
    std::string name{};
};

/// "-" or a URL.
[[nodiscard]] bool isAddress(const std::string& source);

/// Anything else is a file. Throws UsageError, also for a password in the URL.
[[nodiscard]] Address parseAddress(const std::string& source);

/// Without a password, and without the query of an HTTP URL, which often holds a key.
[[nodiscard]] std::string withoutSecrets(const std::string& source);

} // namespace isofield
