#include "engine/base/text.h"

#include <array>
#include <charconv>
#include <cmath>
#include <random>

namespace isofield {
namespace {

constexpr std::string_view noBreakSpace = "\xC2\xA0";

template <class Number, class... Format>
std::string spelled(Number number, Format... format) {
    std::array<char, 400> buffer; // the largest double, written out in full
    return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, format...).ptr};
}

template <class Number>
std::string shortest(Number number) {
    const double size = std::abs(number);
    if (size == 0)
        return "0";
    return size >= 1e-6 && size < 1e15 ? spelled(number, std::chars_format::fixed) : spelled(number);
}

} // namespace

std::string_view trimmed(std::string_view text) {
    for (;;) {
        if (text.starts_with(' ') || text.starts_with('\t'))
            text.remove_prefix(1);
        else if (text.ends_with(' ') || text.ends_with('\t'))
            text.remove_suffix(1);
        else if (text.starts_with(noBreakSpace))
            text.remove_prefix(noBreakSpace.size());
        else if (text.ends_with(noBreakSpace))
            text.remove_suffix(noBreakSpace.size());
        else
            return text;
    }
}

std::string lowerCase(std::string_view text) {
    std::string lower{text};
    for (char& c : lower)
        if (c >= 'A' && c <= 'Z')
            c = char(c - 'A' + 'a');
    return lower;
}

std::string plainDigits(std::string_view utf8) {
    std::string plain;
    while (!utf8.empty()) {
        const bool threeBytes = utf8.size() >= 3 && (utf8[0] & 0xF0) == 0xE0;
        const int code = threeBytes ? (utf8[0] & 0xF) << 12 | (utf8[1] & 0x3F) << 6 | (utf8[2] & 0x3F) : 0;
        const int ascii = code > 0xFF00 && code <= 0xFF5E                        ? code - 0xFEE0
                          : code == 0x2212 || (code >= 0x2010 && code <= 0x2013) ? '-'
                          : code == 0x3000                                       ? ' '
                                                                                 : 0;
        plain += ascii ? char(ascii) : utf8[0];
        utf8.remove_prefix(ascii ? 3 : 1);
    }
    return plain;
}

std::vector<std::string> split(std::string_view text, char separator) {
    std::vector<std::string> parts;
    for (;;) {
        const std::size_t end = text.find(separator);
        parts.emplace_back(trimmed(text.substr(0, end)));
        if (end == std::string_view::npos)
            return parts;
        text.remove_prefix(end + 1);
    }
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
    std::string joined;
    for (std::size_t i = 0; i < parts.size(); ++i)
        joined.append(i ? separator : "").append(parts[i]);
    return joined;
}

std::string printable(std::string_view text) {
    std::string clean{text};
    for (char& c : clean)
        if (static_cast<unsigned char>(c) < 0x20 || c == 0x7F)
            c = c == '\n' || c == '\r' || c == '\t' ? ' ' : '?';
    return clean;
}

std::string csvField(std::string_view text) {
    std::string field = text.find_first_of("=+-@\t\r") == 0 && !parseNumber(text) ? "'" : "";
    for (const char c : text)
        field.append(c == '"' ? 2 : 1, c);
    return field.find_first_of(",;\"\r\n") == std::string::npos ? field : '"' + field + '"';
}

std::string inQuotes(std::string_view text) {
    std::size_t kept = 60;
    if (text.size() <= kept)
        return "'" + printable(text) + "'";
    while (kept > 0 && (text[kept] & 0xC0) == 0x80) // not inside a UTF-8 character
        --kept;
    return "'" + printable(text.substr(0, kept)) + "…'";
}

std::optional<double> parseNumber(std::string_view text) {
    if (text.size() > 1 && text[0] == '+' && text[1] != '-')
        text.remove_prefix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size())
        return std::nullopt;
    return number;
}

std::string formatNumber(double number) {
    return shortest(number);
}

std::string formatNumber(float number) {
    return shortest(number);
}

std::string formatCount(std::uint64_t count) {
    std::string text = std::to_string(count);
    for (std::size_t end = text.size(); end > 3; end -= 3)
        text.insert(end - 3, ",");
    return text;
}

std::string countOf(std::uint64_t count, std::string_view noun) {
    return formatCount(count) + " " + std::string{noun} + (count == 1 ? "" : "s");
}

double roundToDigits(double number, int significantDigits) {
    return parseNumber(spelled(number, std::chars_format::scientific, significantDigits - 1)).value_or(number);
}

double roundDownTo125(double number) {
    const double decade = std::pow(10.0, std::floor(std::log10(number)));
    return decade * (number >= 5 * decade ? 5 : number >= 2 * decade ? 2 : 1);
}

double roundToDecimals(double number, int decimals) {
    const double scale = std::pow(10.0, decimals);
    return std::round(number * scale) / scale;
}

std::string randomName() {
    std::random_device source;
    std::uint64_t bits = std::uint64_t{source()} << 32 | source();
    std::string name;
    for (; name.size() < 12; bits >>= 4)
        name += "0123456789abcdef"[bits & 15];
    return name;
}

} // namespace isofield
