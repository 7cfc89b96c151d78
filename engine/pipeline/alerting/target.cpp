#include "engine/pipeline/alerting/target.h"

#include "engine/base/errors.h"
#include "engine/base/platform.h"
#include "engine/base/text.h"

namespace isofield {
namespace {

std::uint64_t hashOfText(const std::string& text) {
    std::uint64_t hash = 0;
    for (const char c : text)
        hash = scrambled(hash ^ std::uint8_t(c));
    return hash;
}

} // namespace

Target::Target(std::string name, const std::string& identity)
    : m_name{std::move(name)}, m_key{std::to_string(hashOfText(identity))} {}

std::unique_ptr<Target> makeTarget(const std::string& text, TargetContext context) {
    constexpr std::pair<const char*, decltype(&makeCapTarget)> kinds[] = {{"cap:", makeCapTarget},
                                                                          {"http://", makeJsonTarget},
                                                                          {"https://", makeJsonTarget},
                                                                          {"mqtt://", makeJsonTarget},
                                                                          {"mqtts://", makeJsonTarget},
                                                                          {"alertmanager://", makeAlertmanagerTarget},
                                                                          {"alertmanagers://", makeAlertmanagerTarget}};
    surviveFailedWrites();
    context.link.group.clear(); // it is the source's, and a broker takes one client of a name
    for (const auto& [prefix, make] : kinds)
        if (lowerCase(text).starts_with(prefix) && lowerCase(text) != prefix)
            return make(text, context);
    throw UsageError{"--notify", inQuotes(withoutSecrets(text)) + " cannot take alerts",
                     "give http[s]://URL, mqtt[s]://HOST/TOPIC, alertmanager[s]://HOST:PORT or cap:FOLDER"};
}

std::string defaultSender() {
    return "isofield-" + std::to_string(hashOfText("sender " + machineIdentity()) % 1'000'000'000'000);
}

} // namespace isofield
