#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/net/links.h"
#include "engine/io/net/socket.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <vector>

namespace isofield {
namespace {

/// A further client takes the place of the one that has been silent longest.
constexpr std::size_t mostClients = 512;

class TcpListener final : public Receiver {
public:
    explicit TcpListener(const Address& address) : m_socket{bindTo(address)} {}

    [[nodiscard]] std::optional<int> port() const override { return ownEndOf(m_socket).port; }

    void run(Inbox& inbox, const std::stop_token& stop) override {
        showState(inbox);
        pumpUntil(stop, [&](int timeoutMs) { return pump(inbox, timeoutMs); });
        for (const Client& client : m_clients)
            inbox.endChannel(client.channel, ChannelEnd::WindowSpec);
        m_clients.clear();
    }

private:
    struct Client {
        Descriptor socket;
        ChannelId channel;
        std::uint64_t lastHeard;
    };

    void showState(Inbox& inbox) const {
        inbox.setState(LinkState::Listening, "on " + nameOf(ownEndOf(m_socket)) +
                                                 (m_clients.empty() ? "" : ", " + countOf(m_clients.size(), "client")));
    }

    bool pump(Inbox& inbox, int timeoutMs) {
        std::vector<pollfd> wanted{{m_socket.get(), POLLIN, 0}};
        for (const Client& client : m_clients)
            wanted.push_back({client.socket.get(), POLLIN, 0});
        const bool any = poll(wanted.data(), wanted.size(), timeoutMs) > 0;
        for (std::size_t i = 0; i < m_clients.size(); ++i)
            if (wanted[i + 1].revents)
                receive(m_clients[i], inbox);
        if (std::erase_if(m_clients, [](const Client& client) { return !client.socket; }) > 0)
            showState(inbox);
        if (wanted[0].revents)
            admit(inbox);
        inbox.flush();
        return any;
    }

    void receive(Client& client, Inbox& inbox) {
        const ssize_t got = recv(client.socket.get(), m_buffer.data(), m_buffer.size(), 0);
        if (got > 0) {
            client.lastHeard = ++m_events;
            inbox.addBytes(client.channel, {m_buffer.data(), std::size_t(got)});
        } else if (got == 0 || (errno != EAGAIN && errno != EINTR)) {
            inbox.endChannel(client.channel, ChannelEnd::WindowSpec);
            client.socket = Descriptor{};
        }
    }

    void admit(Inbox& inbox) {
        Descriptor socket{accept(m_socket.get(), nullptr, nullptr)};
        const bool outOfFiles = !socket && (errno == EMFILE || errno == ENFILE);
        if ((socket && m_clients.size() == mostClients) || (outOfFiles && !m_clients.empty())) {
            const auto idlest = std::min_element(m_clients.begin(), m_clients.end(),
                                                 [](auto& a, auto& b) { return a.lastHeard < b.lastHeard; });
            inbox.endChannel(idlest->channel, ChannelEnd::WindowSpec);
            m_clients.erase(idlest);
        }
        if (socket) {
            const int on = 1;
            setsockopt(socket.get(), SOL_SOCKET, SO_KEEPALIVE, &on, sizeof on);
            setBlocking(socket, false);
            ++m_events;
            m_clients.push_back({std::move(socket), ChannelId{m_events}, m_events});
        }
        showState(inbox);
    }

    Descriptor m_socket;
    std::vector<Client> m_clients;
    std::vector<char> m_buffer = std::vector<char>(readBytes);
    std::uint64_t m_events = 0;
};

class TcpSender final : public Sender {
public:
    explicit TcpSender(const Address& address) : m_name{address.name}, m_socket{connectTo(address)} {}

    [[nodiscard]] bool isStream() const override { return true; }

    void send(std::string_view lines) override {
        while (!lines.empty()) {
            const ssize_t sent = ::send(m_socket.get(), lines.data(), lines.size(), 0);
            if (sent < 0 && errno != EINTR)
                throw IoError{m_name, "the connection broke: " + systemReason(), "check that the listener still runs"};
            lines.remove_prefix(std::size_t(std::max<ssize_t>(sent, 0)));
        }
    }

private:
    std::string m_name;
    Descriptor m_socket;
};

} // namespace

std::unique_ptr<Receiver> listenOnTcp(const Address& address) {
    return std::make_unique<TcpListener>(address);
}

std::unique_ptr<Sender> sendToTcp(const Address& address) {
    return std::make_unique<TcpSender>(address);
}

} // namespace isofield
