#pragma once

#include "engine/base/clock.h"
#include "engine/io/net/socket.h"

#include <atomic>
#include <memory>
#include <span>

struct ssl_ctx_st;
struct ssl_st;

namespace isofield {

/// A server's certificate and key. Threads may share one.
class TlsIdentity {
public:
    /// From PEM files. Throws IoError.
    TlsIdentity(const std::string& certificateFile, const std::string& keyFile);

    [[nodiscard]] ssl_ctx_st* context() const { return m_context.get(); }

private:
    std::shared_ptr<ssl_ctx_st> m_context;
};

/// The socket to one client, which can keep it waiting only so long. One thread reads and writes.
class Connection {
public:
    static constexpr Clock::Instant never = Clock::Instant::max();

    /// `tls` may be null.
    Connection(Descriptor socket, const TlsIdentity* tls, Duration patience);

    /// All of the next request must come within the patience, and within this many bytes.
    void expectRequest(std::size_t mostBytes);
    /// The server is at work on it.
    void stopExpecting() { m_stalledSince = never; }
    /// Zero at the end, or once the request has had its time or its bytes.
    [[nodiscard]] std::size_t read(std::span<char> into);
    /// False if the client has gone, or has taken nothing for the patience.
    [[nodiscard]] bool write(std::string_view bytes);
    /// While it is sent a stream, a client has nothing to say but that it goes.
    [[nodiscard]] bool hasGone() const { return becomesReadable(m_socket.get(), 0); }
    /// Ends it so that the client still gets the last reply, even if it has not finished sending.
    void close();
    [[nodiscard]] int descriptor() const { return m_socket.get(); }

    // These are for any thread.
    /// Since when the server has been waiting for the client.
    [[nodiscard]] Clock::Instant stalledSince() const { return m_stalledSince; }
    /// Makes all reads and writes fail.
    void cut();

private:
    /// The bytes that one call moved or, if none, what to wait for. Neither is the end.
    struct Progress {
        std::size_t bytes = 0;
        short awaited = 0;
    };

    [[nodiscard]] Progress progressOf(std::ptrdiff_t result, short direction) const;
    [[nodiscard]] bool await(short events, Clock::Instant deadline) const;

    Descriptor m_socket;
    std::unique_ptr<ssl_st, void (*)(ssl_st*)> m_tls;
    Duration m_patience;
    std::atomic<Clock::Instant> m_stalledSince;
    Clock::Instant m_deadline;
    std::size_t m_bytesLeft = 0;
    std::array<char, 4096> m_buffer{};
    std::span<char> m_unread;
};

} // namespace isofield
