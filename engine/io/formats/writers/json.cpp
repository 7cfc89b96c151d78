#include "engine/io/formats/writers/json.h"

#include "engine/base/text.h"
#include "engine/base/text_file.h"

#include <cmath>

namespace isofield {
namespace {

template <class Number>
std::string realOf(Number value) {
    if (!std::isfinite(value))
        return "null";
    const std::string text = formatNumber(value);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

} // namespace

std::string jsonString(std::string_view value) {
    constexpr std::string_view hex = "0123456789abcdef";
    std::string json = "\"";
    for (const char c : validUtf8(value)) {
        if (c == '"' || c == '\\')
            json += {'\\', c};
        else if (const auto code = static_cast<unsigned char>(c); code < 0x20)
            json += {'\\', 'u', '0', '0', hex[code >> 4], hex[code & 15]};
        else
            json += c;
    }
    return json + '"';
}

JsonObject& JsonObject::text(std::string_view key, std::string_view value) {
    return raw(key, jsonString(value));
}

JsonObject& JsonObject::number(std::string_view key, double value) {
    return raw(key, realOf(value));
}

JsonObject& JsonObject::number(std::string_view key, float value) {
    return raw(key, realOf(value));
}

JsonObject& JsonObject::raw(std::string_view key, std::string_view json) {
    m_members.append(m_members.empty() ? "" : ",").append(jsonString(key)).append(":").append(json);
    return *this;
}

} // namespace isofield
