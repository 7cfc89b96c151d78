#include "engine/io/formats/tables/text_format.h"

#include "engine/base/text.h"
#include "engine/base/text_file.h"
#include "engine/io/formats/tables/csv_records.h"

#include <array>

namespace isofield {
namespace {

/// Where two formats fit, the earlier one wins.
constexpr std::array textFormats{
    &jsonFormat, &bGeigieFormat, &eurdepFormat, &lineProtocolFormat, &rdbFormat, &delimitedFormat, &alignedFormat,
};

} // namespace

const TextFormat* recogniseFormat(std::string_view text, bool live) {
    for (const TextFormat* format : textFormats)
        if (format->recognises && format->recognises(text, live))
            return format;
    return nullptr;
}

FoundHeader findHeader(std::string_view text, const ReadOptions& options) {
    FoundHeader best;
    for (const TextFormat* format : textFormats)
        if (format->findHeader)
            format->findHeader(text, options, best);
    return best;
}

LineRange takeUnitsRows(FormatDecoder& decoder, std::string_view text, bool live) {
    LineRange taken;
    for (int rows = 0; rows < mostUnitsRows && taken.bytes < text.size();) {
        const std::string_view rest = text.substr(taken.bytes);
        bool isData = false;
        const LineRange next = decoder.decode(rest, 0, [&](const Record& row) {
            const bool last = rest.find('\n', row.text.size()) + 1 == rest.size();
            const bool junk = live && row.fields.size() != decoder.head().header.size() && !isBlank(row.fields) &&
                              !row.text.starts_with('#');
            isData = last || junk || !row.flaw.empty() || !takeUnitsRow(row.fields, decoder.head());
            rows += !isBlank(row.fields);
        });
        if (isData)
            break;
        taken += next;
    }
    return taken;
}

LineRange LineDecoder::decode(std::string_view text, std::size_t linesBefore, const Visit& visit) {
    const std::size_t end = text.find('\n');
    const std::string_view line = withoutLineEnd(text.substr(0, end));
    if (!trimmed(line).empty() && !trimmed(line).starts_with('#')) {
        m_cells.clear();
        const std::string flaw =
            line.size() > TextFile::longestLine ? std::string{CsvRecords::tooLong} : splitLine(line, m_cells);
        m_fields.assign(m_cells.begin(), m_cells.end());
        visit({m_fields, line, linesBefore + 1, flaw});
    }
    return {end + 1, 1};
}

} // namespace isofield
