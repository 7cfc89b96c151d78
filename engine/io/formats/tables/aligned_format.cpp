#include "engine/base/text.h"
#include "engine/base/text_file.h"
#include "engine/io/formats/tables/aligned_columns.h"
#include "engine/io/formats/tables/csv_records.h"
#include "engine/io/formats/tables/text_format.h"

// Tables with spaces between their columns.
namespace isofield {
namespace {

/// The first lines of `text` that may be rows.
std::vector<std::string> rowsToSample(std::string_view text) {
    std::vector<std::string> rows;
    for (std::size_t at = 0, end = 0; at < text.size() && rows.size() < 200; at = end + 1) {
        end = text.find('\n', at);
        if (const std::string_view line = text.substr(at, end - at);
            !line.starts_with('#') && line.find_first_of("0123456789") != line.npos)
            rows.emplace_back(line);
    }
    return rows;
}

class AlignedDecoder final : public LineDecoder {
public:
    explicit AlignedDecoder(const DecoderSetup& setup) : m_columns{setup.header.text, rowsToSample(setup.sample)} {
        head().format = "text with aligned columns";
        head().header = m_columns.names();
        // No comment becomes a record, so a row of units that starts as one is taken here.
        if (setup.sample.starts_with('#')) {
            const std::vector<std::string> words =
                wordsOf(withoutLineEnd(setup.sample.substr(0, setup.sample.find('\n'))));
            std::ignore = takeUnitsRow(std::vector<std::string_view>{words.begin(), words.end()}, head());
        }
    }

private:
    std::string splitLine(std::string_view line, std::vector<std::string>& cells) override {
        if (auto found = m_columns.split(line))
            cells = std::move(*found);
        else if (line.find_first_not_of("-=_+ \t") != line.npos) // a rule is a blank row
            return "the row's words do not line up with the header's " + countOf(head().header.size(), "column");
        return {};
    }

    AlignedColumns m_columns;
};

void findAlignedHeader(std::string_view text, const ReadOptions& options, FoundHeader& best) {
    if (best.score.roles > 0)
        return;
    for (LineRange passed; passed.lines < deepestHeader && passed.bytes < text.size();) {
        const std::size_t end = text.find('\n', passed.bytes);
        const std::string_view line = withoutLineEnd(text.substr(passed.bytes, end - passed.bytes));
        passed = {end + 1, passed.lines + 1};
        std::vector<std::string> names = wordsOf(line.size() > TextFile::longestLine ? "" : line);
        // A delimited header's names may have several words.
        if (names.size() < 2 || (best.delimiter && best.names.size() >= 4 && best.text == line))
            continue;
        const HeaderScore score = scoreHeader(names, options);
        // A sentence has many words, so their number counts only where no delimiter splits a line.
        if (score > best.score && (score.roles > 0 || best.format == &alignedFormat || best.names.size() < 2))
            best = {&alignedFormat, score, std::move(names), std::nullopt, std::string{line}, passed};
    }
}

} // namespace

const TextFormat alignedFormat{.findHeader = findAlignedHeader, .open = openDecoder<AlignedDecoder>};

} // namespace isofield
