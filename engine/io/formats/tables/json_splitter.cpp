#include "engine/io/formats/tables/json_splitter.h"

#include "engine/base/text.h"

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

void JsonSplitter::add(std::string_view text, const Visit& visit) {
    for (const char c : text) {
        if (m_message.empty()) {
            m_firstLine = m_line;
            const bool opensList = !m_byLines && !m_inList && c == '[', closesList = m_inList && c == ']';
            m_inList = opensList || (m_inList && !closesList);
            if (opensList || closesList || std::string_view{" \t\r\n,\x1E\x1A"}.find(c) != text.npos) {
                m_line += c == '\n';
                continue;
            }
        }
        if (m_inList && c == ']' && m_depth == 0 && !m_inString && !isRemark(m_message)) { // after a bare value
            emit(visit);
            m_inList = false;
            continue;
        }
        m_line += c == '\n';
        if (m_message.size() <= largestMessage)
            m_message += c;
        if (m_byLines || isRemark(m_message) ? c == '\n' : scan(c))
            emit(visit);
    }
}

bool JsonSplitter::scan(char c) {
    if (m_inString) { // a string holds no line break, so a lost quote spoils little
        m_inString = c != '\n' && (m_escaped || c != '"');
        m_escaped = m_inString && !m_escaped && c == '\\';
        return false;
    }
    m_inString = c == '"';
    if (c == '{' || c == '[')
        ++m_depth;
    else if ((c == '}' || c == ']') && m_depth > 0)
        return --m_depth == 0;
    return m_depth == 0 && (c == ',' || c == '\n');
}

void JsonSplitter::finish(const Visit& visit) {
    if (!m_message.empty())
        emit(visit, m_byLines ? "" : "the file ends before this JSON does, so all from here on is left out");
}

void JsonSplitter::emit(const Visit& visit, std::string_view flaw) {
    std::string_view message = m_message;
    message = message.substr(0, message.find_last_not_of(" \r\n,") + 1);
    if (!isRemark(message))
        visit(message, m_firstLine,
              m_message.size() > largestMessage ? "the message is larger than 64 MiB; save it as JSON Lines" : flaw);
    m_message.clear();
    m_depth = 0;
    m_inString = m_escaped = false;
}

} // namespace isofield
