#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Numbers as people and spreadsheets write them into tables.
namespace isofield {

/// Stands for a decimal mark that nothing has proved. Each cell then goes by its own, and a point is a decimal mark.
inline constexpr char unprovedMark = '?';

/// Reads a number whose decimal mark is '.' or ','. Thousands may be grouped, in threes, by the other mark, a space or
/// an apostrophe. Digits may be full-width, and a minus may be Unicode's, may come last, or may be round brackets.
/// With `unprovedMark`, 1,234 is no number.
[[nodiscard]] std::optional<double> parseCellNumber(std::string_view text, char decimalMark);

/// A cell such as ">1000", "10+" or "≤0.5", from a sensor at the end of its range.
struct Censored {
    std::string_view number;
    /// 1 or -1 if the value lies strictly above or below the number, and otherwise 0.
    int side = 0;
};
/// Any other text is its own `number`.
[[nodiscard]] Censored splitCensored(std::string_view text);

/// Degrees from 37.5N, W 122.3 or 37°25'17"N, where the decimal mark is a point or a comma.
[[nodiscard]] std::optional<double> parseAngle(std::string_view raw);

/// Degrees from one of the sixteen points from N to NNW, in any case.
[[nodiscard]] std::optional<double> parseCompassPoint(std::string_view text);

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
