#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/formats/tables/compound_file.h"
#include "engine/io/formats/tables/number_formats.h"
#include "engine/io/formats/tables/workbook.h"

#include <unicode/unistr.h>

#include <bit>
#include <map>

// The records of BIFF8, as [MS-XLS] describes them.
namespace isofield {
namespace {

enum class Biff : std::uint16_t {
    Formula = 0x06,
    End = 0x0A,
    Date1904 = 0x22,
    Password = 0x2F,
    Continue = 0x3C,
    Sheet = 0x85,
    ShortNumbers = 0xBD,
    RichText = 0xD6,
    Style = 0xE0,
    SharedTexts = 0xFC,
    SharedText = 0xFD,
    Number = 0x203,
    Text = 0x204,
    TruthOrError = 0x205,
    FormulaText = 0x207,
    ShortNumber = 0x27E,
    Format = 0x41E,
    Begin = 0x809,
};

/// Goes through a stream's records, and through a record's fields, which may go on in further records.
class BiffRecords : public WorkbookBytes {
public:
    BiffRecords(WorkbookBytes stream, std::size_t start) : WorkbookBytes{stream}, m_stream{stream}, m_next{start} {}

    Biff next() {
        const auto type = m_stream.numberAt<Biff>(m_next);
        if (type == Biff{})
            failAsDamaged("some of its records are wiped");
        bytes = m_stream.part(m_next + 4, m_stream.numberAt<std::uint16_t>(m_next + 2)).bytes;
        m_next += 4 + bytes.size();
        return type;
    }

    template <class Number>
    Number take() {
        if (bytes.empty())
            goOn();
        const auto number = numberAt<Number>(0);
        bytes.remove_prefix(sizeof number);
        return number;
    }

    template <class Length = std::uint16_t>
    std::string takeText() {
        constexpr std::size_t longestCell = 1000;
        const std::size_t length = take<Length>();
        auto flags = take<std::uint8_t>();
        std::uint64_t trailing = (flags & 8) != 0 ? 4U * take<std::uint16_t>() : 0;
        trailing += (flags & 4) != 0 ? take<std::uint32_t>() : 0;
        icu::UnicodeString letters;
        for (std::size_t i = 0; i < length; ++i) {
            if (bytes.empty()) // each part says anew whether its letters have two bytes
                flags = take<std::uint8_t>();
            const char16_t letter = (flags & 1) != 0 ? take<char16_t>() : take<std::uint8_t>();
            if (i < longestCell)
                letters += letter;
        }
        for (; trailing > 0; --trailing)
            take<char>();
        std::string text;
        return std::string{trimmed(letters.toUTF8String(text))};
    }

private:
    void goOn() {
        if (next() != Biff::Continue)
            failAsDamaged("a record is cut short");
    }

    WorkbookBytes m_stream;
    std::size_t m_next;
};

/// A whole number or the upper half of a double, either perhaps in hundredths.
double fromShortNumber(std::uint32_t bits) {
    const double number =
        (bits & 2) != 0 ? double(std::int32_t(bits) >> 2) : std::bit_cast<double>(std::uint64_t{bits & ~3U} << 32);
    return (bits & 1) != 0 ? number / 100 : number;
}

class XlsWorkbook final : public Workbook {
public:
    explicit XlsWorkbook(std::string path)
        : m_path{std::move(path)}, m_stream{readCompoundStream(m_path, "Workbook").value_or("")} {
        constexpr std::uint16_t biff8 = 0x600;
        constexpr std::size_t mostSheets = 1000;
        BiffRecords records{{&m_path, m_stream}, 0};
        if (m_stream.empty() || records.next() != Biff::Begin || records.take<std::uint16_t>() != biff8)
            throw IoError{m_path, "the file is encrypted, or is no workbook of Excel 97 or later",
                          "save it as XLSX, without a password"};
        std::map<std::size_t, Shown> custom;
        for (Biff type = records.next(); type != Biff::End; type = records.next()) {
            if (type == Biff::Password)
                throw IoError{m_path, "the workbook is encrypted", "save it without a password"};
            if (type == Biff::Date1904) {
                m_countsFrom1904 = records.take<std::uint16_t>() != 0;
            } else if (type == Biff::Format) {
                const auto format = records.take<std::uint16_t>();
                custom[format] = shownByCode(records.takeText());
            } else if (type == Biff::Style) {
                const auto format = records.numberAt<std::uint16_t>(2);
                m_styles.push_back(custom.contains(format) ? custom[format] : shownByNumber(format));
            } else if (type == Biff::Sheet && records.numberAt<std::uint8_t>(5) == 0) { // and no chart or macro
                m_starts.push_back(records.take<std::uint32_t>());
                records.take<std::uint16_t>();
                m_names.push_back(records.takeText<std::uint8_t>());
            } else if (type == Biff::SharedTexts) {
                records.take<std::uint32_t>();
                for (auto left = records.take<std::uint32_t>(); left > 0; --left)
                    m_texts.push_back(records.takeText());
            }
            if (m_names.size() > mostSheets)
                throw IoError{m_path, "the workbook has over " + countOf(mostSheets, "sheet"), "save the sheet as CSV"};
        }
    }

    [[nodiscard]] std::string format() const override { return "XLS"; }
    [[nodiscard]] std::vector<std::string> sheets() const override { return m_names; }
    [[nodiscard]] bool countsFrom1904() const override { return m_countsFrom1904; }

    /// A sheet's cells may come in any order, so all are gathered first.
    void open(std::size_t sheet, std::size_t columns) override {
        m_cells.clear();
        m_columns = columns;
        BiffRecords records{{&m_path, m_stream}, m_starts.at(sheet)};
        if (records.next() != Biff::Begin)
            records.failAsDamaged("a sheet is missing");
        for (int depth = 1; depth > 0;) { // a chart has records of its own within the sheet's
            const Biff type = records.next();
            depth += int(type == Biff::Begin) - int(type == Biff::End);
            if (depth == 1)
                readCells(type, records);
        }
    }

    bool read(std::deque<StoredRows::Row>& rows) override {
        if (m_cells.empty())
            return false;
        const auto row = m_cells.extract(m_cells.begin());
        StoredRows::Row& added = rows.emplace_back(StoredRows::Row{.line = std::size_t{row.key()} + 1});
        for (const Cell& cell : row.mapped()) {
            added.fields.resize(std::max<std::size_t>(added.fields.size(), cell.column + 1U));
            added.fields[cell.column] =
                cell.text ? m_texts[*cell.text] : textOfCell(cell.number, cell.shown, m_countsFrom1904);
        }
        return true;
    }

private:
    struct Cell {
        std::uint16_t column = 0;
        Shown shown = Shown::Number;
        double number = 0;
        /// The place in `m_texts`.
        std::optional<std::uint32_t> text{};
    };

    void readCells(Biff type, BiffRecords& record) {
        switch (type) {
        case Biff::Number: return addNumber(record, 0, record.numberAt<double>(6));
        case Biff::ShortNumber:
        case Biff::ShortNumbers:
            for (std::size_t i = 0; 10 + 6 * i <= record.bytes.size(); ++i)
                addNumber(record, i, fromShortNumber(record.numberAt<std::uint32_t>(6 + 6 * i)));
            return;
        case Biff::SharedText:
            if (record.numberAt<std::uint32_t>(6) >= m_texts.size())
                record.failAsDamaged("a cell's text is missing");
            return add(record, 0, {.text = record.numberAt<std::uint32_t>(6)});
        case Biff::Text:
        case Biff::RichText: {
            const WorkbookBytes place = record.part(0, 6);
            record.bytes.remove_prefix(6);
            return addText(place, record.takeText());
        }
        case Biff::TruthOrError:
            return addTruthOrError(record, record.numberAt<std::uint8_t>(6), record.numberAt<std::uint8_t>(7) != 0);
        case Biff::Formula: { // its last result is a number, or says what else it is
            m_formula = record.part(0, 14);
            const auto kind = record.numberAt<std::uint8_t>(6);
            if (record.numberAt<std::uint16_t>(12) != 0xFFFF)
                addNumber(record, 0, record.numberAt<double>(6));
            else if (kind == 1 || kind == 2)
                addTruthOrError(record, record.numberAt<std::uint8_t>(8), kind == 2);
            return;
        }
        case Biff::FormulaText: return addText(m_formula, record.takeText());
        default: return;
        }
    }

    void addNumber(const WorkbookBytes& record, std::size_t step, double number) {
        const std::size_t style = record.numberAt<std::uint16_t>(4 + 6 * step);
        add(record, step, {.shown = style < m_styles.size() ? m_styles[style] : Shown::Number, .number = number});
    }

    void addTruthOrError(const WorkbookBytes& record, std::uint8_t code, bool isError) {
        constexpr std::uint8_t notAvailable = 0x2A;
        addText(record, !isError ? std::to_string(code) : code == notAvailable ? "#N/A" : "#VALUE!");
    }

    void addText(const WorkbookBytes& record, std::string text) {
        m_texts.push_back(std::move(text));
        add(record, 0, {.text = std::uint32_t(m_texts.size() - 1)});
    }

    /// A cell's record starts with its row and its first column.
    void add(const WorkbookBytes& record, std::size_t step, Cell cell) {
        constexpr std::size_t mostColumns = 256;
        const std::size_t column = record.numberAt<std::uint16_t>(2) + step;
        if (column >= mostColumns)
            record.failAsDamaged("a cell lies beyond the last column");
        cell.column = std::uint16_t(column);
        if (column < m_columns)
            m_cells[record.numberAt<std::uint16_t>(0)].push_back(cell);
    }

    std::string m_path;
    std::string m_stream;
    bool m_countsFrom1904 = false;
    std::vector<std::string> m_names;
    std::vector<std::size_t> m_starts;
    std::vector<Shown> m_styles;
    std::deque<std::string> m_texts; // the shared ones, then those of single cells

    std::size_t m_columns = 0;
    std::map<std::uint16_t, std::vector<Cell>> m_cells; // by row
    WorkbookBytes m_formula{&m_path, {}};               // the latest, whose text may follow
};

} // namespace

std::unique_ptr<Workbook> openXls(const std::string& path) {
    return std::make_unique<XlsWorkbook>(path);
}

} // namespace isofield
