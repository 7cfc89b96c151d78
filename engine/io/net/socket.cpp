#include "engine/io/net/socket.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/net/links.h"

#include <fcntl.h>

namespace isofield {
namespace {

/// At least one endpoint. Throws IoError.
template <class Protocol>
std::vector<typename Protocol::endpoint> resolve(EventLoop& loop, const Address& address) {
    // A sender that is told "localhost" tries 127.0.0.1 sooner or later, so listeners take that address.
    const std::string host =
        address.host == "localhost" && address.scheme != Address::Scheme::Mqtt ? "127.0.0.1" : address.host;
    SocketError fault;
    std::vector<typename Protocol::endpoint> endpoints;
    for (const auto& entry : Tcp::resolver{loop.context()}.resolve(host, std::to_string(address.port),
                                                                   Tcp::resolver::numeric_service, fault))
        endpoints.emplace_back(entry.endpoint().address(), entry.endpoint().port());
    if (endpoints.empty())
        throw IoError{address.name, reasonOf(fault), "check the host's name"};
    return endpoints;
}

/// Opens a socket that no child process inherits. Throws Asio's system_error.
template <class Socket>
Socket openSocket(EventLoop& loop, const typename Socket::endpoint_type& endpoint) {
    Socket socket{loop.context(), endpoint.protocol()};
    fcntl(socket.native_handle(), F_SETFD, FD_CLOEXEC);
    return socket;
}

template <class Socket, class Option>
Socket bindSocket(EventLoop& loop, const Address& address, const Option& option) {
    const auto endpoint = resolve<typename Socket::protocol_type>(loop, address).front();
    try {
        auto socket = openSocket<Socket>(loop, endpoint);
        socket.set_option(option);
        socket.non_blocking(true);
        socket.bind(endpoint);
        if constexpr (std::is_same_v<Socket, Tcp::acceptor>)
            socket.listen();
        return socket;
    } catch (const boost::system::system_error& error) {
        throw IoError{address.name, "cannot listen: " + reasonOf(error.code()),
                      "isofield listens here, so give a free port and an address of this machine"};
    }
}

/// Tries `connect(socket, endpoint)` on each of the host's addresses, until it does not throw.
template <class Socket, class Connect>
Socket connectSocket(EventLoop& loop, const Address& address, Connect connect) {
    SocketError fault;
    for (const auto& endpoint : resolve<typename Socket::protocol_type>(loop, address))
        try {
            auto socket = openSocket<Socket>(loop, endpoint);
            connect(socket, endpoint);
            return socket;
        } catch (const boost::system::system_error& error) {
            fault = error.code();
        }
    throw IoError{address.name, reasonOf(fault), "check the host and the port, and that something listens there"};
}

} // namespace

std::string reasonOf(const SocketError& fault) {
    return lowerCase(fault.message());
}

bool isOutOfFiles(const SocketError& fault) {
    return fault == asio::error::no_descriptors || fault == boost::system::errc::too_many_files_open_in_system;
}

Tcp::acceptor bindTcp(EventLoop& loop, const Address& address) {
    // A restart need not wait for old connections. With UDP, this option would let two programs share a port.
    return bindSocket<Tcp::acceptor>(loop, address, Tcp::acceptor::reuse_address{true});
}

Udp::socket bindUdp(EventLoop& loop, const Address& address) {
    return bindSocket<Udp::socket>(loop, address, Udp::socket::receive_buffer_size{8 << 20});
}

Tcp::socket connectTcp(EventLoop& loop, const Address& address, const std::stop_token& stop) {
    return connectSocket<Tcp::socket>(loop, address, [&](Tcp::socket& socket, const Tcp::endpoint& endpoint) {
        // Shared, because the handler of an abandoned attempt runs during the next one.
        const auto outcome = std::make_shared<std::optional<SocketError>>();
        socket.async_connect(endpoint, [outcome](const SocketError& fault) { *outcome = fault; });
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{3};
        loop.turn(0);
        while (!*outcome && !stop.stop_requested() && std::chrono::steady_clock::now() < deadline)
            loop.turn(patienceMs);
        if (const SocketError fault = outcome->value_or(asio::error::timed_out))
            throw boost::system::system_error{fault};
    });
}

Udp::socket connectUdp(EventLoop& loop, const Address& address) {
    return connectSocket<Udp::socket>(
        loop, address, [](Udp::socket& socket, const Udp::endpoint& endpoint) { socket.connect(endpoint); });
}

Endpoint reachableEndpoint(const Address& address, const std::stop_token& stop) {
    try {
        EventLoop loop;
        const Tcp::endpoint remote = connectTcp(loop, address, stop).remote_endpoint();
        return {remote.address().to_string(), remote.port()};
    } catch (const boost::system::system_error& error) { // the host hung up at once, or no descriptor is left
        throw IoError{address.name, reasonOf(error.code()), ""};
    }
}

std::string nameOf(const Endpoint& endpoint) {
    const bool brackets = endpoint.host.find(':') != std::string::npos;
    return (brackets ? "[" + endpoint.host + "]" : endpoint.host) + ":" + std::to_string(endpoint.port);
}

} // namespace isofield
