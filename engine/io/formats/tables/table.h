#pragma once

#include "engine/model/read_options.h"

#include <memory>
#include <span>

namespace isofield {

// Every format is read as a table of text, so that columns, times and numbers are understood in one place.

using Fields = std::span<const std::string_view>;

/// One row, valid until the next is asked for.
struct Record {
    Fields fields{};
    /// The row as it stands in its source.
    std::string_view text{};
    std::size_t line = 0;
    /// Why the row cannot be used; empty if it can.
    std::string_view flaw{};
    bool spansLines = false;
    /// The name of each field, in a format without a header.
    Fields names{};
};

/// A table's names and first rows, from which its layout is worked out.
struct TableHead {
    /// How many cells are sampled, at most.
    static constexpr std::size_t sampledCells = 100'000;

    std::string name;
    /// The format in words: "text with semicolons, UTF-16LE".
    std::string format;
    std::vector<std::string> header;
    /// 0 in a format without a header line.
    std::size_t headerLine = 0;
    /// The rows above the header, which may describe the table's stations.
    std::vector<std::vector<std::string>> above;
    /// The file starts with its readings, and the columns are called "column1" and so on.
    bool lacksHeader = false;
    /// The sampled rows are only those that have arrived so far.
    bool isLive = false;
    /// A bare number of days counts from 1904, as in some workbooks.
    bool countsFrom1904 = false;
    /// The units from a row below the header; empty without such a row.
    std::vector<std::string> units;
    std::vector<std::vector<std::string>> rows;
    /// Set for delimited text, whose rows may be comments or may have lost a field.
    std::optional<char> delimiter;
    /// Set where the format says which columns hold x and y.
    std::optional<std::pair<std::size_t, std::size_t>> position;
    std::optional<Crs> crs;

    /// Adds a row to the sample, unless it is flawed or blank. False once there are enough.
    bool sample(const Record& record);
    [[nodiscard]] std::string headerPlace() const {
        return headerLine ? name + ":" + std::to_string(headerLine) : name;
    }
};

/// Some whole lines.
struct LineRange {
    std::size_t bytes = 0;
    std::size_t lines = 0;

    void operator+=(LineRange more) {
        bytes += more.bytes;
        lines += more.lines;
    }
};

/// A piece of a table. Threads may walk different pieces at once.
class Rows {
public:
    virtual ~Rows() = default;

    /// The next record, or null at the end.
    [[nodiscard]] virtual const Record* next() = 0;
    /// The lines that are left of delimited text. Empty for other formats.
    [[nodiscard]] virtual std::string_view text() const { return {}; }
    /// Goes past the first lines of `text()`.
    virtual void skip(LineRange) {}
    /// After the end: what to add to the lines of later pieces, whose numbers may count from their own start.
    [[nodiscard]] virtual std::size_t lineShift() const { return 0; }
};

using Pieces = std::vector<std::unique_ptr<Rows>>;

/// A file that is read once, from start to end.
class Table {
public:
    virtual ~Table() = default;

    [[nodiscard]] const TableHead& head() const { return m_head; }
    /// Some megabytes of rows below the header, the sampled ones included; empty at the end. Throws IoError.
    [[nodiscard]] virtual Pieces nextPieces() = 0;
    /// How much of the file has been read; nullopt where the format does not tell.
    [[nodiscard]] virtual std::optional<std::uint64_t> bytesRead() const { return std::nullopt; }

    /// After the end: whether the last row of a table of lines has no line end.
    [[nodiscard]] virtual bool endsWithinLine() const { return false; }

protected:
    TableHead& ownHead() { return m_head; }

private:
    TableHead m_head;
};

/// Goes by what the file holds, and by its name only for the formats that GDAL reads. Throws an Error.
[[nodiscard]] std::unique_ptr<Table> openTable(const std::string& path, const ReadOptions& options);

/// Whether a file is a zip archive of other files, and no workbook or layer itself.
[[nodiscard]] bool isArchiveOfFiles(const std::string& path);

/// Whether a file is netCDF with CF's series of stations, or its points or trajectories.
[[nodiscard]] bool isStationSeries(const std::string& path);

/// Whether a file with this name, found in a folder, is taken to hold a table.
[[nodiscard]] bool hasTableName(const std::string& path);
/// Whether a file on a disk is named as a text table is, and so can be read from its start without the rest.
[[nodiscard]] bool isTextTable(const std::string& path);

/// Calls `visit` with each record that is left, numbered from the start of the file, until it returns false.
template <class Visit>
void forEachRecord(Table& table, Visit visit) {
    std::size_t shift = 0;
    for (Pieces pieces = table.nextPieces(); !pieces.empty(); pieces = table.nextPieces())
        for (const auto& piece : pieces) {
            while (const Record* found = piece->next()) {
                Record record = *found;
                record.line += shift;
                if (!visit(record))
                    return;
            }
            shift += piece->lineShift();
        }
}

[[nodiscard]] bool isBlank(Fields fields);

} // namespace isofield
