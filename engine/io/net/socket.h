#pragma once

// Asio is slow to compile, so only this folder's sources include this header.

#include "engine/io/net/endpoint.h"

#include <utility> // Asio 1.74 uses it without including it

#include <boost/asio/executor_work_guard.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/ip/udp.hpp>

namespace isofield {

namespace asio = boost::asio;
using Tcp = asio::ip::tcp;
using Udp = asio::ip::udp;
using SocketError = boost::system::error_code;

/// An Asio context that keeps running while nothing is pending. It must outlive its sockets.
class EventLoop {
public:
    [[nodiscard]] asio::io_context& context() { return m_context; }

    /// Waits up to `timeoutMs` for an event, and then handles all events that are ready.
    void turn(int timeoutMs) {
        m_context.run_one_for(std::chrono::milliseconds{timeoutMs});
        m_context.poll();
    }

private:
    asio::io_context m_context;
    asio::executor_work_guard<asio::io_context::executor_type> m_work{m_context.get_executor()};
};

/// Clears `isReadable`. The socket's event loop sets it again once there is input, an end or a client to accept.
template <class Socket>
void watchForInput(Socket& socket, bool& isReadable) {
    isReadable = false;
    socket.async_wait(Socket::wait_read, [&isReadable](const SocketError& fault) {
        if (!fault) // otherwise the socket was closed, and the flag may be gone
            isReadable = true;
    });
}

template <class Socket>
[[nodiscard]] Endpoint localEndpointOf(const Socket& socket) {
    const auto local = socket.local_endpoint();
    return {local.address().to_string(), local.port()};
}

/// The fault as a clause: "connection refused".
[[nodiscard]] std::string reasonOf(const SocketError& fault);
[[nodiscard]] bool isOutOfFiles(const SocketError& fault);

// Listening sockets do not block, and connected ones do. All four functions throw IoError.
[[nodiscard]] Tcp::acceptor bindTcp(EventLoop& loop, const Address& address);
[[nodiscard]] Udp::socket bindUdp(EventLoop& loop, const Address& address);
/// Gives each of the host's addresses three seconds.
[[nodiscard]] Tcp::socket connectTcp(EventLoop& loop, const Address& address, const std::stop_token& stop = {});
[[nodiscard]] Udp::socket connectUdp(EventLoop& loop, const Address& address);

} // namespace isofield
