#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace isofield {

struct HttpRequest {
    std::string method;
    std::string path;
    /// The headers by their names in lower case. The values of a repeated header are joined with commas.
    std::map<std::string, std::string> headers{};
    std::map<std::string, std::string> parameters{};
    /// Reads the body, once. Throws Refusal if the body has more than this many bytes, is compressed, or breaks off.
    std::function<std::string(std::size_t)> body{};

    /// Empty if the header is absent.
    [[nodiscard]] std::string header(const std::string& name) const {
        return headers.contains(name) ? headers.at(name) : "";
    }
    [[nodiscard]] std::optional<std::string> parameter(const std::string& name) const {
        return parameters.contains(name) ? std::optional{parameters.at(name)} : std::nullopt;
    }
};

struct HttpReply {
    struct Range {
        std::size_t first = 0;
        std::size_t count = std::string::npos;
    };

    int status = 200;
    std::string type{};
    /// Shared, so that no client needs a copy.
    std::shared_ptr<const std::string> body{};
    std::map<std::string, std::string> headers{};
    /// Stands in for the body. Each call gives the next part, which may be empty, or nullopt at the end, within a
    /// second.
    std::function<std::optional<std::string>()> stream{};
    /// The bytes of the body that are sent.
    Range range{};
};

[[nodiscard]] inline HttpReply jsonReply(const std::string& json, int status = 200) {
    return {status, "application/json", std::make_shared<const std::string>(json + "\n")};
}

/// Narrows a reply that has an ETag to the one range of bytes that a GET asks for, with status 206 or 416. The whole
/// body stays for several ranges, a malformed one, or an If-Range that names another version.
void applyRange(const HttpRequest& request, HttpReply& reply);

} // namespace isofield
