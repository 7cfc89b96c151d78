#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Numbers as people and spreadsheets write them into tables.
namespace isofield {

/// Reads a number whose decimal mark is '.' or ','. Thousands may be grouped, in threes, by the other mark, a space or
/// an apostrophe, and the minus sign may be Unicode's.
[[nodiscard]] std::optional<double> parseCellNumber(std::string_view text, char decimalMark);

/// Whether the text is empty, a usual marker such as NA, NaN or null in any case, or one of `markers`.
[[nodiscard]] bool isMissingMarker(std::string_view text, const std::vector<std::string>& markers);

/// What the cells of one column say of their decimal mark.
struct MarkEvidence {
    void add(std::string_view text);

    /// Cells that can be read with only that mark.
    int point = 0;
    int comma = 0;
    /// The first cell, such as 1,234 or 1.234, that gives a different number with each.
    std::string doubtful;
    int numbers = 0;
    int others = 0;
};

} // namespace isofield
