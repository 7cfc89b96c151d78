#pragma once

#include <string>
#include <vector>

namespace isofield {

/// Rows of words and numbers, the first being the header. No cell holds a comma or a quote.
using TextTable = std::vector<std::vector<std::string>>;

/// The first column to the left and the rest to the right; an empty cell is a dash.
[[nodiscard]] std::string aligned(const TextTable& table);
[[nodiscard]] std::string commaSeparated(const TextTable& table);

} // namespace isofield
