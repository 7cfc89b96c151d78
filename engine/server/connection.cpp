#include "engine/server/connection.h"

#include "engine/base/errors.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <openssl/err.h>
#include <openssl/ssl.h>
#include <poll.h>
#include <sys/socket.h>

#include <cstring>

namespace isofield {
namespace {

Clock::Instant now() {
    return std::chrono::steady_clock::now();
}

std::string tlsReason() {
    const unsigned long code = ERR_get_error();
    ERR_clear_error();
    errno = ERR_GET_REASON(code);
    const char* reason = ERR_reason_error_string(code);
    return ERR_SYSTEM_ERROR(code) ? systemReason() : reason ? reason : "OpenSSL gives no reason";
}

} // namespace

TlsIdentity::TlsIdentity(const std::string& certificateFile, const std::string& keyFile)
    : m_context{SSL_CTX_new(TLS_server_method()), SSL_CTX_free} {
    if (!m_context)
        throw IoError{"--tls-cert", tlsReason(), ""};
    SSL_CTX_set_min_proto_version(context(), TLS1_2_VERSION);
    SSL_CTX_set_mode(context(), SSL_MODE_ENABLE_PARTIAL_WRITE);
    SSL_CTX_set_default_passwd_cb(context(), [](char*, int, int, void*) { return 0; }); // a service has no one to ask
    if (SSL_CTX_use_certificate_chain_file(context(), certificateFile.c_str()) != 1)
        throw IoError{certificateFile, "cannot use this certificate: " + tlsReason(), "give --tls-cert a PEM file"};
    if (SSL_CTX_use_PrivateKey_file(context(), keyFile.c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context()) != 1)
        throw IoError{keyFile, "cannot use this key: " + tlsReason(),
                      "give --tls-key the certificate's own, as PEM without a passphrase"};
}

Connection::Connection(Descriptor socket, const TlsIdentity* tls, Duration patience)
    : m_socket{std::move(socket)}, m_tls{tls ? SSL_new(tls->context()) : nullptr, SSL_free}, m_patience{patience},
      m_stalledSince{now()} {
    constexpr int on = 1;
    setBlocking(m_socket, false);
    setsockopt(descriptor(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    if (!tls)
        return;
    if (!m_tls || SSL_set_fd(m_tls.get(), descriptor()) != 1)
        throw std::bad_alloc{};
    SSL_set_accept_state(m_tls.get());
}

void Connection::expectRequest(std::size_t mostBytes) {
    m_stalledSince = now();
    m_deadline = now() + m_patience;
    m_bytesLeft = mostBytes;
}

Connection::Progress Connection::progressOf(std::ptrdiff_t result, short direction) const {
    if (result > 0)
        return {std::size_t(result)};
    if (!m_tls)
        return {0, result < 0 && (errno == EAGAIN || errno == EINTR) ? direction : short{}};
    const int reason = SSL_get_error(m_tls.get(), int(result));
    ERR_clear_error();
    return {0, short(reason == SSL_ERROR_WANT_READ ? POLLIN : reason == SSL_ERROR_WANT_WRITE ? POLLOUT : 0)};
}

bool Connection::await(short events, Clock::Instant deadline) const {
    pollfd wanted{descriptor(), events, 0};
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - now()).count();
    return events != 0 && left > 0 && poll(&wanted, 1, int(left)) != 0;
}

std::size_t Connection::read(std::span<char> into) {
    while (m_unread.empty() && m_bytesLeft > 0) {
        const Progress progress = progressOf(m_tls ? SSL_read(m_tls.get(), m_buffer.data(), int(m_buffer.size()))
                                                   : recv(descriptor(), m_buffer.data(), m_buffer.size(), 0),
                                             POLLIN);
        m_unread = {m_buffer.data(), progress.bytes};
        if (m_unread.empty() && !await(progress.awaited, m_deadline))
            m_bytesLeft = 0;
    }
    const std::size_t count = std::min({into.size(), m_unread.size(), m_bytesLeft});
    std::copy_n(m_unread.begin(), count, into.begin());
    m_unread = m_unread.subspan(count);
    m_bytesLeft -= count;
    return count;
}

bool Connection::write(std::string_view bytes) {
    const Clock::Instant before = m_stalledSince;
    for (Clock::Instant deadline = now() + m_patience; !bytes.empty();) {
        const std::size_t size = std::min(bytes.size(), std::size_t{1} << 20);
        const Progress progress = progressOf(m_tls ? SSL_write(m_tls.get(), bytes.data(), int(size))
                                                   : send(descriptor(), bytes.data(), size, MSG_NOSIGNAL),
                                             POLLOUT);
        bytes.remove_prefix(progress.bytes);
        if (progress.bytes > 0) {
            deadline = now() + m_patience;
            continue;
        }
        m_stalledSince = std::min(m_stalledSince.load(), now());
        if (!await(progress.awaited, deadline)) {
            cut();
            return false;
        }
    }
    m_stalledSince = before;
    return true;
}

void Connection::close() {
    m_stalledSince = Clock::Instant{};
    if (m_tls && SSL_is_init_finished(m_tls.get()))
        SSL_shutdown(m_tls.get());
    shutdown(descriptor(), SHUT_WR);
    // Closing on unread bytes would reset the connection, and the reply could be lost.
    const Clock::Instant deadline = now() + std::chrono::seconds{2};
    while (await(POLLIN, deadline) && recv(descriptor(), m_buffer.data(), m_buffer.size(), 0) > 0) {
    }
}

void Connection::cut() {
    shutdown(descriptor(), SHUT_RDWR);
}

} // namespace isofield
