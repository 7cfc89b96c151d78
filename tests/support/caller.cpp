#include "tests/support/caller.h"

#include "engine/base/text.h"

#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <stdexcept>

namespace isofield {

Caller::Caller(int port) : m_socket{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
    const sockaddr_in address{AF_INET, htons(std::uint16_t(port)), {htonl(INADDR_LOOPBACK)}, {}};
    if (connect(m_socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
        throw std::runtime_error{"cannot connect to the server"};
}

void Caller::send(std::string_view bytes) const {
    for (ssize_t sent = 0;
         !bytes.empty() && (sent = ::send(m_socket.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL)) > 0;)
        bytes.remove_prefix(std::size_t(sent));
}

bool Caller::fill() {
    if (pollfd input{m_socket.get(), POLLIN, 0}; poll(&input, 1, 60'000) <= 0)
        throw std::runtime_error{"the server says nothing"};
    std::array<char, 65'536> buffer;
    const ssize_t count = recv(m_socket.get(), buffer.data(), buffer.size(), 0);
    m_received.append(buffer.data(), std::size_t(std::max<ssize_t>(count, 0)));
    return count > 0;
}

std::string Caller::take(std::size_t count) {
    while (m_received.size() < count)
        if (!fill())
            throw std::runtime_error{"the reply broke off"};
    std::string bytes = m_received.substr(0, count);
    m_received.erase(0, count);
    return bytes;
}

std::optional<std::string> Caller::takeLine() {
    while (m_received.find("\r\n") == std::string::npos)
        if (!fill())
            return std::nullopt;
    const std::size_t length = m_received.find("\r\n");
    return take(length + 2).substr(0, length);
}

std::string Caller::receiveRest() {
    while (fill()) {
    }
    return std::exchange(m_received, {});
}

Caller::Reply Caller::receive(bool isHead) {
    const std::optional<std::string> first = takeLine();
    if (!first)
        return {};
    Reply reply{std::stoi(first->substr(first->find(' ')))};
    for (std::string line; !(line = takeLine().value()).empty();)
        reply.headers[lowerCase(line.substr(0, line.find(':')))] = line.substr(line.find(':') + 2);
    if (!isHead && reply.headers.contains("content-length"))
        reply.body = take(std::stoul(reply.headers["content-length"]));
    return reply;
}

Caller::Reply Caller::call(const std::string& method, const std::string& path, const std::string& body,
                           const std::string& headers) {
    send(method + " " + path + " HTTP/1.1\r\n" +
         (headers.find("Host:") == std::string::npos ? "Host: localhost\r\n" : "") + headers +
         "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body);
    return receive(method == "HEAD");
}

std::optional<std::string> Caller::nextEvent() {
    for (int comments = 0;;) {
        while (m_events.find('\n') == std::string::npos) {
            const std::size_t size = std::stoul(takeLine().value_or("0"), nullptr, 16);
            if (size == 0)
                return std::nullopt;
            m_events += take(size + 2).substr(0, size);
        }
        const std::string line = m_events.substr(0, m_events.find('\n'));
        m_events.erase(0, line.size() + 1);
        if (line.starts_with("data: "))
            return line.substr(6);
        comments += line == ":";
        if (comments == 4)
            throw std::runtime_error{"no event comes"};
        if (line.starts_with("id: "))
            m_lastEventId = line.substr(4);
    }
}

} // namespace isofield
