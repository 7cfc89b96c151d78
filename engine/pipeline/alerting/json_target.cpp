#include "engine/io/formats/writers/alert_messages.h"
#include "engine/io/net/transport.h"
#include "engine/pipeline/alerting/target.h"

namespace isofield {
namespace {

/// A webhook or an MQTT topic, which gets the alert's JSON line.
class JsonTarget final : public Target {
public:
    JsonTarget(std::string name, const std::string& text, Address address, LinkOptions link)
        : Target{std::move(name), text}, m_address{std::move(address)}, m_link{std::move(link)} {}

    [[nodiscard]] std::string messageFor(const AlertRecord& record, const MessageStamp& stamp) const override {
        return alertObject(record.alert).text("message_id", stamp.id).text("sender", stamp.sender).done();
    }
    void send(const std::string& id, const std::string& body, const std::stop_token& stop) override {
        post(m_address, m_link, id, body, stop);
    }

private:
    Address m_address;
    LinkOptions m_link;
};

} // namespace

std::unique_ptr<Target> makeJsonTarget(const std::string& text, const TargetContext& context) {
    const Address address = parseAddress(text);
    const bool isWebhook = address.scheme == Address::Scheme::Http;
    if (!isWebhook && address.path.find_first_of("#+") != std::string::npos)
        throw UsageError{"--notify", "a topic to publish to cannot have a wildcard", "name one topic"};
    // A webhook's path is often its secret.
    const std::size_t length = isWebhook ? address.name.find('/', address.name.find("://") + 3) : std::string::npos;
    return std::make_unique<JsonTarget>(address.name.substr(0, length), text, address, context.link);
}

} // namespace isofield
