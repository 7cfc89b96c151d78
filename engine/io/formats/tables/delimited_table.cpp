#include "engine/base/errors.h"
#include "engine/io/formats/tables/aligned_columns.h"
#include "engine/io/formats/tables/csv_records.h"
#include "engine/io/formats/tables/formats.h"
#include "engine/io/formats/tables/header.h"

#include <array>
#include <utility>

namespace isofield {
namespace {

constexpr std::size_t pieceBytes = std::size_t{512} << 10;
constexpr std::size_t blockBytes = 16 * pieceBytes;

using Text = std::shared_ptr<std::string>;

struct FoundHeader {
    HeaderScore score;
    /// A space stands for aligned columns.
    char delimiter = ',';
    std::vector<std::string> names{};
    std::size_t dataOffset = 0;
    std::size_t line = 0;
};

/// The best of the first rows, whichever delimiter that takes.
FoundHeader findHeader(std::string_view text, const ReadOptions& options) {
    FoundHeader best;
    for (const char delimiter : {',', ';', '\t', '|', ' '}) {
        const bool aligned = delimiter == ' ';
        if (aligned && best.score.roles > 0)
            break;
        CsvRecords records{text, aligned ? ',' : delimiter, 0,
                           aligned ? CsvRecords::Quotes::WithinLine : CsvRecords::Quotes::AcrossLines};
        for (int seen = 0; seen < deepestHeader && records.next(); ++seen) {
            const Record& record = records.record();
            std::vector<std::string> names = aligned ? wordsOf(record.text) : namesOf(record.fields);
            if (!record.flaw.empty() || isBlank(record.fields) || (names.size() < 2 && !best.names.empty()))
                continue;
            const HeaderScore score = scoreHeader(names, options);
            // A sentence has many words, so their number counts only where nothing else splits.
            if (score > best.score && (!aligned || score.roles > 0 || best.delimiter == ' ' || best.names.size() < 2))
                best = {score, delimiter, std::move(names), records.offset(), records.linesPassed()};
        }
    }
    return best;
}

class Piece final : public Rows {
public:
    Piece(Text text, char delimiter, std::size_t begin, std::size_t end, std::size_t linesBefore)
        : m_text{std::move(text)}, m_records{*m_text, delimiter, begin}, m_end{end} {
        m_records.skipLines(linesBefore);
    }

    const Record* next() override {
        return m_records.offset() < m_end && m_records.next() ? &m_records.record() : nullptr;
    }
    [[nodiscard]] std::string_view text() const override { return m_records.textUpTo(m_end); }
    void skip(LineRange passage) override { m_records.skip(passage); }
    [[nodiscard]] std::size_t lineShift() const override { return m_records.linesPassed(); }

private:
    Text m_text;
    CsvRecords m_records;
    std::size_t m_end;
};

class DelimitedTable final : public Table {
public:
    DelimitedTable(const std::string& path, TextFile file, std::string text, bool more, FoundHeader found)
        : m_file{std::move(file)}, m_more{more}, m_begin{found.dataOffset}, m_linesBefore{found.line} {
        TableHead& head = ownHead();
        head.name = path;
        head.format = std::string{"text with "} + nameOf(found.delimiter) + describeBytes(m_file) +
                      (m_file.encoding().empty() && !isUtf8(text) ? ", taken as Windows-1252" : "");
        head.header = std::move(found.names);
        head.headerLine = found.line;
        head.delimiter = found.delimiter;
        *m_blocks[0] = std::move(text);

        CsvRecords records{*m_blocks[0], found.delimiter, m_begin};
        bool any = records.next();
        for (int taken = 0; any && taken < mostUnitsRows; any = records.next()) {
            const Record& row = records.record();
            const bool last = records.offset() == m_blocks[0]->size();
            if (last || !row.flaw.empty() || !takeUnitsRow(row.fields, head))
                break;
            taken += !isBlank(row.fields);
            m_begin = records.offset();
            m_linesBefore = found.line + records.linesPassed();
        }
        while (any && head.sample(records.record()))
            any = records.next();
    }

    Pieces nextPieces() override {
        Pieces pieces;
        while (pieces.empty() && (m_more || m_begin < m_blocks[0]->size())) {
            if (m_started)
                readOn();
            m_started = true;
            cutIntoPieces(pieces);
        }
        return pieces;
    }

    [[nodiscard]] std::optional<std::uint64_t> bytesRead() const override { return m_file.bytesRead(); }

private:
    static const char* nameOf(char delimiter) {
        return delimiter == ',' ? "commas" : delimiter == ';' ? "semicolons" : delimiter == '\t' ? "tabs" : "bars";
    }

    /// Two blocks take turns, since fresh memory costs more than reading into it.
    void readOn() {
        if (m_blocks[1].use_count() > 1)
            m_blocks[1] = std::make_shared<std::string>();
        m_more = m_file.readLines(m_blocks[1]->assign(*m_blocks[0], std::exchange(m_begin, 0)), blockBytes);
        std::swap(m_blocks[0], m_blocks[1]);
    }

    void cutIntoPieces(Pieces& pieces) {
        const std::string_view text = *m_blocks[0];
        // A record may span lines, so the last ones wait for the text that follows them.
        const std::size_t limit = text.size() - (m_more ? std::min(text.size(), TextFile::longestLine + 2) : 0);
        while (m_begin < limit) {
            const std::size_t from = m_begin, to = text.find('\n', std::min(from + pieceBytes, limit) - 1) + 1;
            CsvRecords records{text, *head().delimiter,
                               text.substr(from, to - from).find('"') == text.npos ? to : from};
            while (records.offset() < to) // a line break in quotes ends no record
                records.next();
            m_begin = records.offset();
            pieces.push_back(std::make_unique<Piece>(m_blocks[0], *head().delimiter, from, m_begin,
                                                     std::exchange(m_linesBefore, 0)));
        }
    }

    TextFile m_file;
    std::array<Text, 2> m_blocks{std::make_shared<std::string>(), std::make_shared<std::string>()};
    bool m_more;
    bool m_started = false;
    std::size_t m_begin; // of the records in the first block that are in no piece yet
    std::size_t m_linesBefore;
};

} // namespace

std::unique_ptr<Table> openDelimited(const std::string& path, TextFile file, const ReadOptions& options) {
    std::string text;
    const bool more = file.readLines(text, 2 * pieceBytes);
    FoundHeader found = findHeader(text, options);
    if (found.names.empty())
        throw IoError{path, "the file is empty",
                      "it needs a header such as id,time,lon,lat,value, then a row for each reading"};
    if (found.delimiter == ' ')
        return openAligned(path, std::move(file), std::move(text), more, found.line);
    return std::make_unique<DelimitedTable>(path, std::move(file), std::move(text), more, std::move(found));
}

} // namespace isofield
