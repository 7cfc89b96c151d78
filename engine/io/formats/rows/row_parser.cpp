#include "engine/io/formats/rows/row_parser.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/model/quantities.h"

#include <algorithm>

namespace isofield {
namespace {

bool isAnyMeasured(const ReadOptions& options) {
    return std::any_of(options.columns.begin(), options.columns.end(),
                       [](const ColumnSpec& column) { return column.measured; });
}

/// Compares as text, or as numbers: 157.0 is 157.
bool isOneOf(std::string_view cell, const std::vector<std::string>& values) {
    return std::any_of(values.begin(), values.end(), [&](const std::string& value) {
        if (cell == value)
            return true;
        const auto number = parseNumber(value);
        return number && std::abs(*number) < 1e15 && number == parseCellNumber(cell, unprovedMark);
    });
}

} // namespace

RowParser::RowParser(const Layout& layout, const ReadOptions& options, SensorNames& names, FirstMeasure* first)
    : m_layout{layout}, m_options{options}, m_names{names}, m_times{layout.time.style}, m_plain{PlainRow::of(layout)},
      m_numbersNeedLookUp{layout.stations || layout.title || !options.exclude.empty()}, m_first{first},
      m_hasOneMeasure{!layout.wide && !layout.quantityColumn && !layout.values[0].unitColumn &&
                      !layout.measuresByStation} {
    for (const std::string& marker : layout.missing)
        if (const auto number = parseNumber(marker))
            m_missingNumbers.push_back(*number);
    if (!options.columns.empty() || options.where || !options.bareWords.empty() || options.withoutValue)
        m_columns.emplace(layout, options, names);
}

/// Rejects the record in hand, and returns false.
template <class Reason>
bool RowParser::reject(Reason reason, std::size_t rows) {
    m_out->reject(*m_record, reason, rows);
    return false;
}

/// Files that were joined end to end repeat their header. Its first field may carry a byte-order mark.
bool RowParser::repeatsHeader() const {
    const auto same = [](std::string_view field, const std::string& name) {
        return withoutByteOrderMark(field) == name;
    };
    if (std::equal(m_fields.begin(), m_fields.end(), m_layout.header.begin(), m_layout.header.end(), same))
        return true;
    // Under a header with the same names in another order, the rows would be misread.
    const auto isName = [&](std::string_view field) {
        return !field.empty() && !isDigit(field[0]) &&
               std::count(m_layout.header.begin(), m_layout.header.end(), field) > 0;
    };
    if (m_layout.delimiter && !m_layout.wide && !m_out->otherHeaderLine && !isBlank(m_fields) &&
        m_fields.size() <= 100 &&
        std::none_of(
            m_fields.begin(), m_fields.end(),
            [](std::string_view field) { return parseCellNumber(field, unprovedMark) || looksLikeDate(field); }) &&
        std::count_if(m_fields.begin(), m_fields.end(), isName) >= 3)
        m_out->otherHeaderLine = m_record->line;
    return false;
}

/// A comment that looks like a row is counted, since its id may begin with '#'.
bool RowParser::isComment() {
    if (!m_layout.hasComments || !m_fields[0].starts_with('#'))
        return false;
    const NumberColumn& value = m_layout.values[0];
    if (m_fields.size() >= m_layout.fewestFields && parseCellNumber(m_fields[value.index], value.decimalMark))
        reject(
            [] {
                return "the row starts with '#', so it is taken as a comment; if it is none, change its first field";
            },
            m_layout.values.size());
    return true;
}

/// Two stray quotes make one legal field of all the rows between them.
void RowParser::noteLineBreaks() {
    for (const std::string_view field : m_fields)
        if (!m_out->swallowingLine &&
            std::size_t(std::count(field.begin(), field.end(), *m_layout.delimiter)) + 1 >= m_layout.header.size())
            m_out->swallowingLine = m_record->line;
}

inline bool RowParser::hasShape() {
    const std::size_t columns = m_layout.header.size();
    if (m_fields.size() == columns) [[likely]]
        return true;
    if (m_fields.size() > columns ? isBlank(m_fields.subspan(columns))
                                  : m_fields.size() >= m_layout.fewestFields || !m_layout.delimiter) {
        m_padded.assign(m_fields.begin(), m_fields.end());
        m_padded.resize(columns);
        m_fields = m_padded;
        return true;
    }
    if (m_fields.size() == 1 && lowerCase(m_fields[0]) == "end")
        return false;
    return reject(
        [&] {
            return "the row has " + countOf(m_fields.size(), "field") + ", but the header has " + formatCount(columns);
        },
        m_layout.values.size());
}

bool RowParser::passesFilters() {
    for (const ColumnFilter& filter : m_layout.filters) {
        const std::string_view cell = m_fields[filter.column];
        if ((filter.wanted.empty() || isOneOf(cell, filter.wanted)) && !isOneOf(cell, filter.unwanted))
            continue;
        if (!repeatsHeader()) {
            m_out->counts.filtered += m_layout.values.size();
            RowHints::remember(m_out->hints.filteredOut, cell);
        }
        return false;
    }
    return true;
}

void RowParser::noteFlag(const FlagColumn& flagged, std::size_t readings) {
    const std::string filter = join({m_layout.header[flagged.column], std::string{m_fields[flagged.column]}}, "=");
    (flagged.flag->marksIndoor ? m_out->hints.indoor : m_out->hints.invalid)[filter] += readings;
}

bool RowParser::passesFlags() {
    for (const FlagColumn& each : m_layout.flags)
        if (each.flag->isIn(m_fields[each.column])) {
            (each.flag->marksIndoor ? m_out->counts.filtered : m_out->counts.missing) += m_layout.values.size();
            noteFlag(each, m_layout.values.size());
            return false;
        }
    return true;
}

inline bool RowParser::isMissing(std::string_view text, std::optional<double> number) const {
    return number && *number == *number
               ? std::find(m_missingNumbers.begin(), m_missingNumbers.end(), *number) != m_missingNumbers.end()
               : isMissingMarker(text, m_layout.missing);
}

/// Null if the row's zone is in doubt.
TimeReader* RowParser::timeReader() {
    if (!m_layout.time.zoneColumn)
        return &m_times;
    const std::string_view cell = m_fields[*m_layout.time.zoneColumn];
    auto known = m_zones.find(cell);
    if (known == m_zones.end()) {
        if (m_zones.size() > 1000)
            m_zones.clear();
        known = m_zones.emplace(cell, std::nullopt).first;
        TimeStyle style = m_layout.time.style;
        if (style.timezone = m_layout.time.zoneOf(cell).value_or(style.timezone); !style.timezone.empty())
            known->second.emplace(style);
    }
    return known->second ? &*known->second : nullptr;
}

inline bool RowParser::readTime(Time& time) {
    time = m_time;
    if (m_layout.time.columns.empty())
        return true;
    const std::string_view text = m_layout.time.textOf(m_fields, m_joined);
    TimeReader* reader = timeReader();
    if (const auto parsed = reader ? reader->read(text) : std::nullopt) {
        time = *parsed;
        return true;
    }
    // A station that is out of order is listed without a time or a value.
    if (const std::string_view value = m_fields[m_layout.values[0].index];
        !m_layout.wide && m_layout.hasValue && !m_columns && isMissingMarker(text, {}) && isMissing(value, {})) {
        ++m_out->counts.missing;
        return false;
    }
    return !repeatsHeader() && reject(
                                   [&] {
                                       return reader ? inQuotes(text) + " " + reader->whyNot(text)
                                                     : "the zone " + inQuotes(m_fields[*m_layout.time.zoneColumn]) +
                                                           " is unknown, or is that of several places; give --timezone";
                                   },
                                   m_layout.values.size());
}

RowParser::KnownMeasure RowParser::measureOf(const ValueColumn& column, std::string_view quantity,
                                             std::string_view unit) const {
    constexpr std::size_t longest = 100;
    Measure measure{validUtf8(quantity.substr(0, longest)),
                    m_layout.quantityColumn || m_layout.hasSites || (m_layout.measuresByStation && !quantity.empty()),
                    isMissingMarker(unit, {}) ? "" : validUtf8(unit.substr(0, longest)),
                    column.unitColumn && !column.unitFollowsStatus ? m_layout.header[*column.unitColumn] : "",
                    m_measureKey.substr(quantity.size() + unit.size() + 2)};
    const std::optional<UnitConversion> conversion = conversionFor(measure.unit, m_options);
    const bool converts = conversion && !measure.unit.empty();
    measure.conversion = conversion.value_or(UnitConversion{});
    measure.finalUnit = converts && m_options.unit && !m_options.isScaled ? *m_options.unit
                        : converts && !m_options.commonUnit.empty()       ? m_options.commonUnit
                                                                          : measure.unit;
    if (const std::string& wanted = m_options.quantity;
        measure.isOfRow &&
        (wanted.empty() ? !m_options.profileNames.empty() && !isQuantityAmong(measure.quantity, m_options.profileNames)
                        : wanted != "none" && !isSameQuantity(measure.quantity, wanted)))
        measure.fate = Measure::Fate::Filtered;
    else if (!conversion && !m_options.isSharedByQueries())
        measure.fate = Measure::Fate::OtherUnit;
    const bool isSettled = !m_first || m_options.isSharedByQueries() || measure.fate != Measure::Fate::Used;
    return {std::make_shared<const Measure>(std::move(measure)), isSettled};
}

inline bool RowParser::takeMeasure(const ValueColumn& column, const StationList::Measured* ofStation) {
    if (m_hasOneMeasure && m_measure) [[likely]]
        return true;
    const std::string_view quantity = m_layout.quantityColumn ? m_fields[*m_layout.quantityColumn]
                                      : ofStation             ? ofStation->quantity
                                                              : column.quantity;
    std::string_view unit = column.unitIn(m_fields);
    if (unit.empty() && ofStation)
        unit = ofStation->unit;
    m_measureKey.assign(quantity).append("\n").append(unit).append("\n");
    for (std::size_t i = 0; !m_hasOneMeasure && m_options.isSharedByQueries() && i < m_options.columns.size(); ++i)
        if (m_options.columns[i].type == ValueType::String && m_layout.columns[i])
            m_measureKey.append(m_fields[m_layout.columns[i]->index]).append("\n");
    auto known = m_measures.find(m_measureKey);
    if (known == m_measures.end()) {
        if (m_measures.size() == 10 * RowHints::mostMeasures)
            m_measures.clear();
        known = m_measures.emplace(m_measureKey, measureOf(column, quantity, unit)).first;
    }
    m_measure = &known->second;
    if (m_measure->measure->fate != Measure::Fate::Filtered)
        return true;
    m_out->hints.count(m_measure->measure);
    ++m_out->counts.filtered;
    return false;
}

void RowParser::refuseMeasure() {
    const Measure& measure = *m_measure->measure;
    reject(
        [&] {
            return measure.fate == Measure::Fate::OtherQuantity
                       ? "the reading is of " + inQuotes(measure.quantity) +
                             ", unlike the first; pick one with --quantity"
                       : "the unit " + inQuotes(measure.unit) + " cannot be converted to that of the map";
        },
        1);
}

inline std::string_view RowParser::sensorName() {
    if (m_layout.idParts.empty())
        return m_layout.id ? m_fields[*m_layout.id] : m_layout.values[0].sensor;
    m_joinedId.clear();
    for (std::size_t part = 0; part <= m_layout.idParts.size(); ++part) { // a spreadsheet may have dropped the zeros
        const std::string_view cell = m_fields[part == 0 ? *m_layout.id : m_layout.idParts[part - 1]];
        m_joinedId.append(part == 0 ? "" : "-").append(cell.substr(std::min(cell.find_first_not_of('0'), cell.size())));
    }
    return m_joinedId;
}

inline bool RowParser::readPosition(const Sensor& sensor, std::string_view name, Point& position) {
    const auto& own = m_layout.position;
    if (own && own->read(m_fields, position))
        return true;
    const bool carriesNone =
        !own || (isMissingMarker(m_fields[own->x.index], {}) && isMissingMarker(m_fields[own->y.index], {}));
    if (carriesNone && sensor.place) {
        position = *sensor.place;
        return true;
    }
    return !repeatsHeader() &&
           reject(
               [&] {
                   return !own || (carriesNone && m_layout.stations)
                              ? "station " + inQuotes(name) + " has no position in " + m_options.stations
                              : own->whyNot(m_fields, m_layout.header);
               },
               1);
}

inline void RowParser::store(const Reading& reading) {
    m_out->readings.add(reading);
    if (m_columns)
        m_out->readings.addExtra(m_columns->cells());
}

/// Counts an unwanted reading as filtered.
bool RowParser::isWanted(const Reading& reading) {
    if (m_columns->truthFor(reading) == 1)
        return true;
    ++m_out->counts.filtered;
    if (m_options.whereOnlyCounts)
        store(reading);
    return false;
}

void RowParser::noteJunk(const NumberColumn& column) {
    if (m_out->hints.junk.empty() && m_fields[column.index] != m_layout.header[column.index])
        m_out->hints.junk = inQuotes(m_fields[column.index]) + " in column " + inQuotes(m_layout.header[column.index]);
}

void RowParser::readColumns(SensorId id) {
    m_columns->read(m_fields, id, m_arrival);
    m_columns->noteWords(m_out->hints.wordsSeen);
    if (const auto junk = m_columns->junk())
        noteJunk(*junk);
}

inline void RowParser::keep(Reading& reading, double number, int side) {
    if (!m_measure->isSettled && !(m_columns && m_columns->isUnwanted())) [[unlikely]] {
        Measure settled = *m_measure->measure;
        m_first->settle(settled);
        *m_measure = {std::make_shared<const Measure>(std::move(settled)), true};
    }
    const Measure& measure = *m_measure->measure;
    reading.value = float(std::clamp(measure.conversion(number) * m_options.scale, -largestValue, largestValue));
    if (side != 0)
        reading.value = std::nextafter(reading.value, side * m_options.scale > 0 ? HUGE_VALF : -HUGE_VALF);
    if (m_columns && !isWanted(reading))
        return;
    m_out->hints.count(m_measure->measure);
    if (measure.fate != Measure::Fate::Used) [[unlikely]]
        return refuseMeasure();
    store(reading);
    ++m_out->counts.used;
}

inline void RowParser::readValue(const ValueColumn& column, Reading& reading) {
    std::string_view text = m_layout.hasValue ? m_fields[column.index] : std::string_view{};
    if (column.isFlaggedIn(m_fields)) [[unlikely]] {
        noteFlag(column.own, 1);
        text = {};
    }
    std::optional<double> number = parseCellNumber(text, column.decimalMark);
    const bool missing = isMissing(text, number);
    const Censored censored = number || missing ? Censored{} : splitCensored(text);
    if (!number && !missing)
        number = parseCellNumber(censored.number, column.decimalMark);
    if (!number && !missing && isDirection(m_measure->measure->quantity, ""))
        number = parseCompassPoint(text);
    if (m_columns && (missing || !number)) {
        reading.value = NAN;
        if (m_columns->truthFor(reading) == 0) {
            ++m_out->counts.filtered;
            return;
        }
        // What is wrong with one column must not cost the queries on the others.
        if (m_columns->hasMeasurement() || (!m_layout.hasValue && !isAnyMeasured(m_options))) {
            if (!missing)
                noteJunk(column);
            return keep(reading, NAN);
        }
    }
    if (missing) {
        ++m_out->counts.missing;
        return;
    }
    const double scaled = number.value_or(NAN) * m_options.scale;
    if (!(std::abs(scaled) <= largestValue)) {
        reject(
            [&] {
                const bool otherMark = parseCellNumber(text, '.') || parseCellNumber(text, ',');
                return inQuotes(text) + " in column " + inQuotes(m_layout.header[column.index]) +
                       (number      ? " is not a value from -1e30 to 1e30"
                        : otherMark ? " has a decimal mark that the other rows do not bear out; give --decimal"
                                    : " is not a number; if it marks a missing value, give it to --missing");
            },
            1);
        return;
    }
    keep(reading, *number, censored.side);
}

inline void RowParser::readCell(const ValueColumn& column, const Sensor& sensor, std::string_view name,
                                Reading reading) {
    reading.id = sensor.id;
    if (sensor.excluded)
        ++m_out->counts.filtered;
    else if (sensor.id == SensorId::None && !name.empty())
        reject(
            [&] {
                return name.size() > longestId ? "the id is longer than 256 bytes"
                                               : "the feed has too many different ids";
            },
            1);
    else if (takeMeasure(column, sensor.measured) && readPosition(sensor, name, reading.position))
        readValue(column, reading);
}

inline RowParser::Sensor RowParser::sensorOf(std::string_view name) {
    if (!m_numbersNeedLookUp)
        if (const auto id = SensorNames::numbered(name))
            return {*id};
    if (const auto known = m_sensors.find(name); known != m_sensors.end())
        return known->second;
    if (name.size() > longestId)
        return {};
    std::string proper = sensorNameOf(name);
    const auto isExcluded = [&] { return std::count(m_options.exclude.begin(), m_options.exclude.end(), proper) > 0; };
    Sensor sensor{.excluded = isExcluded()};
    if (const auto* station = m_layout.stations ? m_layout.stations->stationOf(proper) : nullptr) {
        proper = station->first;
        sensor.place = station->second;
        sensor.measured = m_layout.measuresByStation ? &m_layout.stations->measured.at(proper) : nullptr;
    }
    sensor.id = m_names.idOf(proper);
    sensor.excluded = sensor.excluded || isExcluded();
    if (m_layout.title && sensor.id != SensorId::None && m_fields[*m_layout.title] != name)
        m_names.setTitle(sensor.id, composedUtf8(m_fields[*m_layout.title].substr(0, longestId)));
    if (m_sensors.size() == std::size_t{1} << 20)
        m_sensors.clear();
    return m_sensors[std::string{name}] = sensor;
}

/// False, having counted nothing, for a row that is anything but used or filtered.
inline bool RowParser::takePlain() {
    const PlainRow& row = *m_plain;
    m_fields = row.fields;
    Reading reading{SensorId::None, row.time.value_or(m_lastTime), row.position};
    if (const std::string_view text = m_fields[m_layout.time.columns[0]];
        !row.time && (text != m_lastTimeText || text.empty())) {
        const auto time = m_times.read(text);
        if (!time)
            return false;
        m_lastTimeText = text;
        reading.time = m_lastTime = *time;
    }
    if (m_layout.id) {
        const Sensor sensor = sensorOf(m_fields[*m_layout.id]);
        if (sensor.excluded || sensor.id == SensorId::None)
            return false;
        reading.id = sensor.id;
    }
    if (!m_layout.position->settle(reading.position) || !(std::abs(row.value * m_options.scale) <= largestValue) ||
        (m_layout.hasValue &&
         std::find(m_missingNumbers.begin(), m_missingNumbers.end(), row.value) != m_missingNumbers.end()))
        return false;
    if ((!m_layout.filters.empty() && !passesFilters()) || (!m_layout.flags.empty() && !passesFlags()))
        return true;
    if (m_columns) {
        readColumns(reading.id);
        if (!m_layout.hasValue && !m_columns->hasMeasurement())
            return false;
    }
    if (!takeMeasure(m_layout.values[0]))
        return true;
    if (!m_measure->isSettled || m_measure->measure->fate != Measure::Fate::Used) // a reject needs its line
        return false;
    keep(reading, m_layout.hasValue ? row.value : NAN);
    return true;
}

LineRange RowParser::parsePlain(std::string_view lines, ParsedRows& out) {
    static constexpr Record none{};
    m_record = &none;
    m_out = &out;
    LineRange passage;
    while (m_plain && passage.bytes < lines.size()) {
        const char* next = m_plain->scan(lines.data() + passage.bytes, lines.data() + lines.size());
        if (!next || !takePlain())
            break;
        passage = {std::size_t(next - lines.data()), passage.lines + 1};
    }
    return passage;
}

void RowParser::parse(Rows& rows, ParsedRows& out) {
    for (;;) {
        rows.skip(parsePlain(rows.text(), out));
        const Record* record = rows.next();
        if (!record)
            return;
        parse(*record, out);
    }
}

void RowParser::parse(const Record& record, ParsedRows& out) {
    m_record = &record;
    m_fields = record.fields;
    m_out = &out;
    if (record.flaw.empty() && (m_fields.empty() || (m_fields[0].empty() && isBlank(m_fields))))
        return;
    if (!m_fields.empty() && isComment())
        return;
    if (!record.flaw.empty()) {
        reject([&] { return record.flaw; }, m_layout.values.size());
        return;
    }
    if (record.spansLines)
        noteLineBreaks();
    if (!hasShape() || (!m_layout.filters.empty() && !passesFilters()) || !passesFlags())
        return;

    if (!m_layout.wide) {
        const std::string_view name = sensorName();
        return readRow(m_layout.id || m_layout.stations || !name.empty() ? sensorOf(name) : Sensor{}, name);
    }
    if (Reading reading; readTime(reading.time))
        for (const ValueColumn& column : m_layout.values) {
            const Sensor sensor = sensorOf(column.sensor);
            if (m_columns)
                readColumns(sensor.id);
            readCell(column, sensor, column.sensor, reading);
        }
}

void RowParser::readRow(const Sensor& sensor, std::string_view name) {
    const auto read = [&] {
        if (Reading reading; sensor.excluded || readTime(reading.time))
            readCell(m_layout.values[0], sensor, name, reading);
    };
    if (m_columns)
        readColumns(sensor.id);
    if (!m_columns || !m_columns->isUnwanted())
        return read();
    // The row is filtered, whatever else is wrong with it.
    ParsedRows& out = *m_out;
    out.counts.filtered += !repeatsHeader();
    if (m_options.whereOnlyCounts) {
        ParsedRows aside;
        m_out = &aside;
        read();
        m_out = &out;
        out.readings.append(aside.readings, 0, aside.readings.size());
    }
}

} // namespace isofield
