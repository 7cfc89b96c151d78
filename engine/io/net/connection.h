#pragma once

#include "engine/base/clock.h"
#include "engine/io/net/endpoint.h"

#include <memory>
#include <span>

// The server's side of TCP and TLS, as blocking calls with time limits.
namespace isofield {

/// A server's certificate and key. Threads may share one.
class TlsIdentity {
public:
    /// Reads two PEM files. Throws IoError.
    TlsIdentity(const std::string& certificateFile, const std::string& keyFile);

private:
    friend class Connection;
    struct Context;
    std::shared_ptr<Context> m_context;
};

/// The connection to one client. One thread reads and writes; `stalledSince` and `abort` are for any thread.
class Connection {
public:
    static constexpr Clock::Instant never = Clock::Instant::max();

    struct Streams;
    explicit Connection(std::unique_ptr<Streams> streams);
    ~Connection();

    /// Does the handshake, after which all traffic is encrypted. False if the handshake fails or is too slow.
    [[nodiscard]] bool startTls(const TlsIdentity& identity, Clock::Instant deadline);
    /// Waits for some bytes. Returns zero at the end of the input, after a fault, and after the deadline.
    [[nodiscard]] std::size_t read(std::span<char> into, Clock::Instant deadline);
    /// False, and the connection is aborted, if the client has gone or takes nothing for as long as `patience`.
    [[nodiscard]] bool write(std::string_view bytes, Duration patience);
    /// Whether the connection is aborted, or the client has hung up or sent more. Does not wait.
    [[nodiscard]] bool isInterrupted();
    /// Ends the connection so that the client gets all that was written, even if it has not finished sending.
    void close();
    /// Sends as much of `bytes` as the client can take at once, without TLS and without waiting.
    void turnAway(std::string_view bytes);

    /// Since when the server has been waiting for this client, or `never`. A write that has to wait counts too.
    [[nodiscard]] Clock::Instant stalledSince() const;
    void setStalledSince(Clock::Instant since);
    /// Makes all reads and writes fail, including one that is waiting.
    void abort();

private:
    std::unique_ptr<Streams> m_streams;
};

/// A TCP port that listens for connections. It must outlive them.
class Acceptor {
public:
    /// Binds the port, and starts no thread. Throws IoError.
    explicit Acceptor(const Address& address);
    Acceptor(Acceptor&&) noexcept;
    ~Acceptor();

    [[nodiscard]] Endpoint endpoint() const;

    /// The next client, or null after `timeout`. One thread must keep calling this, because the call also wakes the
    /// connections that wait for their clients.
    [[nodiscard]] std::unique_ptr<Connection> accept(Duration timeout);

private:
    struct Port;
    std::unique_ptr<Port> m_port;
};

} // namespace isofield
