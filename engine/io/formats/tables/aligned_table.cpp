#include "engine/base/text.h"
#include "engine/io/formats/tables/aligned_columns.h"
#include "engine/io/formats/tables/formats.h"
#include "engine/io/formats/tables/line_table.h"

namespace isofield {
namespace {

class AlignedTable final : public LineTable {
public:
    AlignedTable(const std::string& path, TextFile text, std::string rest, bool more, std::size_t headerLine,
                 AlignedColumns columns)
        : LineTable{std::move(text), std::move(rest), more, headerLine}, m_columns{std::move(columns)} {
        ownHead().name = path;
        ownHead().format = "text with aligned columns" + describeBytes(file());
        ownHead().header = m_columns.names();
        ownHead().headerLine = headerLine;
        takeUnitsRows();
        takeSample();
    }

private:
    void split(StoredRows::Row& row) const override {
        if (auto cells = m_columns.split(row.text))
            row.fields = std::move(*cells);
        else if (row.text.find_first_not_of("-=_+ \t") != std::string::npos) // a rule is a blank row
            row.flaw = "its words do not line up with the header's " + countOf(head().header.size(), "column");
    }

    AlignedColumns m_columns;
};

} // namespace

std::unique_ptr<Table> openAligned(const std::string& path, TextFile file, std::string text, bool more,
                                   std::size_t headerLine) {
    std::string header;
    std::vector<std::string> sample;
    std::size_t dataOffset = 0;
    for (std::size_t at = 0, line = 1; at < text.size() && sample.size() < 200; ++line) {
        const std::size_t end = text.find('\n', at);
        std::string found = text.substr(at, end - at);
        at = end + 1;
        if (line == headerLine) {
            header = std::move(found);
            dataOffset = at;
        } else if (line > headerLine && !found.starts_with('#') && found.find_first_of("0123456789") != found.npos) {
            sample.push_back(std::move(found));
        }
    }
    text.erase(0, dataOffset);
    return std::make_unique<AlignedTable>(path, std::move(file), std::move(text), more, headerLine,
                                          AlignedColumns{header, sample});
}

} // namespace isofield
