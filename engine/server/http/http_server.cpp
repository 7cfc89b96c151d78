#include "engine/server/http/http_server.h"

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/io/formats/writers/json.h"
#include "engine/server/http/reply_writer.h"
#include "engine/server/http/request_reader.h"
#include "engine/server/limits.h"

namespace isofield {
namespace {

HttpReply refusalReply(const Refusal& refusal) {
    JsonObject json = JsonObject{}.text("error", refusal.what());
    return jsonReply((refusal.limit() ? json.text("limit", refusal.limit()) : json).done(), refusal.httpStatus());
}

std::string busyMessage(std::size_t mostConnections) {
    HttpReply reply =
        refusalReply({429, "all " + countOf(mostConnections, "connection") + " are at work (--max-clients)",
                      "try again soon", "max-clients"});
    reply.headers["Retry-After"] = "1";
    return headOf(reply, {}) + *reply.body;
}

} // namespace

HttpServer::HttpServer(Acceptor acceptor, Options options, Handler handler)
    : m_acceptor{std::move(acceptor)}, m_options{std::move(options)}, m_handler{std::move(handler)} {
    surviveFailedWrites();
    m_acceptingThread = std::jthread{[this](const std::stop_token& stop) {
        while (!stop.stop_requested())
            try {
                std::unique_ptr<Connection> connection = m_acceptor.accept(std::chrono::milliseconds{50});
                m_clients.remove_if([](const Client& client) { return client.isDone.load(); });
                if (connection)
                    admit(std::move(connection));
            } catch (const std::exception&) { // a lack of memory or of threads costs only the new client
            }
    }};
}

HttpServer::~HttpServer() {
    m_acceptingThread = {};
    for (Client& client : m_clients)
        client.connection->abort();
}

/// If all connections are taken, evicts the client that has kept the server waiting longest. False if all are at work.
bool HttpServer::makeRoom() {
    std::size_t count = 0;
    Client* slowest = nullptr;
    Clock::Instant earliest = Connection::never;
    for (Client& client : m_clients) {
        count += !client.isEvicted;
        if (const Clock::Instant since = client.connection->stalledSince(); !client.isEvicted && since < earliest) {
            slowest = &client;
            earliest = since;
        }
    }
    if (count >= m_options.mostConnections && slowest) {
        slowest->isEvicted = true;
        slowest->connection->abort();
    }
    return count < m_options.mostConnections || slowest;
}

void HttpServer::admit(std::unique_ptr<Connection> connection) {
    if (!makeRoom())
        return connection->turnAway(busyMessage(m_options.mostConnections));
    std::list<Client> admitted; // joins the others only once its thread has started
    Client& client = admitted.emplace_back();
    client.connection = std::move(connection);
    client.thread = std::jthread{[this, &client] {
        try {
            serve(*client.connection);
            client.connection->close();
        } catch (const std::exception&) { // a lack of memory costs only this client
        }
        client.isDone = true;
    }};
    m_clients.splice(m_clients.end(), admitted);
}

void HttpServer::serve(Connection& connection) const {
    const Duration patience = m_options.patience;
    if (m_options.tls && !connection.startTls(*m_options.tls, std::chrono::steady_clock::now() + patience))
        return;
    RequestReader reader{connection, patience};
    try {
        while (const std::optional<HttpRequest> request = reader.next()) {
            const HttpReply reply = m_handler(*request);
            const Framing framing{reader.version(), reader.canContinue() && !reply.stream, request->method == "HEAD"};
            if (!writeReply(connection, reply, framing, patience) || !framing.keepsAlive)
                return;
        }
    } catch (const Refusal& refusal) {
        writeReply(connection, refusalReply(refusal), {}, patience);
    }
}

} // namespace isofield
