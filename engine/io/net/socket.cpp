#include "engine/io/net/socket.h"

#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/net/links.h"

#include <fcntl.h>
#include <netdb.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>

namespace isofield {
namespace {

using Candidates = std::unique_ptr<addrinfo, void (*)(addrinfo*)>;

Candidates resolve(const Address& address) {
    addrinfo hints{};
    hints.ai_socktype = address.scheme == Address::Scheme::Udp ? SOCK_DGRAM : SOCK_STREAM;
    hints.ai_flags = AI_NUMERICSERV;
    // Senders that are told "localhost" all try this one, sooner or later.
    const std::string host =
        address.host == "localhost" && address.scheme != Address::Scheme::Mqtt ? "127.0.0.1" : address.host;
    addrinfo* found = nullptr;
    if (const int fault = getaddrinfo(host.c_str(), std::to_string(address.port).c_str(), &hints, &found))
        throw IoError{address.name, lowerCase(gai_strerror(fault)), "check the host's name"};
    return {found, freeaddrinfo};
}

Descriptor socketFor(const addrinfo& candidate) {
    Descriptor made{socket(candidate.ai_family, candidate.ai_socktype, candidate.ai_protocol)};
    if (made) {
        fcntl(made.get(), F_SETFD, FD_CLOEXEC);
        setBlocking(made, false);
    }
    return made;
}

/// Zero, or why the connection that is under way failed.
int outcomeOfConnecting(const Descriptor& socket, const std::stop_token& stop) {
    pollfd wanted{socket.get(), POLLOUT, 0};
    for (int waited = 0; waited < 3000 && !stop.stop_requested(); waited += patienceMs)
        if (poll(&wanted, 1, patienceMs) > 0) {
            int fault = 0;
            socklen_t size = sizeof fault;
            getsockopt(socket.get(), SOL_SOCKET, SO_ERROR, &fault, &size);
            return fault;
        }
    return ETIMEDOUT;
}

template <class Ask>
Endpoint endpointOf(const Descriptor& socket, Ask ask) {
    sockaddr_storage storage{};
    auto* address = reinterpret_cast<sockaddr*>(&storage);
    socklen_t size = sizeof storage;
    std::array<char, 128> host{};
    std::array<char, 16> port{};
    if (ask(socket.get(), address, &size) != 0 || getnameinfo(address, size, host.data(), host.size(), port.data(),
                                                              port.size(), NI_NUMERICHOST | NI_NUMERICSERV) != 0)
        return {};
    return {host.data(), std::stoi(port.data())};
}

} // namespace

Descriptor::~Descriptor() {
    if (m_number >= 0)
        close(m_number);
}

Descriptor bindTo(const Address& address) {
    const Candidates found = resolve(address);
    Descriptor made = socketFor(*found);
    const bool stream = found->ai_socktype == SOCK_STREAM;
    // For TCP, a restart need not wait for old connections. For UDP, the same option would let two share a port.
    const int setting = stream ? 1 : 8 << 20;
    if (made)
        setsockopt(made.get(), SOL_SOCKET, stream ? SO_REUSEADDR : SO_RCVBUF, &setting, sizeof setting);
    if (!made || bind(made.get(), found->ai_addr, found->ai_addrlen) != 0 ||
        (stream && listen(made.get(), SOMAXCONN) != 0))
        throw IoError{address.name, "cannot listen: " + systemReason(),
                      "isofield listens here, so give a free port and an address of this machine"};
    return made;
}

Descriptor connectTo(const Address& address, const std::stop_token& stop) {
    const Candidates found = resolve(address);
    int fault = 0;
    for (const addrinfo* candidate = found.get(); candidate; candidate = candidate->ai_next) {
        Descriptor made = socketFor(*candidate);
        fault = made && connect(made.get(), candidate->ai_addr, candidate->ai_addrlen) == 0 ? 0 : errno;
        if (fault == EINPROGRESS)
            fault = outcomeOfConnecting(made, stop);
        if (fault == 0) {
            setBlocking(made, true);
            return made;
        }
    }
    errno = fault;
    throw IoError{address.name, systemReason(), "check the host and the port, and that something listens there"};
}

Endpoint ownEndOf(const Descriptor& socket) {
    return endpointOf(socket, getsockname);
}

Endpoint farEndOf(const Descriptor& socket) {
    return endpointOf(socket, getpeername);
}

std::string nameOf(const Endpoint& endpoint) {
    const bool brackets = endpoint.host.find(':') != std::string::npos;
    return (brackets ? "[" + endpoint.host + "]" : endpoint.host) + ":" + std::to_string(endpoint.port);
}

bool becomesReadable(int descriptor, int timeoutMs) {
    pollfd wanted{descriptor, POLLIN, 0};
    return poll(&wanted, 1, timeoutMs) > 0;
}

void setBlocking(const Descriptor& socket, bool blocking) {
    const int flags = fcntl(socket.get(), F_GETFL);
    fcntl(socket.get(), F_SETFL, blocking ? flags & ~O_NONBLOCK : flags | O_NONBLOCK);
}

} // namespace isofield
