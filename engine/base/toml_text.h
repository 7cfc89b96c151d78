#pragma once

#include <string>
#include <vector>

namespace isofield {

// Pieces of a TOML file that is meant to be read by people too.

/// In quotes. Throws UsageError unless it is UTF-8.
[[nodiscard]] std::string tomlText(const std::string& text);
/// The fewest digits that read back as the same.
[[nodiscard]] std::string tomlNumber(double number);
[[nodiscard]] std::string tomlNumber(float number);
[[nodiscard]] std::string tomlList(std::vector<std::string> texts);
[[nodiscard]] std::string tomlList(const std::vector<double>& numbers);
/// `value` is TOML already.
[[nodiscard]] std::string tomlLine(const std::string& key, const std::string& value);
/// Nothing for an empty text.
[[nodiscard]] std::string tomlTextLine(const std::string& key, const std::string& text);

} // namespace isofield
