#pragma once

#include "engine/base/time.h"
#include "engine/model/address.h"

#include <stop_token>
#include <utility>

namespace isofield {

/// Owns a POSIX file descriptor.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : m_number{number} {}
    Descriptor(Descriptor&& other) noexcept : m_number{std::exchange(other.m_number, -1)} {}
    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(m_number, other.m_number);
        return *this;
    }
    ~Descriptor();

    [[nodiscard]] int get() const { return m_number; }
    explicit operator bool() const { return m_number >= 0; }

private:
    int m_number;
};

/// A TCP or UDP socket that does not block, ready to receive. Throws IoError.
[[nodiscard]] Descriptor bindTo(const Address& address);

/// A socket that blocks: UDP for a UDP address, and otherwise TCP. It gives each of the host's addresses three seconds.
/// Throws IoError.
[[nodiscard]] Descriptor connectTo(const Address& address, const std::stop_token& stop = {});

struct Endpoint {
    std::string host;
    int port = 0;
};
[[nodiscard]] Endpoint ownEndOf(const Descriptor& socket);
[[nodiscard]] Endpoint farEndOf(const Descriptor& socket);
/// "127.0.0.1:9000" or "[::1]:9000".
[[nodiscard]] std::string nameOf(const Endpoint& endpoint);

/// Whether there is something to read, or an end, within that time.
[[nodiscard]] bool becomesReadable(int descriptor, int timeoutMs);
void setBlocking(const Descriptor& socket, bool blocking);

} // namespace isofield
