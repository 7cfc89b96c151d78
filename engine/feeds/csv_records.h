#pragma once

#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace isofield {

/// Walks the records of delimited text, in which every line ends with LF.
///
/// Quotes are those of RFC 4180. One that never closes properly spoils only its own line.
class CsvRecords {
public:
    enum class Flaw { None, StrayQuote, TooLong };

    CsvRecords(std::string_view text, char delimiter, std::size_t offset = 0)
        : m_text{text}, m_delimiter{delimiter}, m_offset{offset} {}

    /// Where the next record starts.
    [[nodiscard]] std::size_t offset() const { return m_offset; }
    [[nodiscard]] std::size_t linesPassed() const { return m_lines; }
    /// False at the end of the text.
    bool next();

    /// Without their quotes and the spaces round them; at least one. Valid until `next`.
    [[nodiscard]] std::span<const std::string_view> fields() const { return {m_fields.data(), m_count}; }
    [[nodiscard]] Flaw flaw() const { return m_flaw; }
    [[nodiscard]] bool blank() const;

private:
    void push(std::string_view field);
    void splitPlain(std::string_view line);
    [[nodiscard]] bool splitQuoted();

    std::string_view m_text;
    char m_delimiter;
    std::size_t m_offset;
    std::size_t m_lines = 0;
    std::vector<std::string_view> m_fields;
    std::size_t m_count = 0;
    std::deque<std::string> m_unescaped;
    Flaw m_flaw = Flaw::None;
    std::size_t m_nextQuote = 0; // none lies between the offset and here
};

} // namespace isofield
