#include "engine/base/errors.h"
#include "engine/io/formats/tables/formats.h"
#include "engine/io/formats/tables/json_rows.h"
#include "engine/io/formats/tables/json_splitter.h"
#include "engine/io/formats/tables/stored_rows.h"

#include <unordered_map>

namespace isofield {
namespace {

/// Its columns are the paths that the sampled rows have between them.
class JsonTable final : public SerialTable {
public:
    JsonTable(const std::string& path, TextFile file, const ReadOptions& options)
        : m_file{std::move(file)}, m_splitter{m_file.start()}, m_parser{options} {
        TableHead& head = ownHead();
        head.name = path;
        head.format = (m_splitter.byLines() ? "JSON Lines" : "JSON") + describeBytes(m_file);
        const auto& first = lookAhead(10'000);
        if (head.header.empty())
            throw IoError{first.empty() ? path : path + ":" + std::to_string(first[0].line),
                          first.empty() || first[0].flaw.empty() ? "the JSON holds no readings" : first[0].flaw,
                          R"(a reading is an object such as {"id":"a","time":0,"lon":1,"lat":2,"value":3})"};
        m_sampling = false;
        takeSample();
    }

    [[nodiscard]] std::optional<std::uint64_t> bytesRead() const override { return m_file.bytesRead(); }

private:
    bool produce(std::deque<StoredRows::Row>& rows) override {
        const auto take = [&](std::string_view message, std::size_t line, std::string_view flaw) {
            const auto addRow = [&](const std::vector<const JsonCell*>& cells) {
                rows.push_back(
                    {fieldsOf(cells), message.size() <= 1024 ? std::string{message} : describeCells(cells), line});
                if (cells.empty())
                    rows.back().flaw = "the object is empty";
            };
            std::string fault = flaw.empty() ? m_parser.parse(message, addRow) : std::string{flaw};
            if (!fault.empty())
                rows.push_back({{}, std::string{message.substr(0, 1024)}, line, std::move(fault)});
        };
        m_text.clear();
        const bool more = m_file.read(m_text, std::size_t{256} << 10);
        m_splitter.add(m_text, take);
        if (!more)
            m_splitter.finish(take);
        return more;
    }

    std::vector<std::string> fieldsOf(const std::vector<const JsonCell*>& cells) {
        std::vector<std::string>& header = ownHead().header;
        std::vector<std::string> fields(header.size());
        for (const JsonCell* cell : cells) {
            if (m_sampling && header.size() < JsonRows::mostCells &&
                m_columns.emplace(cell->path, header.size()).second) {
                header.push_back(cell->path);
                fields.emplace_back();
            }
            if (const auto column = m_columns.find(cell->path); column != m_columns.end())
                fields[column->second] = cell->text;
        }
        return fields;
    }

    TextFile m_file;
    JsonSplitter m_splitter;
    JsonRows m_parser;
    std::unordered_map<std::string, std::size_t> m_columns;
    std::string m_text;
    bool m_sampling = true;
};

} // namespace

std::unique_ptr<Table> openJson(const std::string& path, TextFile file, const ReadOptions& options) {
    return std::make_unique<JsonTable>(path, std::move(file), options);
}

} // namespace isofield
