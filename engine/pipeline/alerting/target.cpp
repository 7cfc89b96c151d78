#include "engine/pipeline/alerting/target.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/base/whole_file.h"
#include "engine/io/net/transport.h"
#include "engine/model/reading.h"

namespace isofield {

Target::Target(const std::string& text, LinkOptions options) : m_options{std::move(options)} {
    m_options.group.clear(); // it is the source's, and a broker takes one client of a name
    if (text.starts_with("cap:") && text.size() > 4) {
        m_name = m_folder = text.substr(4);
        std::error_code error;
        std::filesystem::create_directories(m_folder, error);
        if (error)
            throw IoError{m_folder, "cannot make this folder: " + lowerCase(error.message()),
                          "give another to --notify"};
    } else {
        m_address = parseAddress(text);
        if (m_address.scheme != Address::Scheme::Http && m_address.scheme != Address::Scheme::Mqtt)
            throw UsageError{"--notify", inQuotes(withoutSecrets(text)) + " cannot take alerts",
                             "give http[s]://URL, mqtt[s]://HOST/TOPIC or cap:FOLDER"};
        if (m_address.scheme == Address::Scheme::Mqtt && m_address.path.find_first_of("#+") != std::string::npos)
            throw UsageError{"--notify", "a topic to publish to cannot have a wildcard", "name one topic"};
        // A webhook's path is often its secret.
        m_name = m_address.name.substr(0, m_address.scheme == Address::Scheme::Http
                                              ? m_address.name.find('/', m_address.name.find("://") + 3)
                                              : std::string::npos);
    }
    std::uint64_t hash = 0;
    for (const char c : takesCap() ? std::filesystem::weakly_canonical(m_folder).string() : text)
        hash = scrambled(hash ^ std::uint8_t(c));
    m_key = std::to_string(hash);
}

void Target::send(const std::string& id, const std::string& body, const std::stop_token& stop) const {
    takesCap() ? writeWholeFile(std::filesystem::path{m_folder} / (id + ".xml"), body)
               : post(m_address, m_options, id, body, stop);
}

} // namespace isofield
