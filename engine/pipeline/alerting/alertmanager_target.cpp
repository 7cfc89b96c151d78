#include "engine/io/formats/writers/alertmanager_messages.h"
#include "engine/io/net/transport.h"
#include "engine/pipeline/alerting/target.h"

namespace isofield {
namespace {

/// Prometheus's Alertmanager. It keeps alerts only in memory, so a live monitor posts the open ones again and again.
///
/// A live monitor also posts the alert that it is down, behind a silence that it keeps renewing. When the monitor dies,
/// the silence runs out and Alertmanager notifies, with no rule in its configuration.
class AlertmanagerTarget final : public Target {
public:
    AlertmanagerTarget(const std::string& text, const Address& api, const TargetContext& context)
        : Target{api.name, text}, m_api{api}, m_link{context.link}, m_down{context.sender, context.job} {}

    /// The labels of an alert that has merged go on firing with those of its host.
    [[nodiscard]] std::string messageFor(const AlertRecord& record, const MessageStamp& stamp) const override {
        return record.labelSets.empty() ? "" : alertmanagerAlerts({record}, stamp.sent);
    }
    void send(const std::string&, const std::string& body, const std::stop_token& stop) override {
        post(at("/alerts"), m_link, "", body, stop);
    }

    [[nodiscard]] std::optional<Duration> keepAliveInterval() const override { return interval; }
    void keepAlive(const std::vector<AlertRecord>& open, Time now, const std::stop_token& stop) override {
        if (!open.empty())
            send("", alertmanagerAlerts(open, now), stop);
        try {
            renewSilence(now, stop);
        } catch (const Declined&) { // Alertmanager may have forgotten the silence
            m_silenceId = m_silenceStart = "";
            renewSilence(now, stop);
        }
        send("", m_down.alert(now, false), stop);
    }
    void signOff(Time now, const std::stop_token& stop) override {
        if (!m_silenceId.empty())
            send("", m_down.alert(now, true), stop);
    }

private:
    static constexpr Duration interval = std::chrono::seconds{15};

    [[nodiscard]] Address at(const std::string& path) const {
        Address address = m_api;
        address.path += path;
        return address;
    }

    /// Alertmanager extends a silence only if it is given that silence's own start. Otherwise it makes another.
    void renewSilence(Time now, const std::stop_token& stop) {
        const std::string body = m_down.silence(m_silenceId, m_silenceStart, now, now + 4 * interval);
        const std::string id = textMemberOf(post(at("/silences"), m_link, "", body, stop), "silenceID");
        if (id != m_silenceId && id.find_first_not_of("0123456789abcdef-") == std::string::npos) {
            m_silenceStart = textMemberOf(fetch(at("/silence/" + id), m_link, stop), "startsAt");
            m_silenceId = id;
        }
    }

    Address m_api;
    LinkOptions m_link;
    MonitorDownAlert m_down;
    std::string m_silenceId;
    std::string m_silenceStart;
};

} // namespace

std::unique_ptr<Target> makeAlertmanagerTarget(const std::string& text, const TargetContext& context) {
    return std::make_unique<AlertmanagerTarget>(text, parseTargetAddress(text), context);
}

} // namespace isofield
