#pragma once

#include "engine/io/net/socket.h"

#include <map>
#include <optional>

namespace isofield {

/// One connection to an HTTP server on loopback, byte by byte. A call that waits a minute throws.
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
    /// Receives one reply. For an event stream, it reads only the head.
    [[nodiscard]] Reply receive();
    /// Sends a request and receives its reply. `headers` are whole lines, and Host defaults to localhost.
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
