#pragma once

#include "engine/model/address.h"
#include "engine/model/incident.h"
#include "engine/model/live_options.h"

#include <memory>
#include <stop_token>

namespace isofield {

/// What a target knows of the monitor that sends to it.
struct TargetContext {
    LinkOptions link{};
    /// The installation's name, and what it watches.
    std::string sender{};
    std::string job{};
};

/// Where alerts are sent. To add a kind, derive from this class in a file of its own, and list it in `makeTarget`.
class Target {
public:
    /// `identity` tells the target from all others.
    Target(std::string name, const std::string& identity);
    virtual ~Target() = default;

    /// The name for messages, which holds no secret.
    [[nodiscard]] const std::string& name() const { return m_name; }
    /// Identifies the target in a journal, without giving its text away.
    [[nodiscard]] const std::string& key() const { return m_key; }
    /// The target's messages have outlines, and expire unless they are renewed.
    [[nodiscard]] virtual bool takesCap() const { return false; }

    /// The message for an alert's latest change; empty if the target gets none. Any thread may call it.
    [[nodiscard]] virtual std::string messageFor(const AlertRecord& record, const MessageStamp& stamp) const = 0;

    // These calls are for one thread at a time. They throw Declined, or another Error.

    /// Returns once the other side has the message.
    virtual void send(const std::string& id, const std::string& body, const std::stop_token& stop) = 0;
    /// How often a live monitor must call `keepAlive`, if at all.
    [[nodiscard]] virtual std::optional<Duration> keepAliveInterval() const { return std::nullopt; }
    /// Says that the monitor still runs, and that these alerts are open.
    virtual void keepAlive(const std::vector<AlertRecord>&, Time, const std::stop_token&) {}
    /// Says that the monitor ends on purpose.
    virtual void signOff(Time, const std::stop_token&) {}

private:
    std::string m_name;
    std::string m_key;
};

/// Throws an Error for a target that can never work.
[[nodiscard]] std::unique_ptr<Target> makeTarget(const std::string& text, TargetContext context);

// The kinds behind `makeTarget`.
[[nodiscard]] std::unique_ptr<Target> makeCapTarget(const std::string& text, const TargetContext& context);
[[nodiscard]] std::unique_ptr<Target> makeJsonTarget(const std::string& text, const TargetContext& context);
[[nodiscard]] std::unique_ptr<Target> makeAlertmanagerTarget(const std::string& text, const TargetContext& context);

/// A name for this installation that gives nothing away: "isofield-" and a hash of the machine's identity.
[[nodiscard]] std::string defaultSender();

} // namespace isofield
