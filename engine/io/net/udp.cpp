#include "engine/base/errors.h"
#include "engine/base/platform.h"
#include "engine/io/net/links.h"
#include "engine/io/net/socket.h"

#include <sys/socket.h>

#include <utility>
#include <vector>

namespace isofield {
namespace {

class UdpListener final : public Receiver {
public:
    explicit UdpListener(const Address& address) : m_socket{bindTo(address)} {}

    [[nodiscard]] bool canWait() const override { return false; }
    [[nodiscard]] std::optional<int> port() const override { return ownEndOf(m_socket).port; }

    void run(Inbox& inbox, const std::stop_token& stop) override {
        inbox.setState(LinkState::Listening, "on " + nameOf(ownEndOf(m_socket)));
        std::vector<char> buffer(std::size_t{1} << 16);
        std::uint32_t lost = 0;
        pumpUntil(stop, [&](int timeoutMs) {
            const bool any = becomesReadable(m_socket.get(), timeoutMs);
            for (int count = 0; any && count < 256; ++count) {
                const ssize_t got = recv(m_socket.get(), buffer.data(), buffer.size(), 0);
                if (got < 0)
                    break;
                inbox.addMessage({{buffer.data(), std::size_t(got)}});
            }
            if (const std::uint32_t now = datagramsDropped(m_socket.get()); now != lost)
                inbox.addLost(now - std::exchange(lost, now));
            inbox.flush();
            return any;
        });
    }

private:
    Descriptor m_socket;
};

class UdpSender final : public Sender {
public:
    explicit UdpSender(const Address& address) : m_name{address.name}, m_socket{connectTo(address)} {}

    void send(std::string_view lines) override {
        while (!lines.empty()) {
            const std::string_view datagram = takeLines(lines, 1400); // no network need cut it in two
            // A refusal only says that nothing listened for an earlier one.
            while (::send(m_socket.get(), datagram.data(), datagram.size(), 0) < 0)
                if (errno != ECONNREFUSED && errno != EINTR)
                    throw IoError{m_name, "cannot send: " + systemReason(), "check the address"};
            // Nothing slows UDP down, and a burst would overflow the listener's buffer.
            if (++m_sent % 16 == 0)
                sleepFor(std::chrono::milliseconds{1}, {});
        }
    }

private:
    std::string m_name;
    Descriptor m_socket;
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
