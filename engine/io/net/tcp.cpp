#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/net/links.h"
#include "engine/io/net/socket.h"

#include <algorithm>
#include <list>
#include <vector>

namespace isofield {
namespace {

/// A further client takes the place of the one that has been silent longest.
constexpr std::size_t mostClients = 512;

class TcpListener final : public Receiver {
public:
    explicit TcpListener(const Address& address)
        : m_acceptor{bindTcp(m_loop, address)}, m_endpoint{localEndpointOf(m_acceptor)} {
        watchForInput(m_acceptor, m_hasNewClient);
    }

    [[nodiscard]] std::optional<int> port() const override { return m_endpoint.port; }

    void run(Inbox& inbox, const std::stop_token& stop) override {
        showState(inbox);
        pumpUntil(stop, [&](int timeoutMs) { return pump(inbox, timeoutMs); });
        for (const Client& client : m_clients)
            inbox.endChannel(client.channel, ChannelEnd::Broken);
        m_clients.clear();
    }

private:
    struct Client {
        Tcp::socket socket;
        ChannelId channel;
        std::uint64_t lastHeard;
        bool isReadable = false;
    };

    void showState(Inbox& inbox) const {
        inbox.setState(LinkState::Listening, "on " + nameOf(m_endpoint) +
                                                 (m_clients.empty() ? "" : ", " + countOf(m_clients.size(), "client")));
    }

    /// Reads once from each client that has sent something, and admits one new client. False if all were silent.
    bool pump(Inbox& inbox, int timeoutMs) {
        m_loop.turn(timeoutMs);
        bool any = m_hasNewClient;
        for (Client& client : m_clients)
            if (client.isReadable) {
                any = true;
                receive(client, inbox);
            }
        if (m_clients.remove_if([](const Client& client) { return !client.socket.is_open(); }) > 0)
            showState(inbox);
        if (m_hasNewClient)
            admit(inbox);
        inbox.flush();
        return any;
    }

    void receive(Client& client, Inbox& inbox) {
        SocketError fault;
        if (const std::size_t count = client.socket.read_some(asio::buffer(m_buffer), fault)) {
            client.lastHeard = ++m_events;
            inbox.addBytes(client.channel, {m_buffer.data(), count});
        } else if (fault != asio::error::would_block) {
            inbox.endChannel(client.channel, ChannelEnd::Broken);
            client.socket.close(fault);
            return;
        }
        watchForInput(client.socket, client.isReadable);
    }

    void admit(Inbox& inbox) {
        SocketError fault;
        Tcp::socket socket = m_acceptor.accept(fault);
        watchForInput(m_acceptor, m_hasNewClient);
        if ((!fault && m_clients.size() == mostClients) || (isOutOfFiles(fault) && !m_clients.empty())) {
            const auto idlest = std::min_element(m_clients.begin(), m_clients.end(),
                                                 [](auto& a, auto& b) { return a.lastHeard < b.lastHeard; });
            inbox.endChannel(idlest->channel, ChannelEnd::Broken);
            m_clients.erase(idlest);
        }
        if (!fault) {
            socket.set_option(Tcp::socket::keep_alive{true}, fault);
            socket.non_blocking(true, fault);
            ++m_events;
            Client& client = m_clients.emplace_back(Client{std::move(socket), ChannelId{m_events}, m_events});
            watchForInput(client.socket, client.isReadable);
        }
        showState(inbox);
    }

    EventLoop m_loop;
    Tcp::acceptor m_acceptor;
    Endpoint m_endpoint;
    bool m_hasNewClient = false;
    std::list<Client> m_clients;
    std::vector<char> m_buffer = std::vector<char>(readBytes);
    std::uint64_t m_events = 0;
};

class TcpSender final : public Sender {
public:
    explicit TcpSender(const Address& address) : m_name{address.name}, m_socket{connectTcp(m_loop, address)} {}

    [[nodiscard]] bool isStream() const override { return true; }

    void send(std::string_view lines) override {
        while (!lines.empty()) {
            SocketError fault;
            lines.remove_prefix(m_socket.write_some(asio::const_buffer{lines.data(), lines.size()}, fault));
            if (fault && fault != asio::error::interrupted)
                throw IoError{m_name, "the connection broke: " + reasonOf(fault), "check that the listener still runs"};
        }
    }

private:
    std::string m_name;
    EventLoop m_loop;
    Tcp::socket m_socket;
};

} // namespace

std::unique_ptr<Receiver> listenOnTcp(const Address& address) {
    return std::make_unique<TcpListener>(address);
}

std::unique_ptr<Sender> sendToTcp(const Address& address) {
    return std::make_unique<TcpSender>(address);
}

} // namespace isofield
