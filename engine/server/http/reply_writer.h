#pragma once

#include "engine/io/net/connection.h"
#include "engine/server/http.h"

namespace isofield {

/// How a reply goes over the wire, which its request decides.
struct Framing {
    /// 10 or 11. HTTP/1.0 has no chunks, so its streams end with the connection.
    unsigned version = 11;
    bool keepsAlive = false;
    /// The request was a HEAD.
    bool omitsBody = false;
};

/// The status line and the headers of a reply, with the empty line that ends them.
[[nodiscard]] std::string headOf(const HttpReply& reply, const Framing& framing);

/// Sends a reply, and a stream until it ends. False if the client has gone, or takes nothing for as long as `patience`.
bool writeReply(Connection& connection, const HttpReply& reply, const Framing& framing, Duration patience);

} // namespace isofield
