#include "engine/server/http/reply_writer.h"

#include <utility> // Asio 1.74 uses it without including it

#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/http/chunk_encode.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/message.hpp>

namespace isofield {
namespace {

namespace http = boost::beast::http;

bool allowsBody(const HttpReply& reply) {
    return reply.status != 204 && reply.status != 304;
}

std::string_view payloadOf(const HttpReply& reply) {
    return reply.body ? std::string_view{*reply.body}.substr(reply.range.first, reply.range.count) : "";
}

/// `bytes` may not be empty, because an empty chunk ends a body.
std::string asChunk(const std::string& bytes) {
    return boost::beast::buffers_to_string(http::chunk_header{bytes.size()}) + bytes + "\r\n";
}

bool writeStream(Connection& connection, const HttpReply& reply, bool isChunked, Duration patience) {
    // While it is sent a stream, a client has nothing to say but that it is leaving.
    while (!connection.isInterrupted()) {
        const std::optional<std::string> part = reply.stream();
        if (!part)
            return !isChunked || connection.write("0\r\n\r\n", patience);
        if (!part->empty() && !connection.write(isChunked ? asChunk(*part) : *part, patience))
            break;
    }
    return false;
}

} // namespace

std::string headOf(const HttpReply& reply, const Framing& framing) {
    http::response<http::empty_body> head{http::status(reply.status), framing.version};
    for (const auto& [name, value] : reply.headers)
        head.set(name, value);
    head.keep_alive(framing.keepsAlive);
    if (allowsBody(reply)) {
        if (!reply.type.empty())
            head.set(http::field::content_type, reply.type);
        if (reply.stream)
            head.chunked(framing.version > 10);
        else
            head.content_length(payloadOf(reply).size());
    }
    return boost::beast::buffers_to_string(http::fields::writer{head, head.version(), head.result_int()}.get());
}

bool writeReply(Connection& connection, const HttpReply& reply, const Framing& framing, Duration patience) {
    if (!connection.write(headOf(reply, framing), patience))
        return false;
    if (framing.omitsBody || !allowsBody(reply))
        return true;
    return reply.stream ? writeStream(connection, reply, framing.version > 10, patience)
                        : connection.write(payloadOf(reply), patience);
}

} // namespace isofield
