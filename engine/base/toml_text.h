#pragma once

#include <string>
#include <vector>

namespace isofield {

// Functions that write the pieces of a TOML file in a form that people can read.

/// Quotes and escapes `text` as a TOML string. Throws UsageError unless the text is UTF-8.
[[nodiscard]] std::string tomlText(const std::string& text);
/// Formats a number with the fewest digits that read back as the same value.
[[nodiscard]] std::string tomlNumber(double number);
[[nodiscard]] std::string tomlNumber(float number);
[[nodiscard]] std::string tomlList(std::vector<std::string> texts);
[[nodiscard]] std::string tomlList(const std::vector<double>& numbers);
/// The line "key = value". `value` must be TOML already.
[[nodiscard]] std::string tomlLine(const std::string& key, const std::string& value);
/// The line that sets `key` to a string, or nothing if `text` is empty.
[[nodiscard]] std::string tomlTextLine(const std::string& key, const std::string& text);

} // namespace isofield
