#pragma once

#include <string>
#include <vector>

namespace isofield {

/// Rows of words and numbers, the first being the header. No cell holds a comma or a quote.
using Table = std::vector<std::vector<std::string>>;

/// The first column to the left and the rest to the right; an empty cell is a dash.
[[nodiscard]] std::string aligned(const Table& table);
[[nodiscard]] std::string commaSeparated(const Table& table);

} // namespace isofield
