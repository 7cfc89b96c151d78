#pragma once

#include "engine/io/net/descriptor.h"

#include <map>
#include <optional>
#include <string>

namespace isofield {

/// One connection to an HTTP server on loopback, which shares no code with the server. A call that waits a minute
/// throws.
class Caller {
public:
    struct Reply {
        /// The HTTP status; zero if the server closed the connection without one.
        int status = 0;
        /// The headers, keyed by their names in lower case.
        std::map<std::string, std::string> headers{};
        std::string body{};
    };

    explicit Caller(int port);

    void send(std::string_view bytes) const;
    /// Reads a reply, or only the head of an event stream and of the reply to a HEAD.
    [[nodiscard]] Reply receive(bool isHead = false);
    /// Reads all that comes until the server closes the connection.
    [[nodiscard]] std::string receiveRest();
    /// `headers` are whole lines. Unless they have a Host, it is localhost.
    Reply call(const std::string& method, const std::string& path, const std::string& body = {},
               const std::string& headers = {});

    /// The data of the next server-sent event; nullopt at the end of the stream.
    std::optional<std::string> nextEvent();
    [[nodiscard]] const std::string& lastEventId() const { return m_lastEventId; }

private:
    [[nodiscard]] bool fill();
    [[nodiscard]] std::optional<std::string> takeLine();
    [[nodiscard]] std::string take(std::size_t count);

    Descriptor m_socket;
    std::string m_received;
    std::string m_events;
    std::string m_lastEventId;
};

} // namespace isofield
