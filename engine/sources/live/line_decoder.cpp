#include "engine/sources/live/line_decoder.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/base/text_file.h"
#include "engine/io/formats/tables/bgeigie.h"
#include "engine/io/formats/tables/csv_records.h"
#include "engine/io/formats/tables/header.h"

#include <algorithm>
#include <utility>

namespace isofield {
namespace {

constexpr std::size_t mostShapes = 256;
constexpr std::size_t mostColumns = 16'384;
constexpr std::string_view delimiters = ",;\t|";
constexpr auto withinLine = CsvRecords::Quotes::WithinLine;

bool isText(std::string_view line) {
    return std::none_of(line.begin(), line.end(), [](char c) { return c >= 0 && c < ' ' && c != '\t'; });
}

bool isJson(std::string_view line) {
    line = trimmed(line);
    return line.starts_with('{') || line.starts_with('[');
}

bool isNumber(std::string_view field) {
    return !field.empty() && (isDigit(field.back()) || isDigit(field.front())) &&
           (parseCellNumber(field, '.') || parseCellNumber(field, ','));
}

/// The one that the line has most of.
char delimiterOf(std::string_view line) {
    // Decimal commas can outnumber semicolons.
    const auto weight = [&](char c) { return std::count(line.begin(), line.end(), c) * (c == ',' ? 1 : 2); };
    return *std::max_element(delimiters.begin(), delimiters.end(),
                             [&](char a, char b) { return weight(a) < weight(b); });
}

std::vector<std::string> fieldsOf(std::string_view line, char delimiter) {
    const std::string text = std::string{line} + "\n";
    CsvRecords records{text, delimiter, 0, withinLine};
    return records.next() && records.record().flaw.empty() ? namesOf(records.record().fields)
                                                           : std::vector<std::string>{};
}

} // namespace

LineDecoder::LineDecoder(DecodeContext& context)
    : m_context{context}, m_json{context.options},
      m_wantsTopic{context.options.id == "topic" ||
                   std::any_of(context.options.filters.begin(), context.options.filters.end(),
                               [](auto& f) { return f.column == "topic"; })} {}

std::shared_ptr<RowShape> LineDecoder::shapeFor(TableHead head, RowShape::Origin origin) {
    const std::string key = join(head.header, "\n") + head.delimiter.value_or('{') + std::to_string(int(origin));
    if (m_shapes.size() == mostShapes && !m_shapes.contains(key))
        m_shapes.clear();
    std::shared_ptr<RowShape>& shape = m_shapes[key];
    if (!shape)
        shape = std::make_shared<RowShape>(std::move(head), origin, m_context);
    return shape;
}

/// Where a header is `expected`, any five words will do, so that rows under unknown names are not taken in the usual
/// order.
std::optional<TableHead> LineDecoder::headerIn(std::string_view line, bool expected) const {
    if (!isText(line) || line.starts_with('#'))
        return std::nullopt;
    TableHead head;
    head.delimiter = delimiterOf(line);
    head.header = fieldsOf(line, *head.delimiter);
    const auto& names = head.header;
    if (names.size() < 2 || names.size() > mostColumns)
        return std::nullopt;
    const bool words =
        std::none_of(names.begin(), names.end(), [](auto& name) { return isNumber(name) || looksLikeDate(name); });
    // The stations of a wide table may have numbers.
    if (!words && (m_context.options.stations.empty() || isNumber(names[0]) || looksLikeDate(names[0]) ||
                   looksLikeDate(names[1])))
        return std::nullopt;
    const int roles = scoreHeader(names, m_context.options).roles;
    const bool withStations = m_context.stations != nullptr;
    const int needed = expected ? 2 - withStations : 3 - withStations;
    return roles >= needed || (expected && words && names.size() >= 5 && isUtf8(line)) ? std::optional{head}
                                                                                       : std::nullopt;
}

std::optional<TableHead> LineDecoder::impliedHeader(std::string_view line) const {
    TableHead head;
    head.delimiter = delimiterOf(line);
    const std::size_t fields = fieldsOf(line, *head.delimiter).size();
    const bool projected = m_context.crs().isProjected();
    if (fields == 5)
        head.header = {"id", "time", projected ? "x" : "lon", projected ? "y" : "lat", "value"};
    else if (fields == 3 && m_context.stations)
        head.header = {"id", "time", "value"};
    return head.header.empty() ? std::nullopt : std::optional{head};
}

void LineDecoder::decode(std::string_view lines, Thread& thread, std::string_view topic, ParsedRows& out) {
    for (std::size_t offset = 0; offset < lines.size();) {
        if (thread.shape && thread.spread.empty())
            offset = decodeRows(lines, offset, thread, out);
        if (offset == lines.size())
            return;
        const std::size_t end = lines.find('\n', offset);
        const std::string_view line = withoutLineEnd(lines.substr(offset, end - offset));
        if (!thread.spread.empty()) {
            if (goOnSpreading(line, thread, out))
                offset = end + 1;
            continue;
        }
        if (!thread.shape && !isJson(line) && !line.starts_with('#') && !isBGeigieLine(line) &&
            line.size() <= TextFile::longestLine && !headerIn(line, !thread.hadRows))
            if (auto head = impliedHeader(line); head && isText(line)) {
                // It holds for the lines that are here, and no longer: a header may yet come.
                Thread implied{shapeFor(std::move(*head), RowShape::Origin::Implied), thread.line};
                const std::size_t reached = decodeRows(lines, offset, implied, out);
                thread.line = implied.line;
                thread.hadRows = thread.hadRows || implied.hadRows;
                if (std::exchange(offset, reached) != reached)
                    continue;
            }
        ++thread.line;
        decodeLine(line, thread, topic, out);
        offset = end + 1;
    }
}

std::size_t LineDecoder::decodeRows(std::string_view lines, std::size_t offset, Thread& thread, ParsedRows& out) {
    RowShape& shape = *thread.shape;
    CsvRecords records{lines, *shape.head().delimiter, offset, withinLine};
    records.skipLines(thread.line);
    bool sampled = shape.isLaidOut();
    const std::uint64_t usedBefore = out.counts.used;
    for (; offset < lines.size() && lines[offset] != '{' && lines[offset] != '[' &&
           !isBGeigieLine(lines.substr(offset, 8));
         offset = records.offset(), ++thread.line) {
        records.next();
        const Record& record = records.record();
        // Most rows end in a number, which shows at once that they are no header.
        if (thread.justBelowHeader || record.fields.back().empty() || !isDigit(record.fields.back().front()))
            [[unlikely]] {
            if (record.flaw.empty() && std::none_of(record.fields.begin(), record.fields.end(), isNumber) &&
                headerIn(record.text, false))
                break;
            if (std::exchange(thread.justBelowHeader, false) && isText(record.text) && shape.takeUnits(record))
                continue;
        }
        if (!std::exchange(sampled, true)) {
            CsvRecords ahead{lines, *shape.head().delimiter, offset, withinLine};
            for (int count = 0; count < 100 && ahead.next(); ++count)
                shape.sample(ahead.record());
        }
        shape.parse(record, out);
        const LineRange plain = shape.parsePlain(records.textUpTo(lines.size()), out);
        records.skip(plain);
        thread.line += plain.lines;
    }
    thread.hadRows = thread.hadRows || out.counts.used > usedBefore;
    return offset;
}

bool LineDecoder::goOnSpreading(std::string_view line, Thread& thread, ParsedRows& out) {
    const bool closes = line == "}" || line == "]";
    if ((!closes && !line.starts_with(' ') && !line.starts_with('\t')) ||
        thread.spread.size() > TextFile::longestLine) {
        finish(thread, out);
        return false;
    }
    ++thread.line;
    thread.spread += line;
    if (!closes)
        return true;
    const std::string text = std::exchange(thread.spread, {});
    const Record value{.text = text, .line = thread.line};
    if (const std::string fault = decodeJson(value, {}, out); !fault.empty())
        out.reject(value, [&] { return std::string_view{fault}; });
    return true;
}

void LineDecoder::finish(Thread& thread, ParsedRows& out) {
    if (const std::string text = std::exchange(thread.spread, {}); !text.empty())
        out.reject({.text = text, .line = thread.line},
                   [] { return "its JSON does not end, or not within 256 KiB; send each value on a line of its own"; });
}

void LineDecoder::decodeLine(std::string_view line, Thread& thread, std::string_view topic, ParsedRows& out) {
    const Record record{.text = line, .line = thread.line};
    if (line.size() > TextFile::longestLine)
        return out.reject(record, [] { return CsvRecords::tooLong; });
    if (trimmed(line).empty() || line.starts_with('#'))
        return;
    if (line == "{" || line == "[") {
        thread.spread = line;
    } else if (isJson(line)) {
        const Record value{.text = line.substr(0, line.size() - line.ends_with(',')), .line = thread.line};
        if (const std::string fault = decodeJson(value, topic, out); !fault.empty())
            out.reject(record, [&] { return std::string_view{fault}; });
    } else if (isBGeigieLine(line)) {
        decodeBGeigie(record, out);
    } else if (auto head = headerIn(line, !thread.hadRows && !thread.shape)) {
        thread.shape = shapeFor(std::move(*head), RowShape::Origin::Header);
        thread.justBelowHeader = true;
    } else {
        out.reject(record, [&] {
            return isText(line) ? "it is no JSON, no header, and not id,time,x,y,value" : "it is not text";
        });
    }
}

void LineDecoder::decodeBGeigie(const Record& line, ParsedRows& out) {
    StoredRows::Row row{.text = std::string{line.text}};
    splitBGeigie(row);
    if (!row.flaw.empty())
        return out.reject(line, [&] { return row.flaw; });
    m_fields.assign(row.fields.begin(), row.fields.end());
    shapeFor(bGeigieHead({}), RowShape::Origin::Header)->parse({m_fields, line.text, line.line}, out);
}

std::string LineDecoder::decodeJson(const Record& message, std::string_view topic, ParsedRows& out) {
    const JsonCell topicCell{"topic", m_wantsTopic ? std::string{topic} : ""};
    return m_json.parse(message.text, [&](std::vector<const JsonCell*> cells) {
        if (!topicCell.text.empty() &&
            std::none_of(cells.begin(), cells.end(), [](auto* cell) { return cell->path == "topic"; }))
            cells.push_back(&topicCell);
        const std::string described = message.text.size() > 1024 ? describeCells(cells) : "";
        Record record{.text = described.empty() ? message.text : described, .line = message.line};
        if (cells.empty())
            return out.reject(record, [] { return "the object is empty"; });

        const auto isCalled = [](const JsonCell* cell, const std::string& name) { return cell->path == name; };
        if (!m_lastJson || !std::equal(cells.begin(), cells.end(), m_lastJson->head().header.begin(),
                                       m_lastJson->head().header.end(), isCalled)) {
            TableHead head;
            for (const JsonCell* cell : cells)
                head.header.push_back(cell->path);
            m_lastJson = shapeFor(std::move(head), RowShape::Origin::Json);
        }
        m_fields.clear();
        for (const JsonCell* cell : cells)
            m_fields.emplace_back(cell->text);
        record.fields = m_fields;
        m_lastJson->parse(record, out);
    });
}

} // namespace isofield
