#include "engine/server/http_server.h"

#include "engine/base/platform.h"
#include "engine/base/text.h"
#include "engine/io/formats/writers/json.h"
#include "engine/server/limits.h"

#include <httplib.h>

namespace isofield {
namespace {

[[noreturn]] void refuseSize(std::size_t mostBytes) {
    throw Refusal{413, "a body may have up to " + countOf(mostBytes, "byte"), "shorten the query", "body"};
}

class ConnectionStream final : public httplib::Stream {
public:
    explicit ConnectionStream(Connection& connection) : m_connection{connection} {}

    [[nodiscard]] bool is_readable() const override { return true; }
    [[nodiscard]] bool is_writable() const override { return true; }
    ssize_t read(char* into, std::size_t size) override {
        // An end is a fault, or a request that is cut short would pass for a whole one.
        const std::size_t count = m_connection.read({into, size});
        return count > 0 ? ssize_t(count) : -1;
    }
    ssize_t write(const char* bytes, std::size_t size) override {
        return m_connection.write({bytes, size}) ? ssize_t(size) : -1;
    }
    void get_remote_ip_and_port(std::string&, int&) const override {}
    void get_local_ip_and_port(std::string&, int&) const override {}
    [[nodiscard]] socket_t socket() const override { return m_connection.descriptor(); }

private:
    Connection& m_connection;
};

/// The requests of one connection.
class Conversation final : private httplib::Server {
public:
    Conversation(Connection& connection, const HttpServer::Handler& handler)
        : m_connection{connection}, m_handler{handler} {
        svr_sock_ = connection.descriptor(); // without one, it takes itself to be shutting down, and streams nothing
        set_keep_alive_max_count(1'000'000);
        // Only a handler with a reader gets to bound a body.
        Post("/queries",
             [this](const httplib::Request&, httplib::Response& response, const httplib::ContentReader& reader) {
                 m_request.body = [&](std::size_t mostBytes) { return readBody(reader, mostBytes); };
                 answer(response);
             });
        set_pre_routing_handler([this](const httplib::Request& request, httplib::Response& response) {
            if (request.method == "POST" && request.path == "/queries")
                return HandlerResponse::Unhandled;
            answer(response);
            return HandlerResponse::Handled;
        });
        set_error_handler([this](const httplib::Request&, httplib::Response& response) {
            if (!m_isAnswered)
                response.set_content(
                    JsonObject{}
                            .text("error", "this is no HTTP request within the limits of 8,192 bytes a line and " +
                                               formatCount(HttpServer::mostRequestBytes) + " in all")
                            .done() +
                        "\n",
                    "application/json");
        });
    }
    ~Conversation() override { svr_sock_ = INVALID_SOCKET; }

    void run() {
        ConnectionStream stream{m_connection};
        for (bool isClosed = false; !isClosed;) {
            m_isAnswered = false;
            m_connection.expectRequest(HttpServer::mostRequestBytes);
            if (!process_request(stream, false, isClosed, [this](httplib::Request& request) { take(request); }) ||
                !m_isAnswered || m_isLast)
                return;
        }
    }

private:
    void take(httplib::Request& request) {
        m_request = {request.method, request.path};
        for (const auto& [name, value] : request.headers) {
            std::string& all = m_request.headers[lowerCase(name)];
            all.append(all.empty() ? "" : ", ").append(value);
        }
        m_request.parameters.insert(request.params.begin(), request.params.end());
        // The library would compress on this thread for each client, cut ranges unchecked, and parse forms.
        request.ranges.clear();
        for (const char* name : {"Accept-Encoding", "Content-Type"})
            request.headers.erase(name);
        // A body that is left unread must not be taken for the next request.
        const std::string length = m_request.header("content-length");
        m_isLast = m_request.headers.contains("transfer-encoding") || !(length.empty() || length == "0");
        if (m_isLast) {
            request.headers.erase("Connection");
            request.headers.emplace("Connection", "close");
        }
    }

    [[nodiscard]] std::string readBody(const httplib::ContentReader& reader, std::size_t mostBytes) {
        const std::string length = m_request.header("content-length");
        if (m_request.headers.contains("content-encoding"))
            throw Refusal{415, "the body is compressed", "send the query as plain text"};
        if (!isAllDigits(length) && lowerCase(m_request.header("transfer-encoding")) != "chunked")
            throw Refusal{411, "the request has no body of a known length", "send the query as its body"};
        if (parseNumber(length) > double(mostBytes))
            refuseSize(mostBytes);
        std::string body;
        m_connection.expectRequest(HttpServer::mostRequestBytes);
        const bool isWhole =
            reader([&](const char* bytes, std::size_t size) { return body.append(bytes, size).size() <= mostBytes; });
        m_connection.stopExpecting();
        if (body.size() > mostBytes)
            refuseSize(mostBytes);
        if (!isWhole)
            throw Refusal{400, "the body broke off, or came too slowly", "send it again"};
        return body;
    }

    void answer(httplib::Response& response) {
        m_connection.stopExpecting();
        HttpReply reply = m_handler(m_request);
        m_isAnswered = true;
        response.status = reply.status;
        for (const auto& [name, value] : reply.headers)
            response.set_header(name, value);
        if (reply.stream) {
            m_isLast = true;
            response.set_chunked_content_provider(
                reply.type, [this, next = std::move(reply.stream)](std::size_t, httplib::DataSink& sink) {
                    if (m_connection.hasGone())
                        return false;
                    const std::optional<std::string> part = next();
                    if (!part)
                        sink.done();
                    return !part || part->empty() || sink.write(part->data(), part->size());
                });
        } else if (reply.body && !reply.body->empty()) { // all clients are sent the same bytes, and none gets a copy
            response.set_content_provider(
                reply.body->size(), reply.type,
                [body = reply.body](std::size_t offset, std::size_t size, httplib::DataSink& sink) {
                    return sink.write(body->data() + offset, size);
                });
        }
    }

    Connection& m_connection;
    const HttpServer::Handler& m_handler;
    HttpRequest m_request;
    bool m_isAnswered = false;
    bool m_isLast = false;
};

/// It does not wait, so it is said in the clear and only to a client that can take it at once.
void turnAway(const Descriptor& socket, std::size_t mostConnections) {
    const std::string body = JsonObject{}
                                 .text("error", "all " + countOf(mostConnections, "connection") +
                                                    " are at work (--max-clients); try again soon")
                                 .text("limit", "max-clients")
                                 .done(),
                      reply = "HTTP/1.1 429 Too Many Requests\r\nConnection: close\r\nRetry-After: 1\r\nContent-Type: "
                              "application/json\r\nContent-Length: " +
                              std::to_string(body.size()) + "\r\n\r\n" + body;
    std::array<char, 4096> request{};
    recv(socket.get(), request.data(), request.size(), MSG_DONTWAIT);
    send(socket.get(), reply.data(), reply.size(), MSG_DONTWAIT | MSG_NOSIGNAL);
}

} // namespace

HttpServer::HttpServer(Descriptor listener, Options options, Handler handler)
    : m_listener{std::move(listener)}, m_options{std::move(options)}, m_handler{std::move(handler)} {
    surviveFailedWrites();
    m_acceptor = std::jthread{[this](const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            const bool isCalled = becomesReadable(m_listener.get(), 50);
            m_clients.remove_if([](const Client& client) { return client.isDone.load(); });
            if (isCalled)
                acceptOne();
        }
    }};
}

HttpServer::~HttpServer() {
    m_acceptor = {};
    for (Client& client : m_clients)
        client.connection.cut();
}

/// If there is none, the client that has kept the server waiting longest goes.
bool HttpServer::makeRoom() {
    std::size_t count = 0;
    Client* slowest = nullptr;
    for (Client& client : m_clients) {
        count += !client.isCut;
        if (!client.isCut &&
            client.connection.stalledSince() < (slowest ? slowest->connection.stalledSince() : Connection::never))
            slowest = &client;
    }
    if (count >= m_options.mostConnections && slowest) {
        slowest->isCut = true;
        slowest->connection.cut();
    }
    return count < m_options.mostConnections || slowest;
}

void HttpServer::acceptOne() {
    Descriptor socket{::accept(m_listener.get(), nullptr, nullptr)};
    if (!socket) {
        if (errno == EMFILE || errno == ENFILE) // the caller stays in the queue
            std::this_thread::sleep_for(std::chrono::milliseconds{50});
        return;
    }
    if (!makeRoom())
        return turnAway(socket, m_options.mostConnections);
    try {
        std::list<Client> one;
        Client& client = one.emplace_back(std::move(socket), m_options);
        client.thread = std::jthread{[this, &client] {
            try {
                Conversation{client.connection, m_handler}.run();
            } catch (const std::exception&) { // for want of memory, which costs only this client
            }
            client.connection.close();
            client.isDone = true;
        }};
        m_clients.splice(m_clients.end(), one);
    } catch (const std::exception&) { // the same, or for want of a thread
    }
}

} // namespace isofield
