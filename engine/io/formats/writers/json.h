#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace isofield {

/// Quotes and escapes `value` as a JSON string. Bytes that are not UTF-8 are replaced.
[[nodiscard]] std::string jsonString(std::string_view value);

/// Builds one JSON object on one line, with its keys in the order given.
class JsonObject {
public:
    JsonObject& text(std::string_view key, std::string_view value);
    JsonObject& count(std::string_view key, std::uint64_t value) { return raw(key, std::to_string(value)); }
    /// Adds a number, always with a fraction or an exponent, so that readers give a key one type.
    JsonObject& number(std::string_view key, double value);
    JsonObject& number(std::string_view key, float value);
    JsonObject& flag(std::string_view key, bool value) { return raw(key, value ? "true" : "false"); }
    /// Adds a member whose value is JSON already.
    JsonObject& raw(std::string_view key, std::string_view json);

    [[nodiscard]] std::string done() const { return "{" + m_members + "}"; }

private:
    std::string m_members;
};

} // namespace isofield
