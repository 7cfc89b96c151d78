#include "engine/base/errors.h"
#include "engine/base/platform.h"
#include "engine/io/net/links.h"
#include "engine/io/net/socket.h"

#include <utility>
#include <vector>

namespace isofield {
namespace {

class UdpListener final : public Receiver {
public:
    explicit UdpListener(const Address& address)
        : m_socket{bindUdp(m_loop, address)}, m_endpoint{localEndpointOf(m_socket)} {
        watchForInput(m_socket, m_isReadable);
    }

    [[nodiscard]] bool canWait() const override { return false; }
    [[nodiscard]] std::optional<int> port() const override { return m_endpoint.port; }

    void run(Inbox& inbox, const std::stop_token& stop) override {
        inbox.setState(LinkState::Listening, "on " + nameOf(m_endpoint));
        std::uint32_t lost = 0;
        pumpUntil(stop, [&](int timeoutMs) {
            m_loop.turn(timeoutMs);
            const bool any = m_isReadable;
            if (any)
                receiveBurst(inbox);
            if (const std::uint32_t now = datagramsDropped(m_socket.native_handle()); now != lost)
                inbox.addLost(now - std::exchange(lost, now));
            inbox.flush();
            return any;
        });
    }

private:
    void receiveBurst(Inbox& inbox) {
        for (int count = 0; count < 256; ++count) {
            SocketError fault;
            const std::size_t size = m_socket.receive(asio::buffer(m_buffer), 0, fault);
            if (fault)
                break;
            inbox.addMessage({{m_buffer.data(), size}});
        }
        watchForInput(m_socket, m_isReadable);
    }

    EventLoop m_loop;
    Udp::socket m_socket;
    Endpoint m_endpoint;
    bool m_isReadable = false;
    std::vector<char> m_buffer = std::vector<char>(std::size_t{1} << 16);
};

class UdpSender final : public Sender {
public:
    explicit UdpSender(const Address& address) : m_name{address.name}, m_socket{connectUdp(m_loop, address)} {}

    void send(std::string_view lines) override {
        while (!lines.empty()) {
            const std::string_view datagram = takeLines(lines, 1400); // small enough that no network fragments it
            SocketError fault;
            do // A refusal only says that nothing listened for an earlier datagram.
                m_socket.send(asio::const_buffer{datagram.data(), datagram.size()}, 0, fault);
            while (fault == asio::error::connection_refused || fault == asio::error::interrupted);
            if (fault)
                throw IoError{m_name, "cannot send: " + reasonOf(fault), "check the address"};
            // Nothing slows UDP down, and a burst would overflow the listener's buffer.
            if (++m_sent % 16 == 0)
                sleepFor(std::chrono::milliseconds{1}, {});
        }
    }

private:
    std::string m_name;
    EventLoop m_loop;
    Udp::socket m_socket;
    std::uint64_t m_sent = 0;
};

} // namespace

std::unique_ptr<Receiver> listenOnUdp(const Address& address) {
    return std::make_unique<UdpListener>(address);
}

std::unique_ptr<Sender> sendToUdp(const Address& address) {
    return std::make_unique<UdpSender>(address);
}

} // namespace isofield
