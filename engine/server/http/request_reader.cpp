#include "engine/server/http/request_reader.h"

#include "engine/base/text.h"
#include "engine/server/http/http_server.h"
#include "engine/server/limits.h"

#include <charconv>

namespace isofield {
namespace {

using HttpError = boost::beast::http::error;
using HttpField = boost::beast::http::field;

constexpr std::size_t mostLineBytes = 8192;

[[noreturn]] void refuseHead(int status) {
    throw Refusal{status,
                  "this is no HTTP request within the limits of " + countOf(mostLineBytes, "byte") + " a line and " +
                      formatCount(HttpServer::mostRequestBytes) + " in all",
                  ""};
}

[[noreturn]] void refuseBodySize(std::size_t mostBytes) {
    throw Refusal{413, "a body may have up to " + countOf(mostBytes, "byte"), "shorten the query", "body"};
}

/// Whether the first of these header lines, a Content-Length that Beast has refused, is only too large for 64 bits.
bool overflowsLength(std::string_view lines) {
    const std::string_view line = lines.substr(0, lines.find('\r')), value = trimmed(line.substr(line.find(':') + 1));
    return isAllDigits(value) && value.size() > std::numeric_limits<std::uint64_t>::digits10;
}

/// Decodes "%41" to "A", and "+" to `plus`. A percent sign without two hexadecimal digits stays.
std::string percentDecoded(std::string_view text, char plus) {
    std::string decoded;
    for (std::size_t i = 0; i < text.size(); ++i) {
        const char* at = text.data() + i;
        if (unsigned char byte = 0;
            *at == '%' && i + 2 < text.size() && std::from_chars(at + 1, at + 3, byte, 16).ptr == at + 3) {
            decoded += char(byte);
            i += 2;
        } else {
            decoded += *at == '+' ? plus : *at;
        }
    }
    return decoded;
}

/// The text before the first `separator` and the text after it, which is empty if there is no separator.
std::pair<std::string_view, std::string_view> splitOnce(std::string_view text, char separator) {
    const std::size_t at = text.find(separator);
    return {text.substr(0, at), at == std::string_view::npos ? std::string_view{} : text.substr(at + 1)};
}

} // namespace

std::optional<HttpRequest> RequestReader::next() {
    m_parser.emplace();
    m_parser->header_limit(std::uint32_t{HttpServer::mostRequestBytes});
    m_parser->body_limit(std::numeric_limits<std::uint64_t>::max()); // until a route reads the body
    m_connection.setStalledSince(std::chrono::steady_clock::now());
    m_deadline = std::chrono::steady_clock::now() + m_patience;
    if (m_unparsed.empty() && !receive())
        return std::nullopt;
    m_deadline = std::chrono::steady_clock::now() + m_patience;
    const boost::beast::error_code fault = parse(Part::Head, HttpServer::mostRequestBytes);
    if (fault == HttpError::partial_message)
        return std::nullopt;
    if (fault == HttpError::bad_content_length && overflowsLength(m_unparsed))
        throw Refusal{413, "the Content-Length is too large for any body", "shorten the query", "body"};
    if (fault)
        refuseHead(400);
    m_connection.setStalledSince(Connection::never);
    return parsedRequest();
}

bool RequestReader::canContinue() const {
    // Beast takes a request in a transfer encoding that it does not know to have no body.
    return m_parser->is_done() && m_parser->keep_alive() && m_parser->get().count(HttpField::transfer_encoding) == 0;
}

bool RequestReader::receive() {
    std::array<char, 4096> bytes{};
    const std::size_t count = m_connection.read(bytes, m_deadline);
    m_unparsed.append(bytes.data(), count);
    return count > 0;
}

/// Beast's own limit covers neither the header lines that it has already parsed, nor the framing of chunks.
boost::beast::error_code RequestReader::parse(Part part, std::size_t mostBytes) {
    for (std::size_t parsed = 0; !(part == Part::Head ? m_parser->is_header_done() : m_parser->is_done());) {
        boost::beast::error_code fault = HttpError::need_more;
        try {
            const std::size_t count =
                m_unparsed.empty()
                    ? 0
                    : m_parser->put(boost::asio::const_buffer{m_unparsed.data(), m_unparsed.size()}, fault);
            m_unparsed.erase(0, count);
            parsed += count;
        } catch (const std::length_error&) { // a header of more than 64 KiB
            return HttpError::header_limit;
        }
        const bool needsMore = fault == HttpError::need_more;
        if (fault && !needsMore)
            return fault;
        if (parsed + (needsMore ? m_unparsed.size() : 0) > mostBytes)
            return HttpError::header_limit;
        if (needsMore && !receive())
            return HttpError::partial_message;
    }
    return {};
}

HttpRequest RequestReader::parsedRequest() {
    const auto& message = m_parser->get();
    const std::string target{message.target()};
    if (target.size() > mostLineBytes)
        refuseHead(414);
    const auto [path, query] = splitOnce(splitOnce(target, '#').first, '?');
    HttpRequest request{std::string{message.method_string()}, percentDecoded(path, '+')};
    for (const std::string& parameter : split(query, '&'))
        if (const auto [name, value] = splitOnce(parameter, '='); !name.empty())
            request.parameters.emplace(percentDecoded(name, ' '), percentDecoded(value, ' '));
    for (const auto& header : message) {
        if (header.name_string().size() + header.value().size() > mostLineBytes)
            refuseHead(400);
        std::string& all = request.headers[lowerCase(std::string{header.name_string()})];
        all.append(all.empty() ? "" : ", ").append(header.value().data(), header.value().size());
    }
    request.body = [this](std::size_t mostBytes) { return readBody(mostBytes); };
    return request;
}

std::string RequestReader::readBody(std::size_t mostBytes) {
    auto& message = m_parser->get();
    if (message.count(HttpField::content_encoding) > 0)
        throw Refusal{415, "the body is compressed", "send the query as plain text"};
    if (!m_parser->content_length() && !boost::beast::iequals(message[HttpField::transfer_encoding], "chunked"))
        throw Refusal{411, "the request has no body of a known length", "send the query as its body"};
    if (m_parser->content_length().value_or(0) > mostBytes)
        refuseBodySize(mostBytes);
    m_parser->body_limit(mostBytes);
    m_connection.setStalledSince(std::chrono::steady_clock::now());
    if (version() > 10 && boost::beast::iequals(message[HttpField::expect], "100-continue"))
        std::ignore = m_connection.write("HTTP/1.1 100 Continue\r\n\r\n", m_patience);
    const boost::beast::error_code fault = parse(Part::Body, mostBytes + HttpServer::mostRequestBytes);
    m_connection.setStalledSince(Connection::never);
    if (fault == HttpError::body_limit)
        refuseBodySize(mostBytes);
    if (fault)
        throw Refusal{400, "the body broke off, or came too slowly", "send the request again"};
    return std::move(message.body());
}

} // namespace isofield
