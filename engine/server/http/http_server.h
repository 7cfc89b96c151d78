#pragma once

#include "engine/io/net/connection.h"
#include "engine/server/http.h"

#include <atomic>
#include <list>
#include <thread>

namespace isofield {

/// Serves HTTP/1.0 and 1.1. Each connection has a thread of its own, so that a handler or a stream may block.
class HttpServer {
public:
    struct Options {
        std::size_t mostConnections = 768;
        /// How long a connection may be idle, a whole request may take, and a client may take nothing of a reply.
        Duration patience = std::chrono::seconds{10};
        /// Null for plain HTTP.
        std::shared_ptr<const TlsIdentity> tls{};
    };
    /// Called on many threads at once. An exception ends only that request's connection.
    using Handler = std::function<HttpReply(const HttpRequest&)>;

    /// The limit on a request's first line and headers together.
    static constexpr std::size_t mostRequestBytes = std::size_t{128} << 10;

    HttpServer(Acceptor acceptor, Options options, Handler handler);
    /// Aborts all connections, and waits for their threads.
    ~HttpServer();

    [[nodiscard]] int port() const { return m_acceptor.endpoint().port; }

private:
    struct Client {
        std::unique_ptr<Connection> connection;
        bool isEvicted = false;
        std::atomic<bool> isDone = false;
        std::jthread thread;
    };

    void admit(std::unique_ptr<Connection> connection);
    [[nodiscard]] bool makeRoom();
    void serve(Connection& connection) const;

    Acceptor m_acceptor;
    Options m_options;
    Handler m_handler;
    std::list<Client> m_clients;
    std::jthread m_acceptingThread;
};

} // namespace isofield
