#pragma once

#include "engine/io/formats/tables/text_format.h"
#include "engine/sources/live/row_shape.h"

namespace isofield {

/// Reads the lines of one connection, followed file or message as they arrive, with the decoders that files use.
///
/// A file has one format and one header. A live stream may start without a header, bring a new one, and mix formats, so
/// the reader chooses a decoder for each line. It never holds back a line that may be a reading. One thread at a time.
class StreamReader {
public:
    /// `shapes` must outlive the reader.
    explicit StreamReader(RowShapes& shapes) : m_shapes{&shapes} {}

    /// Takes UTF-8 that may end within a line.
    void add(std::string_view text, ParsedRows& out);
    /// Ends the stream. If it is not `whole`, its last line may be cut short. The reader can then take another stream,
    /// for which the last header still holds.
    void finish(bool whole, ParsedRows& out);
    /// Reads a message, for which no earlier header holds. `topic` can be read as a column of JSON.
    void readMessage(std::string_view text, std::string_view topic, ParsedRows& out);

private:
    struct Run {
        std::unique_ptr<FormatDecoder> decoder;
        /// Null where each record names its own columns.
        std::shared_ptr<RowShape> shape{};
    };

    // These calls take text that ends with an LF. `line` is the first line of `text`, with its LF.
    void readLines(std::string_view text, ParsedRows& out);
    LineRange readLine(std::string_view line, std::string_view text, ParsedRows& out);
    LineRange readRow(std::string_view text, ParsedRows& out);
    /// False if the line is the first row below the header, or no header waits.
    bool holdBelowHeader(std::string_view line, std::string_view text, ParsedRows& out);
    void openTable(std::string_view text, ParsedRows& out);
    bool takeHeader(std::string_view line);
    [[nodiscard]] std::optional<FoundHeader> impliedHeader(std::string_view line) const;

    Run& runOf(const TextFormat& format);
    [[nodiscard]] FormatDecoder::Visit recordsTo(const Run& run, ParsedRows& out);
    void rejectStrayLines(ParsedRows& out);

    RowShapes* m_shapes;
    std::string_view m_topic;
    std::size_t m_lines = 0;
    std::string m_partialLine;
    bool m_skippingLine = false; // the rest of a line that was rejected for its length

    /// The formats that are known by their own syntax, and the last one used while a record of it may be open.
    std::map<const TextFormat*, Run> m_runs;
    Run* m_lastRun = nullptr;

    std::optional<Run> m_table;
    bool m_tableIsImplied = false;
    bool m_hadRows = false;
    /// A header waits for its first row, since the rows show where aligned columns are and which lines hold units.
    std::optional<FoundHeader> m_header;
    std::string m_belowHeader;
    /// Lines of no format. They are a title if the stream's first header arrives with them.
    std::vector<std::pair<std::size_t, std::string>> m_strayLines;
};

} // namespace isofield
