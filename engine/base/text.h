#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Functions for text and numbers that behave the same in every locale.
namespace isofield {

[[nodiscard]] constexpr bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

[[nodiscard]] constexpr bool isAllDigits(std::string_view text) {
    return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

/// Drops spaces, tabs and no-break spaces from both ends.
[[nodiscard]] std::string_view trimmed(std::string_view text);
/// Converts ASCII letters to lower case, and leaves all other bytes alone.
[[nodiscard]] std::string lowerCase(std::string_view text);
/// Turns full-width characters into ASCII's, and Unicode's minus and dashes into '-'.
[[nodiscard]] std::string plainDigits(std::string_view utf8);
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator = ", ");

/// Replaces control characters, so that users' text cannot break a line or steer a terminal.
[[nodiscard]] std::string printable(std::string_view text);
/// One field of a CSV file, quoted if need be. A spreadsheet does not take it for a formula.
[[nodiscard]] std::string csvField(std::string_view text);
/// Users' text for a message: printable, cut short, in single quotes.
[[nodiscard]] std::string inQuotes(std::string_view text);

/// Twelve hexadecimal digits that no one can guess.
[[nodiscard]] std::string randomName();

/// The number that all of `text` spells, with a decimal point. "inf" and "nan" are numbers here.
[[nodiscard]] std::optional<double> parseNumber(std::string_view text);

/// The shortest text that reads back as the same number.
[[nodiscard]] std::string formatNumber(double number);
[[nodiscard]] std::string formatNumber(float number);
/// Formats a count with its thousands grouped: "262,144".
[[nodiscard]] std::string formatCount(std::uint64_t count);
/// A count with its noun, in the singular or the plural: "1 row", "2,500 rows".
[[nodiscard]] std::string countOf(std::uint64_t count, std::string_view noun);

[[nodiscard]] double roundToDigits(double number, int significantDigits);
[[nodiscard]] double roundToDecimals(double number, int decimals);
/// The largest of …, 0.5, 1, 2, 5, 10, … that is at most `number`, which is above zero.
[[nodiscard]] double roundDownTo125(double number);

} // namespace isofield
