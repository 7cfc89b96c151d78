#include "engine/base/errors.h"
#include "engine/base/text.h"
#include "engine/io/formats/tables/number_formats.h"
#include "engine/io/formats/tables/workbook.h"
#include "engine/io/formats/tables/xml_reader.h"

#include <charconv>
#include <filesystem>
#include <utility>

namespace isofield {
namespace {

using Element = XmlReader::Element;

constexpr std::size_t mostColumns = 16'384, mostSheets = 1000, mostStyles = 100'000,
                      mostStringBytes = std::size_t{256} << 20;

std::size_t indexIn(std::string_view text) {
    std::size_t index = 0;
    return std::from_chars(text.data(), text.data() + text.size(), index).ec == std::errc{} ? index : SIZE_MAX;
}

class XlsxWorkbook final : public Workbook {
public:
    explicit XlsxWorkbook(std::string path) : m_path{std::move(path)} {
        std::map<std::string, std::string, std::less<>> parts;
        XmlReader{m_path + "/xl/_rels/workbook.xml.rels"}.readToEnd({[&](const Element& element) {
            const std::filesystem::path target = std::filesystem::path{"/xl"} / element["Target"];
            if (parts.size() < 2 * mostSheets)
                parts[std::string{element["Id"]}] = m_path + target.lexically_normal().string();
            if (element["Type"].ends_with("/styles") && m_styles.empty())
                readStyles(m_path + target.lexically_normal().string());
            if (element["Type"].ends_with("/sharedStrings") && m_strings.empty())
                readStrings(m_path + target.lexically_normal().string());
        }});
        XmlReader{m_path + "/xl/workbook.xml"}.readToEnd({[&](const Element& element) {
            if (element.name == "workbookPr" && (element["date1904"] == "1" || element["date1904"] == "true"))
                m_countsFrom1904 = true;
            if (const auto part = parts.find(element["id"]); element.name == "sheet" && part != parts.end()) {
                if (m_names.size() == mostSheets)
                    refuse("the workbook has over " + countOf(mostSheets, "sheet"));
                m_names.emplace_back(element["name"]);
                m_parts.push_back(part->second);
            }
        }});
    }

    [[nodiscard]] std::string format() const override { return "XLSX"; }
    [[nodiscard]] std::vector<std::string> sheets() const override { return m_names; }
    [[nodiscard]] bool countsFrom1904() const override { return m_countsFrom1904; }

    void open(std::size_t sheet, std::size_t columns) override {
        m_sheet.emplace(m_parts.at(sheet));
        m_columns = std::min(columns, mostColumns);
        m_row = {};
        m_isPhonetic = false;
    }

    bool read(std::deque<StoredRows::Row>& rows) override {
        const auto end = [&](std::string_view name, std::string_view text) {
            if (name == "v")
                m_cell = text.substr(0, longestCell);
            else if (name == "c")
                endCell();
            else if (name == "row")
                rows.push_back({std::exchange(m_row.fields, {}), "", m_row.line});
            else
                gatherText(name, text);
        };
        return m_sheet->readSome({[&](const Element& element) { start(element); }, end});
    }

private:
    [[noreturn]] void refuse(const std::string& cause) const { throw IoError{m_path, cause, "save the sheet as CSV"}; }

    void readStyles(const std::string& part) {
        std::map<std::size_t, Shown> custom;
        bool isOfCells = false;
        XmlReader{part}.readToEnd(
            {[&](const Element& element) {
                 const std::size_t format = indexIn(element["numFmtId"]);
                 isOfCells = isOfCells || element.name == "cellXfs";
                 if (element.name == "numFmt" && m_styles.empty() && custom.size() < mostStyles)
                     custom[format] = shownByCode(element["formatCode"]);
                 if (element.name == "xf" && isOfCells && m_styles.size() < mostStyles)
                     m_styles.push_back(custom.contains(format) ? custom[format] : shownByNumber(format));
             },
             [&](std::string_view name, std::string_view) { isOfCells = isOfCells && name != "cellXfs"; }});
    }

    void readStrings(const std::string& part) {
        std::size_t bytes = 0;
        XmlReader{part}.readToEnd(
            {[&](const Element& element) { m_isPhonetic = m_isPhonetic || element.name == "rPh"; },
             [&](std::string_view name, std::string_view text) {
                 gatherText(name, text);
                 if (name == "si")
                     bytes += sizeof(std::string) + m_strings.emplace_back(std::exchange(m_cell, {})).size();
                 if (bytes > mostStringBytes)
                     refuse("the workbook has over 256 MiB of text");
             }});
    }

    /// A text may come in several runs, and with a guide to its pronunciation.
    void gatherText(std::string_view name, std::string_view text) {
        m_isPhonetic = m_isPhonetic && name != "rPh";
        if (name == "t" && !m_isPhonetic)
            m_cell.append(text.substr(0, longestCell - m_cell.size()));
    }

    void start(const Element& element) {
        m_isPhonetic = m_isPhonetic || element.name == "rPh";
        if (element.name == "row") {
            m_row.line = element["r"].empty() ? m_row.line + 1 : indexIn(element["r"]);
            m_column = 0;
        } else if (element.name == "c") {
            std::size_t column = 0;
            for (const char letter :
                 element["r"].substr(0, std::min<std::size_t>(element["r"].find_first_of("0123456789"), 4)))
                column = 26 * column + std::size_t(letter & 31);
            m_column = column > 0 ? column : m_column + 1;
            m_type = element["t"];
            const std::size_t style = element["s"].empty() ? 0 : indexIn(element["s"]);
            m_shown = style < m_styles.size() ? m_styles[style] : Shown::Number;
            m_cell.clear();
        }
    }

    void endCell() {
        if (m_type == "s" && !m_cell.empty() && indexIn(m_cell) >= m_strings.size())
            throw IoError{m_path + ":" + std::to_string(m_row.line),
                          "the workbook is damaged: a cell's text is missing", "fetch or save it again"};
        if (m_cell.empty() || m_column == 0 || m_column > m_columns)
            return;
        m_row.fields.resize(std::max(m_row.fields.size(), m_column));
        const std::optional<double> days =
            m_shown != Shown::Number && (m_type.empty() || m_type == "n") ? parseNumber(m_cell) : std::nullopt;
        m_row.fields[m_column - 1] = days ? textOfCell(*days, m_shown, m_countsFrom1904)
                                          : std::string{trimmed(m_type == "s" ? m_strings[indexIn(m_cell)] : m_cell)};
    }

    /// Longer than any id, name or number.
    static constexpr std::size_t longestCell = 1000;

    std::string m_path;
    bool m_countsFrom1904 = false;
    std::vector<std::string> m_names;
    std::vector<std::string> m_parts;
    std::vector<Shown> m_styles;
    std::deque<std::string> m_strings;

    std::optional<XmlReader> m_sheet;
    std::size_t m_columns = 0;
    StoredRows::Row m_row;
    std::size_t m_column = 0; // from 1
    std::string m_type;
    Shown m_shown = Shown::Number;
    std::string m_cell;
    bool m_isPhonetic = false;
};

} // namespace

std::unique_ptr<Workbook> openXlsx(const std::string& path) {
    return std::make_unique<XlsxWorkbook>(path);
}

} // namespace isofield
