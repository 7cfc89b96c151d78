#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace isofield {

/// The parts of a line between runs of blanks. Text in double quotes is one word.
[[nodiscard]] std::vector<std::string> wordsOf(std::string_view line);

/// Splits the lines of a table whose columns are set apart by spaces.
///
/// A line with a word for each column needs no more. In any other, words go by where they stand under the header, and
/// only if the sampled lines show that the table is aligned. So an empty cell shifts nothing.
class AlignedColumns {
public:
    AlignedColumns(std::string_view header, std::span<const std::string> sample);

    [[nodiscard]] std::vector<std::string> names() const;
    /// Nullopt if it is unclear which word belongs where.
    [[nodiscard]] std::optional<std::vector<std::string>> split(std::string_view line) const;

    struct Word {
        std::string text;
        /// In characters.
        std::size_t begin = 0;
        std::size_t end = 0;
    };

private:
    [[nodiscard]] std::vector<Word> cellsOf(std::string_view line) const;
    [[nodiscard]] std::optional<std::vector<std::string>> place(const std::vector<Word>& words) const;

    std::vector<Word> m_header;
    bool m_joinsClockTimes = true;
    bool m_aligned = false;
};

} // namespace isofield
