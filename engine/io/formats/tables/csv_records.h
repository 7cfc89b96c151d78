#pragma once

#include "engine/io/formats/tables/table.h"

#include <algorithm>
#include <deque>

namespace isofield {

/// Walks the records of delimited text, in which every line ends with LF.
///
/// Quotes are those of RFC 4180. A quote that never closes properly spoils only its own line.
class CsvRecords {
public:
    static constexpr std::string_view tooLong = "the line is longer than 256 KiB";

    CsvRecords(std::string_view text, char delimiter, std::size_t offset = 0)
        : m_text{text}, m_delimiter{delimiter}, m_offset{offset} {}

    /// Goes on with another text, and keeps the memory for fields.
    void restart(std::string_view text, std::size_t linesBefore) {
        m_text = text;
        m_offset = m_nextQuote = 0;
        m_lines = linesBefore;
    }

    /// Where the next record starts.
    [[nodiscard]] std::size_t offset() const { return m_offset; }
    [[nodiscard]] std::size_t linesPassed() const { return m_lines; }
    /// Counts lines that lie before the text.
    void skipLines(std::size_t count) { m_lines += count; }

    /// The text from the next record up to `end`, which is at the start of a line.
    [[nodiscard]] std::string_view textUpTo(std::size_t end) const {
        return m_text.substr(m_offset, std::max(end, m_offset) - m_offset);
    }
    /// Goes past lines that were read in another way.
    void skip(LineRange passage) {
        m_offset += passage.bytes;
        m_lines += passage.lines;
    }

    /// False at the end of the text.
    bool next();
    /// The record's fields, at least one, are without their quotes and the spaces round them.
    [[nodiscard]] const Record& record() const { return m_record; }

private:
    void push(std::string_view field);
    void splitPlain(std::string_view line);
    [[nodiscard]] bool splitQuoted(std::string_view record);

    std::string_view m_text;
    char m_delimiter;

    std::size_t m_offset;
    std::size_t m_lines = 0;
    std::vector<std::string_view> m_fields;
    std::size_t m_count = 0;
    std::deque<std::string> m_unescaped;
    Record m_record;
    std::size_t m_nextQuote = 0; // no quote lies between the offset and here
};

/// The line without the CRs at its end, or the Ctrl-Z with which DOS ends a file.
[[nodiscard]] inline std::string_view withoutLineEnd(std::string_view line) {
    while (line.ends_with('\r') || line.ends_with('\x1A'))
        line.remove_suffix(1);
    return line;
}

} // namespace isofield
