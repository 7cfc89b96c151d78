#pragma once

#include "engine/base/text_file.h"
#include "engine/io/formats/tables/stored_rows.h"

namespace isofield {

/// A table that makes a row of each line, save for blank ones and comments.
class LineTable : public SerialTable {
public:
    [[nodiscard]] std::optional<std::uint64_t> bytesRead() const final { return m_file.bytesRead(); }

protected:
    /// `text` is whole lines that were read already, after `linesBefore` others.
    explicit LineTable(TextFile file, std::string text = {}, bool more = true, std::size_t linesBefore = 0)
        : m_file{std::move(file)}, m_text{std::move(text)}, m_more{more}, m_line{linesBefore} {}

    /// Sets the fields, or the flaw, of a row that has its text.
    virtual void split(StoredRows::Row& row) const = 0;
    [[nodiscard]] const TextFile& file() const { return m_file; }

private:
    bool produce(std::deque<StoredRows::Row>& rows) final;

    TextFile m_file;
    std::string m_text;
    bool m_more;
    std::size_t m_line;
};

} // namespace isofield
