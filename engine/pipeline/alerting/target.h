#pragma once

#include "engine/model/address.h"
#include "engine/model/live_options.h"

#include <stop_token>

namespace isofield {

/// Where alerts are sent: a webhook, an MQTT topic, or "cap:FOLDER".
class Target {
public:
    /// Throws an Error for a target that can never work.
    Target(const std::string& text, LinkOptions options);

    /// The name for messages, which holds no secret.
    [[nodiscard]] const std::string& name() const { return m_name; }
    /// Identifies the target's text in a journal, without giving that text away.
    [[nodiscard]] const std::string& key() const { return m_key; }
    [[nodiscard]] bool takesCap() const { return !m_folder.empty(); }

    /// Returns once the other side has the message. Throws an Error.
    void send(const std::string& id, const std::string& body, const std::stop_token& stop) const;

private:
    LinkOptions m_options;
    Address m_address;
    std::string m_folder;
    std::string m_name;
    std::string m_key;
};

} // namespace isofield
