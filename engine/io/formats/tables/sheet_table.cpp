#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/formats/rows/column_names.h"
#include "engine/io/formats/tables/file_tables.h"
#include "engine/io/formats/tables/header.h"

namespace isofield {
namespace {

class SheetTable final : public SerialTable {
public:
    SheetTable(const std::string& path, std::unique_ptr<Workbook> workbook, const ReadOptions& options)
        : m_workbook{std::move(workbook)} {
        TableHead& head = ownHead();
        head.name = path;
        head.countsFrom1904 = m_workbook->countsFrom1904();
        const std::size_t sheet = chooseSheet(options);
        head.format = m_workbook->format() + ", sheet " + inQuotes(m_workbook->sheets()[sheet]);
        const Header header = findHeader(sheet, options);
        m_workbook->open(sheet, header.columns);
        auto& rows = lookAhead(header.rowsAbove + 1);
        if (rows.size() <= header.rowsAbove)
            throw IoError{path, "the sheet is empty", "choose another with --layer"};
        if (const auto names =
                header.score.roles > 0 ? std::nullopt : namesForHeaderless(rows[header.rowsAbove].fields)) {
            head.header = names->names;
            head.lacksHeader = names->areNumbered;
        } else {
            head.header = rows[header.rowsAbove].fields;
            head.headerLine = rows[header.rowsAbove].line;
            rows.erase(rows.begin() + std::ptrdiff_t(header.rowsAbove));
        }
        head.header.resize(header.columns);
        for (std::size_t above = 0; above < header.rowsAbove; ++above, rows.pop_front())
            head.above.push_back(rows[0].fields);
        takeUnitsRows();
        takeSample();
    }

private:
    struct Header {
        HeaderScore score{};
        std::size_t rowsAbove = 0;
        /// The width of the widest of the first rows.
        std::size_t columns = 0;
    };

    [[nodiscard]] Header findHeader(std::size_t sheet, const ReadOptions& options) {
        m_workbook->open(sheet, SIZE_MAX);
        std::deque<StoredRows::Row> rows;
        while (rows.size() < deepestHeader && m_workbook->read(rows)) {
        }
        Header best;
        for (std::size_t row = 0; row < std::min<std::size_t>(rows.size(), deepestHeader); ++row) {
            best.columns = std::max(best.columns, rows[row].fields.size());
            if (const HeaderScore score =
                    rows[row].fields.empty() ? HeaderScore{} : scoreHeader(rows[row].fields, options);
                score > best.score)
                best = {score, row, best.columns};
        }
        return best;
    }

    [[nodiscard]] std::size_t chooseSheet(const ReadOptions& options) {
        const std::vector<std::string> names = m_workbook->sheets();
        std::map<int, std::vector<std::size_t>> byFit;
        for (std::size_t sheet = 0; sheet < names.size(); ++sheet)
            byFit[!options.layer.empty() ? int(options.layer == names[sheet])
                  : names.size() > 1
                      ? std::min(findHeader(sheet, options).score.roles, options.stations.empty() ? 2 : 1)
                      : 0]
                .push_back(sheet);
        const std::string remedy = "give --layer from " + listNames(names);
        if (!options.layer.empty() && !byFit.contains(1))
            throw UsageError{head().name, "there is no sheet " + inQuotes(options.layer), remedy,
                             choicesOf("layer", names)};
        if (byFit.empty())
            throw IoError{head().name, "the workbook is empty", "check the name"};
        if (byFit.rbegin()->second.size() > 1)
            throw IoError{head().name, "several sheets could be meant", remedy, choicesOf("layer", names)};
        return byFit.rbegin()->second[0];
    }

    bool produce(std::deque<StoredRows::Row>& rows) override {
        const std::size_t before = rows.size();
        const bool more = m_workbook->read(rows);
        for (std::size_t row = before; row < rows.size(); ++row)
            rows[row].text = join(rows[row].fields, ",");
        return more;
    }

    std::unique_ptr<Workbook> m_workbook;
};

} // namespace

std::unique_ptr<Table> openSheet(const std::string& path, std::unique_ptr<Workbook> workbook,
                                 const ReadOptions& options) {
    return std::make_unique<SheetTable>(path, std::move(workbook), options);
}

} // namespace isofield
