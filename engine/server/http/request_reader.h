#pragma once

#include "engine/io/net/connection.h"
#include "engine/server/http.h"

// Beast 1.74 wrongly asserts when an empty chunked body arrives byte by byte, and no client may end a debug build.
#define BOOST_DISABLE_ASSERTS

#include <utility> // Asio 1.74 uses it without including it

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

namespace isofield {

/// Reads the requests of one connection with Beast's parser, within limits of time and size.
class RequestReader {
public:
    /// `patience` bounds the wait for a request to begin, and then the time for all of that request.
    RequestReader(Connection& connection, Duration patience) : m_connection{connection}, m_patience{patience} {}

    /// Reads the next request up to its body, which the result can read until the next call. Nullopt if the client
    /// hangs up or is too slow. Throws Refusal for what is no HTTP request, or too long.
    [[nodiscard]] std::optional<HttpRequest> next();

    /// The HTTP version of the latest request: 10 or 11.
    [[nodiscard]] unsigned version() const { return m_parser->get().version(); }
    /// Whether another request may follow the latest. A body that is left unread must not be taken for one.
    [[nodiscard]] bool canContinue() const;

private:
    using Parser = boost::beast::http::request_parser<boost::beast::http::string_body>;
    enum class Part { Head, Body };

    [[nodiscard]] bool receive();
    [[nodiscard]] boost::beast::error_code parse(Part part, std::size_t mostBytes);
    [[nodiscard]] HttpRequest parsedRequest();
    [[nodiscard]] std::string readBody(std::size_t mostBytes);

    Connection& m_connection;
    Duration m_patience;
    Clock::Instant m_deadline;
    std::string m_unparsed;
    std::optional<Parser> m_parser;
};

} // namespace isofield
