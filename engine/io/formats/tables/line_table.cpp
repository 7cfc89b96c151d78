#include "engine/io/formats/tables/line_table.h"

#include "engine/base/text.h"
#include "engine/io/formats/tables/csv_records.h"

namespace isofield {

bool LineTable::produce(std::deque<StoredRows::Row>& rows) {
    if (m_text.empty() && m_more)
        m_more = m_file.readLines(m_text, std::size_t{256} << 10);
    for (std::size_t at = 0, end = 0; at < m_text.size(); at = end + 1) {
        end = m_text.find('\n', at);
        const std::string_view line = withoutLineEnd(std::string_view{m_text}.substr(at, end - at));
        ++m_line;
        if (trimmed(line).empty() || trimmed(line).starts_with('#'))
            continue;
        StoredRows::Row& row = rows.emplace_back(StoredRows::Row{.text = std::string{line}, .line = m_line});
        if (line.size() > TextFile::longestLine)
            row.flaw = CsvRecords::tooLong;
        else
            split(row);
    }
    m_text.clear();
    return m_more;
}

} // namespace isofield
