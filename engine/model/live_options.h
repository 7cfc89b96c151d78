#pragma once

#include "engine/model/method.h"

#include <optional>
#include <string>

namespace isofield {

/// How to reach a broker or a server. It names the files that hold secrets, and holds none itself.
struct LinkOptions {
    /// Kafka's consumer group, or MQTT's client id. Empty makes one up for this run.
    std::string group;
    std::string passwordFile;
    std::string caFile;
    std::string certFile;
    std::string keyFile;
    /// A file of librdkafka's properties.
    std::string kafkaConfig;
    Duration poll = std::chrono::seconds{10};

    friend bool operator==(const LinkOptions&, const LinkOptions&) = default;
};

/// How live sources move the clock. What is unset follows the feed's reporting interval.
struct LiveOptions {
    Duration lateness = std::chrono::seconds{2};
    std::optional<Duration> stale{};
    /// How far one sensor can move the clock on its own.
    std::optional<Duration> maxLead{};
    LinkOptions link{};
    /// A recording to keep.
    std::string record{};
    /// The window of time that the plan will have, if that is known before it is fitted; else zero.
    TimeWindow window{};

    friend bool operator==(const LiveOptions&, const LiveOptions&) = default;
};

} // namespace isofield
