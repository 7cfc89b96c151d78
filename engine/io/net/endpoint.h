#pragma once

#include "engine/model/address.h"

#include <stop_token>

namespace isofield {

/// A numeric address and a port.
struct Endpoint {
    std::string host;
    int port = 0;
};

/// "127.0.0.1:9000" or "[::1]:9000".
[[nodiscard]] std::string nameOf(const Endpoint& endpoint);

/// The first of the host's addresses that accepts a TCP connection within three seconds. Throws IoError if none does.
[[nodiscard]] Endpoint reachableEndpoint(const Address& address, const std::stop_token& stop = {});

} // namespace isofield
