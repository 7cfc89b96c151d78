#include "engine/feeds/csv_rows.h"

#include "engine/core/text.h"
#include "engine/core/text_file.h"
#include "engine/feeds/cell_numbers.h"
#include "engine/feeds/csv_records.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace isofield {
namespace {

using Fields = std::span<const std::string_view>;

struct TextHash : std::hash<std::string_view> {
    using is_transparent = void;
};

class RowParser {
public:
    RowParser(const CsvLayout& layout, const ReadOptions& options, SensorNames& names, ParsedRows& out)
        : m_layout{layout}, m_options{options}, m_names{names}, m_out{out},
          m_zone{options.timezone.empty() ? TimeZone{} : TimeZone::named(options.timezone).value()},
          m_lonLat{!options.crs || !options.crs->isProjected()} {
        for (const std::string& marker : options.missing)
            if (const auto number = parseNumber(marker))
                m_missingNumbers.push_back(*number);
    }

    void parse(const CsvRecords& record, std::size_t line) {
        const Fields fields = record.fields();
        m_line = line;
        m_fields = fields;
        if ((fields[0].empty() && record.blank()) || isComment())
            return;
        if (record.linesPassed() > line)
            noteLineBreaks();
        if (!hasShape(record))
            return;
        Reading reading;
        if (!readTime(reading.time) || !readPosition(reading.position) || !readValue(reading.value))
            return;
        if (m_layout.id)
            reading.id = idOf(fields[*m_layout.id]);
        if (m_layout.unitColumn && *m_layout.unitColumn < fields.size())
            noteUnit(fields[*m_layout.unitColumn]);
        m_out.readings.add(reading);
        ++m_out.counts.used;
    }

private:
    /// Always false. The reason is worked out only for the rows that are shown.
    template <class Reason>
    bool reject(Reason reason) {
        if (repeatsHeader())
            return false;
        ++m_out.counts.rejected;
        if (m_out.rejects.size() < ParsedRows::mostExamples)
            m_out.rejects.push_back({m_line, reason()});
        return false;
    }

    bool rejectCell(std::size_t column, const char* complaint) {
        return reject([&] {
            return inQuotes(asUtf8(m_fields[column])) + " in column " + inQuotes(m_layout.header[column]) + " " +
                   complaint;
        });
    }

    /// As in files that were joined end to end. The first field may carry a byte-order mark.
    [[nodiscard]] bool repeatsHeader() const {
        return m_fields.size() == m_layout.header.size() &&
               m_fields[m_layout.time].ends_with(m_layout.header[m_layout.time]) &&
               m_fields[m_layout.x.index].ends_with(m_layout.header[m_layout.x.index]);
    }

    /// One that looks like a row is counted, since its id may begin with '#'.
    bool isComment() {
        if (!m_layout.hasComments || !m_fields[0].starts_with('#'))
            return false;
        if (m_fields.size() >= m_layout.fewestFields &&
            parseCellNumber(m_fields[m_layout.y.index], m_layout.y.decimalMark))
            reject([] {
                return "the row starts with '#', so it is taken as a comment; if it is none, change its first field";
            });
        return true;
    }

    /// Two stray quotes make one legal field of all the rows between them.
    void noteLineBreaks() {
        for (const std::string_view field : m_fields)
            if (!m_out.swallowingLine &&
                std::size_t(std::count(field.begin(), field.end(), m_layout.delimiter)) + 1 >= m_layout.header.size())
                m_out.swallowingLine = m_line;
    }

    bool hasShape(const CsvRecords& record) {
        if (record.flaw() == CsvRecords::Flaw::TooLong)
            return reject(
                [] { return "the line is longer than " + formatCount(TextFile::longestLine >> 10) + " KiB"; });
        if (record.flaw() == CsvRecords::Flaw::StrayQuote)
            return reject([] { return "a quote does not close at the end of its field"; });
        const std::size_t columns = m_layout.header.size();
        const Fields extra = m_fields.subspan(std::min(columns, m_fields.size()));
        if (m_fields.size() >= m_layout.fewestFields &&
            std::all_of(extra.begin(), extra.end(), [](auto f) { return f.empty(); }))
            return true;
        return reject([&] {
            return "the row has " + countOf(m_fields.size(), "field") + ", but the header has " + formatCount(columns);
        });
    }

    bool readTime(Time& time) {
        std::string_view text = m_fields[m_layout.time];
        if (m_layout.date)
            text = m_joined.assign(m_fields[*m_layout.date]).append(" ").append(text);
        if (const auto parsed = parseTime(text, m_zone)) {
            time = *parsed;
            return true;
        }
        return reject([&] {
            return inQuotes(asUtf8(text)) + (parseTime(text)
                                                 ? " is skipped or repeated as the clocks change in " +
                                                       m_options.timezone + ", so it needs an offset"
                                                 : " is not a time in ISO 8601 (2011-03-15T09:00:00Z) or Unix form");
        });
    }

    bool readCoordinate(NumberColumn column, double& coordinate) {
        const auto number = parseCellNumber(m_fields[column.index], column.decimalMark);
        if (!number || !(std::abs(*number) <= 1e9))
            return rejectCell(column.index, "is not a coordinate");
        coordinate = *number;
        return true;
    }

    bool readPosition(Point& position) {
        if (!readCoordinate(m_layout.x, position.x) || !readCoordinate(m_layout.y, position.y))
            return false;
        if (!m_lonLat)
            return true;
        if (position.x < -180 || position.x > 360)
            return rejectCell(m_layout.x.index, "is not a longitude from -180 to 360");
        if (std::abs(position.y) > 90)
            return rejectCell(m_layout.y.index, "is not a latitude from -90 to 90");
        if (position == Point{})
            return reject([] { return "the position is 0,0, which is what a receiver without a fix reports"; });
        position.x = wrappedLongitude(position.x);
        return true;
    }

    bool readValue(float& value) {
        const std::string_view text = m_fields[m_layout.value.index];
        const auto number = parseCellNumber(text, m_layout.value.decimalMark);
        if (number && *number == *number
                ? std::find(m_missingNumbers.begin(), m_missingNumbers.end(), *number) != m_missingNumbers.end()
                : isMissingMarker(text, m_options.missing)) {
            ++m_out.counts.missing;
            return false;
        }
        if (!number)
            return rejectCell(m_layout.value.index,
                              "is not a number; if it marks a missing value, give it to --missing");
        const double scaled = *number * m_options.scale;
        if (!(std::abs(scaled) <= largestValue))
            return rejectCell(m_layout.value.index, "is not a value from -1e30 to 1e30");
        value = float(scaled);
        return true;
    }

    SensorId idOf(std::string_view name) {
        if (const auto id = SensorNames::numbered(name))
            return *id;
        if (const auto known = m_ids.find(name); known != m_ids.end())
            return known->second;
        return m_ids[std::string{name}] = m_names.idOf(asUtf8(name));
    }

    void noteUnit(std::string_view unit) {
        if (!unit.empty() && m_out.units.size() < ParsedRows::mostExamples && !m_out.units.contains(unit))
            m_out.units.emplace(unit);
    }

    const CsvLayout& m_layout;
    const ReadOptions& m_options;
    SensorNames& m_names;
    ParsedRows& m_out;
    TimeZone m_zone;
    bool m_lonLat;
    std::vector<double> m_missingNumbers;
    std::unordered_map<std::string, SensorId, TextHash, std::equal_to<>> m_ids; // spares the shared table's lock

    Fields m_fields;
    std::size_t m_line = 0;
    std::string m_joined;
};

} // namespace

ParsedRows parseRows(std::string_view text, std::size_t begin, std::size_t end, const CsvLayout& layout,
                     const ReadOptions& options, SensorNames& names) {
    ParsedRows rows;
    rows.readings.reserve((end - begin) / 40);
    RowParser parser{layout, options, names, rows};
    for (CsvRecords records{text, layout.delimiter, begin}; records.offset() < end && records.next();) {
        parser.parse(records, rows.lines + 1);
        rows.lines = records.linesPassed();
    }
    return rows;
}

} // namespace isofield
