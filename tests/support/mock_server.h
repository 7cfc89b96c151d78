#pragma once

#include "engine/server/http/http_server.h"

namespace isofield {

/// An HTTP server on a free port of loopback. By default it is so patient that no machine is too slow for it.
[[nodiscard]] inline HttpServer mockServer(HttpServer::Handler handler,
                                           HttpServer::Options options = {.patience = std::chrono::minutes{10}}) {
    return {Acceptor{parseAddress("tcp://127.0.0.1:0")}, std::move(options), std::move(handler)};
}

[[nodiscard]] inline HttpReply textReply(const std::string& text, int status = 200) {
    return {status, "text/plain", std::make_shared<const std::string>(text)};
}

} // namespace isofield
