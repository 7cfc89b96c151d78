#include "engine/base/text.h"
#include "engine/io/formats/writers/json.h"
#include "engine/server/http.h"

#include <charconv>

namespace isofield {
namespace {

/// A number too large to hold is beyond any body.
std::size_t bytePosition(std::string_view digits) {
    std::size_t position = std::string::npos;
    std::from_chars(digits.data(), digits.data() + digits.size(), position);
    return position;
}

/// Reads "bytes=FIRST-LAST", "bytes=FIRST-" or "bytes=-COUNT". The range is empty if it lies outside the body.
std::optional<HttpReply::Range> parseRange(const std::string& header, std::size_t size) {
    constexpr std::string_view unit = "bytes=";
    const std::size_t dash = header.find('-');
    if (!lowerCase(header).starts_with(unit) || dash == std::string::npos)
        return std::nullopt;
    const std::string from = header.substr(unit.size(), dash - unit.size()), to = header.substr(dash + 1);
    if (from.empty() && isAllDigits(to)) {
        const std::size_t count = std::min(bytePosition(to), size);
        return HttpReply::Range{size - count, count};
    }
    const std::size_t first = bytePosition(from), last = bytePosition(to);
    if (!isAllDigits(from) || !(to.empty() || isAllDigits(to)) || last < first)
        return std::nullopt;
    return HttpReply::Range{first, first < size ? std::min(last, size - 1) - first + 1 : 0};
}

} // namespace

void applyRange(const HttpRequest& request, HttpReply& reply) {
    // Without an ETag, a client could not tell that two parts are of the same body.
    if (reply.status != 200 || !reply.body || !reply.headers.contains("ETag"))
        return;
    reply.headers["Accept-Ranges"] = "bytes";
    const std::size_t size = reply.body->size();
    const std::optional<HttpReply::Range> range = parseRange(request.header("range"), size);
    if (!range || request.method != "GET" ||
        (request.headers.contains("if-range") && request.header("if-range") != reply.headers["ETag"]))
        return;
    std::string part = "*";
    if (range->count == 0) {
        const std::string error = "the Range lies outside the file's " + countOf(size, "byte");
        reply = jsonReply(JsonObject{}.text("error", error).done(), 416);
    } else {
        reply.status = 206;
        reply.range = *range;
        part = std::to_string(range->first) + "-" + std::to_string(range->first + range->count - 1);
    }
    reply.headers["Content-Range"] = "bytes " + part + "/" + std::to_string(size);
}

} // namespace isofield
