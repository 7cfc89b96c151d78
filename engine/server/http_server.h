#pragma once

#include "engine/server/connection.h"
#include "engine/server/http.h"

#include <list>
#include <thread>

namespace isofield {

/// Answers each connection on a thread of its own, so that none waits for another.
///
/// cpp-httplib reads the requests and writes the replies. The sockets are ours, because its own are served by a fixed
/// pool, share their port with other programs, and bound neither the time nor the size of a request.
class HttpServer {
public:
    struct Options {
        std::size_t mostConnections = 768;
        /// For a whole request, and for each part of a reply.
        Duration patience = std::chrono::seconds{10};
        /// Null for plain HTTP.
        std::shared_ptr<const TlsIdentity> tls{};
    };
    /// Called on many threads at once. It throws nothing.
    using Handler = std::function<HttpReply(const HttpRequest&)>;

    /// With its headers.
    static constexpr std::size_t mostRequestBytes = std::size_t{128} << 10;

    /// `listener` is from `bindTo`.
    HttpServer(Descriptor listener, Options options, Handler handler);
    /// Cuts all connections, and waits for their threads.
    ~HttpServer();

private:
    struct Client {
        Client(Descriptor socket, const Options& options)
            : connection{std::move(socket), options.tls.get(), options.patience} {}

        Connection connection;
        bool isCut = false;
        std::atomic<bool> isDone = false;
        std::jthread thread;
    };

    void acceptOne();
    [[nodiscard]] bool makeRoom();

    Descriptor m_listener;
    Options m_options;
    Handler m_handler;
    std::list<Client> m_clients;
    std::jthread m_acceptor;
};

} // namespace isofield
