#include "engine/io/formats/rows/row_columns.h"

#include "engine/base/text.h"

namespace isofield {

std::optional<double> parseTruth(std::string_view cell) {
    const std::string word = " " + lowerCase(cell.substr(0, 8)) + " ";
    const auto isIn = [&](std::string_view words) {
        return cell.find(' ') == cell.npos && words.find(word) != words.npos;
    };
    return isIn(" true yes on t y 1 ")    ? std::optional{1.0}
           : isIn(" false no off f n 0 ") ? std::optional{0.0}
                                          : std::nullopt;
}

RowColumns::RowColumns(const Layout& layout, const ReadOptions& options, const SensorNames& names)
    : m_layout{layout}, m_options{options}, m_names{names}, m_cells(options.columns.size()) {
    if (const auto& where = options.where) {
        using enum Formula::Kind;
        m_where.emplace(*where, names, layout.crs);
        m_needsReading = where->uses(Value, Value) || where->uses(Time, Lat) || where->uses(Inside, Inside);
        m_seesNulls = where->uses(Op::IsNull) || where->uses(Op::Coalesce);
    }
    for (const std::string& marker : options.missing)
        if (const auto number = parseNumber(marker))
            m_missingNumbers.push_back(*number);
    for (const BareWord& word : options.bareWords)
        m_wordCodes.push_back(cellOf(names.idOf(sensorNameOf(word.text))));
}

double RowColumns::codeOf(std::string_view cell) {
    if (m_latest && m_latest->first == cell)
        return m_latest->second;
    if (const auto known = m_codes.find(cell); known != m_codes.end()) {
        m_latest = &*known;
        return known->second;
    }
    if (m_codes.size() == std::size_t{1} << 20) {
        m_codes.clear();
        m_latest = nullptr;
    }
    // "none" and "NA" can be a class or a country.
    const bool null = cell.size() > 256 || std::count(m_options.missing.begin(), m_options.missing.end(), cell) > 0;
    return null ? NAN : m_codes[std::string{cell}] = cellOf(m_names.idOf(sensorNameOf(cell)));
}

double RowColumns::numberIn(std::string_view cell, NumberColumn column) {
    auto number = parseCellNumber(cell, column.decimalMark);
    if (!number)
        number = parseCellNumber(splitCensored(cell).number, column.decimalMark);
    if (number && std::abs(*number) <= largestValue)
        return std::count(m_missingNumbers.begin(), m_missingNumbers.end(), *number) ? NAN : *number;
    if (const auto truth = number ? std::nullopt : parseTruth(cell); truth && cell.size() > 1)
        return *truth;
    if (!isMissingMarker(cell, m_options.missing))
        m_junk = column;
    return NAN;
}

void RowColumns::read(Fields fields, SensorId id, Time arrival) {
    m_id = id;
    m_hasMeasurement = false;
    m_junk.reset();
    for (std::size_t i = 0; i < m_cells.size(); ++i) {
        const ColumnSpec& spec = m_options.columns[i];
        const auto& column = m_layout.columns[i];
        const std::string_view cell =
            column && !column->isFlaggedIn(fields) ? fields[column->index] : std::string_view{};
        m_cells[i] = spec.type == ValueType::Instant
                         ? (arrival == Time{} ? NAN : double(arrival.time_since_epoch().count()))
                     : cell.empty()                   ? NAN
                     : spec.type == ValueType::String ? codeOf(cell)
                     : spec.type == ValueType::Bool   ? parseTruth(cell).value_or(NAN)
                                                      : numberIn(cell, *column);
        m_hasMeasurement = m_hasMeasurement || (spec.measured && !std::isnan(m_cells[i]));
    }
}

bool RowColumns::isUnwanted() const {
    if (!m_where || (m_needsReading && m_seesNulls))
        return false;
    const double truth = (*m_where)({.id = m_id, .columns = m_cells});
    return m_needsReading ? truth == 0 : truth != 1;
}

double RowColumns::truthFor(const Reading& reading) const {
    const double truth = m_where ? (*m_where)({m_id, double(reading.time.time_since_epoch().count()), reading.position,
                                               reading.value, m_cells})
                                 : 1;
    return m_needsReading ? truth : double(truth == 1);
}

void RowColumns::noteWords(std::set<std::size_t>& seen) const {
    for (std::size_t i = 0; i < m_wordCodes.size() && seen.size() < m_wordCodes.size(); ++i)
        if (const auto column = m_options.bareWords[i].column;
            (column ? m_cells[*column] : cellOf(m_id)) == m_wordCodes[i])
            seen.insert(i);
}

} // namespace isofield
