#include "engine/io/formats/rows/cell_numbers.h"

#include "engine/base/text.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace isofield {
namespace {

/// The usual case, such as -123.45. Up to 15 digits and their power of ten are exact in a double, so one division
/// rounds correctly. NaN for anything else.
double parseShortDecimal(std::string_view text, char decimalMark) {
    static constexpr std::array<double, 16> powers{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                   1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const bool negative = text.starts_with('-');
    text.remove_prefix(negative);
    if (text.empty() || text.size() >= powers.size())
        return NAN;
    std::int64_t digits = 0;
    std::size_t at = 0, decimals = 0;
    const auto takeDigits = [&] {
        for (; at < text.size() && isDigit(text[at]); ++at)
            digits = digits * 10 + (text[at] - '0');
    };
    takeDigits();
    if (at > 0 && at < text.size() && text[at] == decimalMark) {
        decimals = text.size() - ++at;
        takeDigits();
    }
    const double size = double(digits) / powers[decimals];
    return at < text.size() ? NAN : negative ? -size : size;
}

std::optional<double> parseDressedNumber(std::string_view text, char decimalMark) {
    const std::array<std::string_view, 7> separators{
        decimalMark == '.' ? "," : ".", " ", "\u00A0", "\u202F", "\u2009", "'", "’"};
    std::string plain;
    if (text.starts_with('-') || text.starts_with('+')) {
        plain = text[0] == '+' ? "" : "-";
        text.remove_prefix(1);
    }
    const bool leadingZero = text.starts_with('0');
    for (bool first = true;; first = false) {
        const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
        plain += text.substr(0, digits);
        text.remove_prefix(digits);
        if (!first && digits != 3)
            return std::nullopt;
        const auto separator =
            std::find_if(separators.begin(), separators.end(), [&](auto s) { return text.starts_with(s); });
        if (separator == separators.end())
            break;
        if (digits == 0 || digits > 3 || leadingZero)
            return std::nullopt;
        text.remove_prefix(separator->size());
    }
    if (text.starts_with(decimalMark)) {
        plain += '.';
        text.remove_prefix(1);
    } else if (text.starts_with('-') || text.starts_with('+')) {
        return std::nullopt;
    }
    if (text.find_first_of(".,") != std::string_view::npos)
        return std::nullopt;
    return parseNumber(plain.append(text));
}

[[gnu::noinline]] std::optional<double> parseUnusualNumber(std::string_view raw, char decimalMark) {
    if (raw.size() > 400)
        return std::nullopt;
    if (decimalMark != ',')
        if (const auto number = parseNumber(raw))
            return number;
    std::string text{trimmed(plainDigits(raw))};
    const auto startsUnsigned = [&](std::size_t at) { return text.size() > at + 1 && isDigit(text[at]); };
    if (text.starts_with('(') && text.ends_with(')') && startsUnsigned(1))
        text = "-" + text.substr(1, text.size() - 2);
    else if (text.ends_with('-') && startsUnsigned(0))
        text = "-" + text.substr(0, text.size() - 1);
    if (decimalMark != unprovedMark)
        return parseDressedNumber(text, decimalMark);
    const auto withPoint = parseDressedNumber(text, '.'), withComma = parseDressedNumber(text, ',');
    if (withPoint && withComma && text.find(',') != std::string::npos)
        return std::nullopt;
    return withPoint ? withPoint : withComma;
}

} // namespace

std::optional<double> parseCellNumber(std::string_view text, char decimalMark) {
    if (const double number = parseShortDecimal(text, decimalMark == ',' ? ',' : '.'); !std::isnan(number))
        return number;
    return parseUnusualNumber(text, decimalMark);
}

Censored splitCensored(std::string_view text) {
    static constexpr std::pair<std::string_view, int> signs[] = {{">=", 0}, {"<=", 0}, {"≥", 0},  {"≤", 0},
                                                                 {">", 1},  {"<", -1}, {"＞", 1}, {"＜", -1}};
    for (const auto& [sign, side] : signs)
        if (text.starts_with(sign))
            return {trimmed(text.substr(sign.size())), side};
    return {text.substr(0, text.size() - (text.size() > 1 && text.ends_with('+')))};
}

std::optional<double> parseCompassPoint(std::string_view text) {
    static constexpr std::array<std::string_view, 16> points{"n", "nne", "ne", "ene", "e", "ese", "se", "sse",
                                                             "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw"};
    const auto found = std::find(points.begin(), points.end(), lowerCase(text));
    return found == points.end() ? std::nullopt : std::optional{22.5 * double(found - points.begin())};
}

std::optional<double> parseAngle(std::string_view raw) {
    if (raw.size() > 40)
        return std::nullopt;
    std::string text = plainDigits(raw);
    const std::size_t side = text.find_first_of("NSEW");
    const bool hasSide = !text.empty() && (side == 0 || side == text.size() - 1);
    if (!hasSide && text.find("°") == std::string::npos)
        return std::nullopt;
    const bool negative = hasSide ? text[side] == 'S' || text[side] == 'W' : text.starts_with('-');
    text.erase(hasSide ? side : 0, hasSide || negative);
    for (const std::string_view sign : {"°", "′", "″", "’", "”", "'", "\"", ":"})
        for (std::size_t at = text.find(sign); at != std::string::npos; at = text.find(sign))
            text.replace(at, sign.size(), " ");
    std::replace(text.begin(), text.end(), ',', '.');
    std::vector<std::string> parts = split(text, ' ');
    std::erase(parts, "");
    double degrees = 0, weight = 1;
    for (const std::string& part : parts) {
        const auto number = parseNumber(part);
        if (!number || !isDigit(part[0]) || *number >= (weight == 1 ? 360 : 60) || parts.size() > 3 ||
            (&part != &parts.back() && *number != std::floor(*number)))
            return std::nullopt;
        degrees += *number * std::exchange(weight, weight / 60);
    }
    return parts.empty() ? std::nullopt : std::optional{negative ? -degrees : degrees};
}

bool isMissingMarker(std::string_view text, const std::vector<std::string>& markers) {
    static constexpr std::array<std::string_view, 16> usual{
        "", "na", "n/a", "#n/a", "n.a.", "nan", "-nan", "null", "none", "nil", "-", "--", "–", "—", "\\n", "missing"};
    return ((text.empty() || !isDigit(text[0])) &&
            std::find(usual.begin(), usual.end(), lowerCase(text)) != usual.end()) ||
           std::find(markers.begin(), markers.end(), text) != markers.end();
}

void MarkEvidence::add(std::string_view text) {
    text = splitCensored(text).number;
    // A point can group thousands only before three digits, and after three at most.
    if (const std::size_t at = text.find('.');
        at != text.npos && (at > 4 || text.size() != at + 4) && !std::isnan(parseShortDecimal(text, '.'))) {
        ++numbers;
        ++point;
        return;
    }
    const auto withPoint = parseCellNumber(text, '.'), withComma = parseCellNumber(text, ',');
    ++(withPoint || withComma ? numbers : others);
    point += withPoint && !withComma;
    comma += withComma && !withPoint;
    if (withPoint && withComma && text.find_first_of(".,") != std::string_view::npos && doubtful.empty())
        doubtful = text;
}

} // namespace isofield
