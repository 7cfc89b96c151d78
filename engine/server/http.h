#pragma once

#include "engine/server/encoded_frame.h"

namespace isofield {

struct HttpRequest {
    std::string method;
    std::string path;
    /// By names in lower case. Those that come twice are joined with commas.
    std::map<std::string, std::string> headers{};
    std::map<std::string, std::string> parameters{};
    /// Reads it, if it has no more than this many bytes. Throws Refusal.
    std::function<std::string(std::size_t)> body{};

    /// Empty if it is absent.
    [[nodiscard]] std::string header(const std::string& name) const {
        return headers.contains(name) ? headers.at(name) : "";
    }
    [[nodiscard]] std::optional<std::string> parameter(const std::string& name) const {
        return parameters.contains(name) ? std::optional{parameters.at(name)} : std::nullopt;
    }
};

struct HttpReply {
    int status = 200;
    std::string type{};
    Bytes body{};
    std::map<std::string, std::string> headers{};
    /// In place of a body, its next part, which may be empty, or nullopt at its end. It returns within a second.
    std::function<std::optional<std::string>()> stream{};
};

[[nodiscard]] inline HttpReply jsonReply(const std::string& json, int status = 200) {
    return {status, "application/json", std::make_shared<const std::string>(json + "\n")};
}

} // namespace isofield
