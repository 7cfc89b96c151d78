#include "engine/io/net/connection.h"

#include "engine/base/errors.h"
#include "engine/io/net/socket.h"

#include <boost/asio/ssl/context.hpp>
#include <boost/asio/ssl/stream.hpp>

#include <atomic>

namespace isofield {
namespace {

using SteadyClock = std::chrono::steady_clock;

/// Asio 1.74 has no words for the system errors of OpenSSL 3, such as a missing file.
std::string tlsReasonOf(const SocketError& fault) {
    ERR_clear_error();
    const auto code = unsigned(fault.value());
    return reasonOf(ERR_SYSTEM_ERROR(code) ? SocketError{ERR_GET_REASON(code), boost::system::system_category()}
                                           : fault);
}

/// A synchronous Asio stream with a deadline, which Asio's own lack. Bytes move on the calling thread, and the
/// socket's event loop, on another thread, only says when to try again.
class TimedSocket {
public:
    explicit TimedSocket(Tcp::socket socket) : m_socket{std::move(socket)} {}

    /// With a `renewal`, each write that makes progress moves the deadline to that long from then.
    void expireAt(Clock::Instant deadline, std::optional<Duration> renewal = {}) {
        m_deadline = deadline;
        m_renewal = renewal;
    }

    void abort() {
        const std::lock_guard lock{m_signal->mutex};
        m_signal->isAborted = true;
        m_signal->changed.notify_one();
    }
    [[nodiscard]] bool isAborted() const { return m_signal->isAborted; }

    // NOLINTBEGIN(readability-identifier-naming): Asio's stream concept has these names
    using lowest_layer_type = Tcp::socket;
    Tcp::socket& lowest_layer() { return m_socket; }

    std::size_t read_some(asio::mutable_buffer into, SocketError& fault) {
        fault = asio::error::timed_out;
        // The deadline also holds for a client that never stops sending.
        return SteadyClock::now() > m_deadline
                   ? 0
                   : transfer(Tcp::socket::wait_read, fault, [&] { return m_socket.read_some(into, fault); });
    }

    std::size_t write_some(asio::const_buffer bytes, SocketError& fault) {
        const std::size_t count =
            transfer(Tcp::socket::wait_write, fault, [&] { return m_socket.write_some(bytes, fault); });
        if (m_renewal)
            m_deadline = SteadyClock::now() + *m_renewal;
        return count;
    }
    // NOLINTEND(readability-identifier-naming)

    std::atomic<Clock::Instant> stalledSince = SteadyClock::now();

private:
    /// Shared with the event loop's handler, which can outlive the socket.
    struct Signal {
        std::mutex mutex;
        std::condition_variable changed;
        bool isReady = false;
        std::atomic<bool> isAborted = false;
    };

    template <class Attempt>
    std::size_t transfer(Tcp::socket::wait_type direction, SocketError& fault, Attempt attempt) {
        while (!isAborted()) {
            if (const std::size_t count = attempt(); fault != asio::error::would_block)
                return count;
            if (!await(direction))
                break;
        }
        fault = asio::error::timed_out;
        return 0;
    }

    [[nodiscard]] bool await(Tcp::socket::wait_type direction) {
        stalledSince = std::min(stalledSince.load(), SteadyClock::now());
        m_socket.async_wait(direction, [signal = m_signal](const SocketError&) {
            {
                const std::lock_guard lock{signal->mutex};
                signal->isReady = true;
            }
            signal->changed.notify_one();
        });
        std::unique_lock lock{m_signal->mutex};
        return m_signal->changed.wait_until(lock, m_deadline,
                                            [&] { return std::exchange(m_signal->isReady, false) || isAborted(); });
    }

    Tcp::socket m_socket;
    std::shared_ptr<Signal> m_signal = std::make_shared<Signal>();
    Clock::Instant m_deadline;
    std::optional<Duration> m_renewal;
};

} // namespace

struct TlsIdentity::Context {
    asio::ssl::context ssl{asio::ssl::context::tls_server};
};

TlsIdentity::TlsIdentity(const std::string& certificateFile, const std::string& keyFile)
    : m_context{std::make_shared<Context>()} {
    using Ssl = asio::ssl::context;
    Ssl& ssl = m_context->ssl;
    ssl.set_options(Ssl::no_sslv3 | Ssl::no_tlsv1 | Ssl::no_tlsv1_1);
    // A service has no terminal to ask for a passphrase on.
    ssl.set_password_callback([](std::size_t, Ssl::password_purpose) { return std::string{}; });
    SocketError fault;
    if (ssl.use_certificate_chain_file(certificateFile, fault))
        throw IoError{certificateFile, "cannot use this certificate: " + tlsReasonOf(fault),
                      "give --tls-cert a PEM file"};
    if (ssl.use_private_key_file(keyFile, Ssl::pem, fault) || SSL_CTX_check_private_key(ssl.native_handle()) != 1)
        throw IoError{keyFile,
                      "cannot use this key: " + (fault ? tlsReasonOf(fault) : "the certificate is for another key"),
                      "give --tls-key the certificate's own key, as PEM without a passphrase"};
}

struct Connection::Streams {
    explicit Streams(Tcp::socket socket) : plain{std::move(socket)} {}

    TimedSocket plain;
    std::optional<asio::ssl::stream<TimedSocket&>> tls;
};

Connection::Connection(std::unique_ptr<Streams> streams) : m_streams{std::move(streams)} {}

Connection::~Connection() = default;

bool Connection::startTls(const TlsIdentity& identity, Clock::Instant deadline) {
    auto& [plain, tls] = *m_streams;
    SocketError fault;
    plain.expireAt(deadline);
    if (tls.emplace(plain, identity.m_context->ssl).handshake(asio::ssl::stream_base::server, fault))
        tls.reset();
    return !fault;
}

std::size_t Connection::read(std::span<char> into, Clock::Instant deadline) {
    auto& [plain, tls] = *m_streams;
    const asio::mutable_buffer buffer{into.data(), into.size()};
    SocketError fault;
    plain.expireAt(deadline);
    return tls ? tls->read_some(buffer, fault) : plain.read_some(buffer, fault);
}

bool Connection::write(std::string_view bytes, Duration patience) {
    auto& [plain, tls] = *m_streams;
    const Clock::Instant before = plain.stalledSince;
    plain.expireAt(SteadyClock::now() + patience, patience);
    for (asio::const_buffer rest{bytes.data(), bytes.size()}; rest.size() > 0;) {
        SocketError fault;
        rest += tls ? tls->write_some(rest, fault) : plain.write_some(rest, fault);
        if (fault) {
            abort();
            return false;
        }
    }
    plain.stalledSince = before;
    return true;
}

bool Connection::isInterrupted() {
    char byte = 0;
    SocketError fault;
    m_streams->plain.lowest_layer().receive(asio::mutable_buffer{&byte, 1}, Tcp::socket::message_peek, fault);
    return fault != asio::error::would_block || m_streams->plain.isAborted();
}

void Connection::close() {
    auto& [plain, tls] = *m_streams;
    SocketError fault;
    plain.stalledSince = Clock::Instant{}; // the first to go if connections run out
    plain.expireAt({});                    // TLS says goodbye, and waits for no answer
    if (tls)
        tls->shutdown(fault);
    plain.lowest_layer().shutdown(Tcp::socket::shutdown_send, fault);
    // Closing on unread bytes would reset the connection, and the reply could be lost.
    plain.expireAt(SteadyClock::now() + std::chrono::seconds{2});
    for (std::array<char, 4096> unread{}; plain.read_some(asio::buffer(unread), fault) > 0;) {
    }
    plain.lowest_layer().close(fault);
}

void Connection::turnAway(std::string_view bytes) {
    Tcp::socket& socket = m_streams->plain.lowest_layer();
    std::array<char, 4096> unread{};
    SocketError ignored;
    socket.read_some(asio::buffer(unread), ignored);
    socket.write_some(asio::const_buffer{bytes.data(), bytes.size()}, ignored);
}

Clock::Instant Connection::stalledSince() const {
    return m_streams->plain.stalledSince;
}

void Connection::setStalledSince(Clock::Instant since) {
    m_streams->plain.stalledSince = since;
}

void Connection::abort() {
    m_streams->plain.abort();
}

struct Acceptor::Port {
    explicit Port(const Address& address) : acceptor{bindTcp(loop, address)} { watchForInput(acceptor, hasClient); }

    EventLoop loop;
    Tcp::acceptor acceptor;
    bool hasClient = false;
};

Acceptor::Acceptor(const Address& address) : m_port{std::make_unique<Port>(address)} {}

Acceptor::Acceptor(Acceptor&&) noexcept = default;

Acceptor::~Acceptor() = default;

Endpoint Acceptor::endpoint() const {
    return localEndpointOf(m_port->acceptor);
}

std::unique_ptr<Connection> Acceptor::accept(Duration timeout) {
    auto& [loop, acceptor, hasClient] = *m_port;
    const Clock::Instant deadline = SteadyClock::now() + timeout;
    while (!hasClient)
        if (loop.context().run_one_until(deadline) == 0)
            return nullptr;
    SocketError fault;
    Tcp::socket socket = acceptor.accept(fault);
    watchForInput(acceptor, hasClient);
    if (isOutOfFiles(fault)) // the client stays in the system's queue
        loop.context().run_until(deadline);
    if (fault || socket.non_blocking(true, fault))
        return nullptr;
    socket.set_option(Tcp::no_delay{true}, fault);
    return std::make_unique<Connection>(std::make_unique<Connection::Streams>(std::move(socket)));
}

} // namespace isofield
