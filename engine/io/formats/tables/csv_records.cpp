#include "engine/io/formats/tables/csv_records.h"

#include "engine/base/text.h"
#include "engine/base/text_file.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

namespace isofield {

bool CsvRecords::next() {
    if (m_offset >= m_text.size())
        return false;
    const std::size_t end = m_text.find('\n', m_offset);
    const std::string_view line = withoutLineEnd(m_text.substr(m_offset, end - m_offset));
    if (m_nextQuote < end) {
        const std::string_view ahead = m_text.substr(m_offset, end - m_offset + (m_offset > 0 ? 4096 : 0));
        m_nextQuote = m_offset + std::min(ahead.find('"'), ahead.size());
    }
    m_count = 0;
    const bool overlong = line.size() > TextFile::longestLine;
    m_record = {{}, line, m_lines + 1, overlong ? tooLong : std::string_view{}};
    if (!overlong && m_nextQuote < end) {
        const std::size_t start = m_offset;
        if (splitQuoted(m_text.substr(start, TextFile::longestLine + 2))) {
            m_record.fields = {m_fields.data(), m_count};
            m_record.text = withoutLineEnd(m_text.substr(start, m_offset - 1 - start));
            m_record.spansLines = m_lines > m_record.line;
            return true;
        }
        m_record.flaw = "a quote does not close at the end of its field";
        m_count = 0;
    }
    splitPlain(overlong ? line.substr(0, 1) : line);
    m_record.fields = {m_fields.data(), m_count};
    m_offset = end + 1;
    ++m_lines;
    return true;
}

inline void CsvRecords::push(std::string_view field) {
    if (m_count == m_fields.size()) [[unlikely]]
        m_fields.resize(m_count + 16);
    const auto plain = [](char c) { return c > ' ' && c < '\x7F'; };
    m_fields[m_count++] = field.empty() || (plain(field.front()) && plain(field.back())) ? field : trimmed(field);
}

/// Fields are too short to be worth a call to memchr each, so this looks at eight bytes at a time.
void CsvRecords::splitPlain(std::string_view line) {
    constexpr std::uint64_t ones = 0x0101'0101'0101'0101, lowBits = 0x7F * ones;
    const char *field = line.data(), *at = field, *end = field + line.size();
    const auto cutAt = [&](const char* delimiter) {
        push({field, delimiter});
        field = delimiter + 1;
    };
    for (std::uint64_t word = 0; std::endian::native == std::endian::little && end - at >= 8; at += 8) {
        std::memcpy(&word, at, 8);
        word ^= ones * std::uint8_t(m_delimiter);
        for (std::uint64_t zeros = ~(((word & lowBits) + lowBits) | word | lowBits); zeros; zeros &= zeros - 1)
            cutAt(at + std::countr_zero(zeros) / 8);
    }
    for (; at < end; ++at)
        if (*at == m_delimiter)
            cutAt(at);
    push({field, end});
}

bool CsvRecords::splitQuoted(std::string_view record) {
    const auto pastBlanks = [&](std::size_t at) {
        while (at < record.size() && record[at] != m_delimiter &&
               (record[at] == ' ' || record[at] == '\t' || record[at] == '\r'))
            ++at;
        return at;
    };
    m_unescaped.clear();
    for (std::size_t at = 0;; ++at) {
        at = pastBlanks(at);
        const std::size_t start = at;
        if (at < record.size() && record[at] == '"') {
            bool escapes = false;
            for (at = record.find('"', at + 1); at < record.size() - 1 && record[at + 1] == '"'; escapes = true)
                at = record.find('"', at + 2);
            if (at == std::string_view::npos)
                return false;
            std::string_view field = record.substr(start + 1, at - start - 1);
            if (escapes) {
                std::string& plain = m_unescaped.emplace_back();
                for (std::size_t i = 0; i < field.size(); i += field[i] == '"' ? 2U : 1U)
                    plain += field[i];
                field = plain;
            }
            push(field);
            at = pastBlanks(at + 1);
        } else {
            while (at < record.size() && record[at] != m_delimiter && record[at] != '\n')
                ++at;
            push(withoutLineEnd(record.substr(start, at - start)));
        }
        if (at >= record.size() || (record[at] != m_delimiter && record[at] != '\n'))
            return false;
        if (record[at] == '\n') {
            m_lines += std::size_t(std::count(record.begin(), record.begin() + at + 1, '\n'));
            m_offset += at + 1;
            return true;
        }
    }
}

} // namespace isofield
