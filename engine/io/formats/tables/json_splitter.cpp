#include "engine/io/formats/tables/json_splitter.h"

#include "engine/base/text.h"
#include "engine/base/text_file.h"

namespace isofield {

JsonSplitter::JsonSplitter(std::string_view start) {
    // Most of the first lines must be whole objects, since the very first may be the broken one.
    int whole = 0, others = 0;
    for (std::size_t end = start.find('\n'); end != start.npos && whole + others < 20; end = start.find('\n')) {
        std::string_view line = trimmed(start.substr(0, end));
        line.remove_suffix(line.ends_with('\r'));
        start.remove_prefix(end + 1);
        if (line.empty() || isRemark(line))
            continue;
        if (whole + others == 0 && (line.starts_with('[') || line.ends_with('[') || line == "{"))
            return;
        ++(line.starts_with('{') && line.ends_with('}') ? whole : others);
    }
    m_byLines = whole > 0 && whole >= others;
}

bool JsonSplitter::continuesWith(std::string_view line) const {
    if (!isOpen() || m_message.size() > TextFile::longestLine)
        return false;
    const std::size_t first = line.find_first_not_of(" \t\r\n");
    if (first == line.npos || std::string_view{",]}"}.find(line[first]) != line.npos)
        return true;
    const bool opens = line[first] == '{' || line[first] == '[';
    if (m_message.empty())
        return opens;
    const char last = m_message[m_message.find_last_not_of(" \t\r\n")];
    if (opens)
        return last == ':' || (m_brackets.ends_with('[') && (last == '[' || last == ','));
    // Within an object a line starts with a key, and within a list it must be indented or quoted.
    if (m_brackets.ends_with('{') && last != ':')
        return line[first] == '"' && line.find(':') != line.npos;
    return first > 0 || line[0] == '"';
}

std::size_t JsonSplitter::add(std::string_view text, std::size_t linesBefore, const Visit& visit) {
    std::size_t lines = 0;
    for (const char c : text) {
        if (m_message.empty()) {
            m_firstLine = linesBefore + lines + 1;
            const bool opensList = !m_byLines && !m_inList && c == '[', closesList = m_inList && c == ']';
            m_inList = opensList || (m_inList && !closesList);
            m_listIsEmpty = opensList || m_listIsEmpty;
            m_lists += opensList;
            if (opensList || closesList || std::string_view{" \t\r\n,\x1E\x1A"}.find(c) != text.npos) {
                lines += c == '\n';
                continue;
            }
        }
        if (m_inList && c == ']' && m_brackets.empty() && !m_inString && !isRemark(m_message)) { // after a bare value
            emit(visit);
            m_inList = false;
            continue;
        }
        lines += c == '\n';
        if (m_message.size() <= largestMessage)
            m_message += c;
        if (m_byLines || isRemark(m_message) ? c == '\n' : scan(c))
            emit(visit);
    }
    return lines;
}

bool JsonSplitter::scan(char c) {
    if (m_inString) { // a string holds no line break, so a lost quote spoils little
        m_inString = c != '\n' && (m_escaped || c != '"');
        m_escaped = m_inString && !m_escaped && c == '\\';
        return false;
    }
    m_inString = c == '"';
    if ((c == '{' || c == '[') && m_brackets.size() <= largestMessage) {
        m_brackets += c;
    } else if ((c == '}' || c == ']') && !m_brackets.empty()) {
        m_brackets.pop_back();
        return m_brackets.empty();
    }
    return m_brackets.empty() && (c == ',' || c == '\n');
}

void JsonSplitter::finish(const Visit& visit, bool isEndOfFile) {
    constexpr std::string_view unfinished = "the JSON that starts here does not end, so it may be cut short";
    if (!m_message.empty())
        emit(visit, m_byLines ? "" : unfinished);
    else if (m_inList && m_listIsEmpty)
        visit("[", m_firstLine, unfinished);
    else if (m_inList && isEndOfFile)
        visit("", m_firstLine, "the file ends within a list, so it is cut short; fetch it again");
    m_inList = false;
}

void JsonSplitter::emit(const Visit& visit, std::string_view flaw) {
    std::string_view message = m_message;
    message = message.substr(0, message.find_last_not_of(" \r\n,") + 1);
    if (!isRemark(message))
        visit(message, m_firstLine,
              m_message.size() > largestMessage ? "the message is larger than 64 MiB; save it as JSON Lines" : flaw);
    m_message.clear();
    m_brackets.clear();
    m_listIsEmpty = false;
    m_inString = m_escaped = false;
}

} // namespace isofield
