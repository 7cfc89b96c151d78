#include "engine/base/text.h"
#include "engine/io/formats/rows/publishers.h"
#include "engine/io/formats/tables/csv_records.h"
#include "engine/io/formats/tables/text_format.h"

#include <regex>

// The time series of the US Geological Survey as RDB. Each site has a header of its own, with a column for each series.
// The column's name has the series' number, its parameter's code and, for daily values, its statistic's code.
namespace isofield {
namespace {

struct RdbSeries {
    std::size_t column = 0;
    /// The codes of the parameter and the statistic, which series of other sites share.
    std::string codes;
    std::string quantity{};
    std::string unit{};
};

std::optional<RdbSeries> rdbSeriesOf(const std::string& name, std::size_t column) {
    static const std::regex pattern{R"(\d+_((\d{5})(?:_(\d{5}))?))"};
    std::smatch match;
    if (name.size() > 40 || !std::regex_match(name, match, pattern))
        return std::nullopt;
    const CodedName parameter = nameForCode("parameters", match.str(2));
    const std::string statistic = match[3].matched ? ", " + nameForCode("statistics", match.str(3)).name : "";
    return RdbSeries{column, match.str(1), parameter.name + statistic + " (" + match.str(2) + ")", parameter.unit};
}

/// Empty for a line that is no header, or one without a series, as that of a list of sites.
FoundHeader rdbHeaderOf(std::string_view line) {
    if (!lowerCase(line.substr(line.starts_with('"'), 9)).starts_with("agency_cd"))
        return {};
    FoundHeader header = splitDelimited(line);
    const auto isSeries = [](const std::string& name) { return rdbSeriesOf(name, 0).has_value(); };
    return std::any_of(header.names.begin(), header.names.end(), isSeries) ? header : FoundHeader{};
}

/// Thousands of comments may list the sites before the first header.
bool isRdbOfSeries(std::string_view text, bool live) {
    for (int lines = 0; lines < (live ? 1 : deepestHeader) && text.find('\n') != text.npos;
         text.remove_prefix(text.find('\n') + 1)) {
        if (rdbHeaderOf(text.substr(0, text.find('\n') + 1)).format)
            return true;
        lines += live || !text.substr(text.starts_with('"')).starts_with('#');
    }
    return false;
}

class RdbDecoder final : public FormatDecoder {
public:
    /// A `--value` that names one site's series stands for that parameter at all sites.
    explicit RdbDecoder(const DecoderSetup& setup)
        : m_wanted{rdbSeriesOf(setup.options.value, 0)}, m_valueName{m_wanted ? setup.options.value : "value"} {
        head().format = "USGS time series as RDB";
    }

    LineRange decode(std::string_view text, std::size_t linesBefore, const Visit& visit) override {
        const std::string_view line = text.substr(0, text.find('\n') + 1);
        if (FoundHeader header = rdbHeaderOf(line); header.format) {
            takeHeader(std::move(header));
        } else if (CsvRecords records{line, m_header.delimiter.value_or('\t')}; m_header.format && records.next()) {
            Record record = records.record();
            record.line = linesBefore + 1;
            if (!record.flaw.empty() ||
                !(isBlank(record.fields) || record.fields[0].starts_with('#') || isRowOfWidths(record.fields)))
                takeRow(record, visit);
        }
        return {line.size(), 1};
    }

    [[nodiscard]] bool continuesWith(std::string_view) const override { return m_header.format != nullptr; }

private:
    void takeHeader(FoundHeader header) {
        m_header = std::move(header);
        m_series.clear();
        for (std::size_t column = 0; column < m_header.names.size(); ++column)
            if (const auto series = rdbSeriesOf(m_header.names[column], column))
                m_series.push_back(*series);
    }

    /// Visits a record for each series. Each starts with the cells before the first series.
    void takeRow(const Record& row, const Visit& visit) const {
        const std::size_t shared = m_series[0].column;
        if (!row.flaw.empty() || row.fields.size() < shared ||
            !isBlank(row.fields.subspan(std::min(row.fields.size(), m_header.names.size()))))
            return visit(
                {.text = row.text,
                 .line = row.line,
                 .flaw = row.flaw.empty() ? "the row does not have the fields of its site's header" : row.flaw});
        std::vector<std::string_view> names{m_header.names.begin(), m_header.names.begin() + std::ptrdiff_t(shared)},
            fields{row.fields.begin(), row.fields.begin() + std::ptrdiff_t(shared)};
        names.insert(names.end(), {"parameter", m_valueName, "unit"});
        for (const RdbSeries& series : m_series) {
            const bool isWanted = !m_wanted || m_wanted->codes == series.codes;
            fields.resize(shared);
            fields.insert(fields.end(), {series.quantity,
                                         isWanted && series.column < row.fields.size() ? row.fields[series.column] : "",
                                         series.unit});
            visit({.fields = fields, .text = row.text, .line = row.line, .names = names});
        }
    }

    std::optional<RdbSeries> m_wanted;
    std::string m_valueName;
    FoundHeader m_header;
    std::vector<RdbSeries> m_series;
};

} // namespace

const TextFormat rdbFormat{.recognises = isRdbOfSeries, .open = openDecoder<RdbDecoder>};

} // namespace isofield
