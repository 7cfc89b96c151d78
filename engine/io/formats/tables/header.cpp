#include "engine/io/formats/tables/header.h"

#include "engine/base/encoding.h"
#include "engine/base/text.h"
#include "engine/io/formats/rows/cell_numbers.h"
#include "engine/io/formats/rows/cell_times.h"
#include "engine/io/formats/rows/column_names.h"

#include <algorithm>
#include <set>

namespace isofield {
namespace {

bool isData(std::string_view cell) {
    return parseCellNumber(cell, '.') || parseCellNumber(cell, ',') || parseAngle(cell) || looksLikeDate(cell);
}

/// Whether a row without numbers is a failed reading and no row of units. Such a row names a sensor, or marks its time
/// or place as missing, and has no unit for either or the same word for both.
bool isFailedReading(Fields fields, const std::vector<std::string>& units, const TableHead& head) {
    const auto isLabel = [](const std::string& cell) {
        return essenceOf(cell) == "units" || essenceOf(cell) == "unit";
    };
    if (std::any_of(units.begin(), units.end(), isLabel))
        return false;
    const ColumnNames names{head.header};
    const auto unitOf = [&](Role role) {
        const std::vector<std::size_t> columns = names.playing(role);
        return columns.empty() || columns[0] >= units.size() ? std::string{} : units[columns[0]];
    };
    if (const std::string word = unitOf(Role::Time);
        !word.empty() && (word == unitOf(Role::Longitude) || word == unitOf(Role::Easting)))
        return !fields[0].starts_with('#');
    bool isRow = false;
    for (const Role role :
         {Role::Id, Role::Time, Role::Date, Role::Longitude, Role::Latitude, Role::Easting, Role::Northing})
        for (const std::size_t column : names.playing(role)) {
            if (column >= units.size())
                continue;
            if (role != Role::Id && !units[column].empty())
                return false;
            isRow = isRow || !units[column].empty() ||
                    trimmed(fields[column]).find_first_not_of("-=_:+ ()[]") != std::string_view::npos;
        }
    return isRow && !fields[0].starts_with('#');
}

} // namespace

HeaderScore scoreHeader(const std::vector<std::string>& names, const ReadOptions& options) {
    std::set<std::size_t> telling;
    const auto count = [&](const std::vector<std::size_t>& columns) {
        if (!columns.empty())
            telling.insert(columns[0]);
    };
    const ColumnNames known{names};
    for (const Role role : {Role::Id, Role::Time, Role::Date, Role::Longitude, Role::Latitude, Role::Easting,
                            Role::Northing, Role::Value, Role::Year, Role::Month})
        count(known.playing(role));
    for (const std::string& name :
         split(join({options.id, options.time, options.x, options.y, options.value}, ","), ','))
        if (!name.empty())
            count(known.called(name));
    const auto filled = std::size_t(std::count_if(names.begin(), names.end(), [](auto& n) { return !n.empty(); }));
    if (telling.size() >= 2)
        return {int(telling.size()), !names[0].starts_with('#')};
    // A wide table names only its time, and may leave even that name out.
    const bool wide = !options.stations.empty() && filled >= 2 && !names[0].starts_with('#');
    if (wide && !telling.empty() && !names.back().empty())
        return {1, filled};
    // The rows above may give the position.
    if (filled >= 2 && !names[0].starts_with('#') &&
        (!known.playing(Role::Time).empty() || !known.playing(Role::Date).empty()) &&
        std::none_of(names.begin(), names.end(), isData))
        return {1, filled};
    return {0, filled + (wide && names[0].empty())};
}

std::vector<std::string> namesOf(Fields fields) {
    std::vector<std::string> names;
    for (const std::string_view field : fields)
        names.emplace_back(trimmed(withoutByteOrderMark(field)));
    return names;
}

std::optional<ImpliedNames> namesForHeaderless(const std::vector<std::string>& row) {
    const auto isNumber = [](const std::string& cell) {
        return parseCellNumber(cell, '.') || parseCellNumber(cell, ',');
    };
    const auto hasDecimals = [&](const std::string& cell) { return isNumber(cell) && !isAllDigits(cell); };
    if (row.size() < 3 ||
        (std::count_if(row.begin(), row.end(), hasDecimals) < 2 && !std::all_of(row.begin(), row.end(), isNumber) &&
         !(std::any_of(row.begin(), row.end(), looksLikeDate) && std::any_of(row.begin(), row.end(), isNumber))))
        return std::nullopt;
    if (std::vector<std::string> names = headerForRow(row); !names.empty())
        return ImpliedNames{std::move(names)};
    ImpliedNames numbered{{}, true};
    for (std::size_t column = 1; column <= row.size(); ++column)
        numbered.names.push_back("column" + std::to_string(column));
    return numbered;
}

bool isRowOfWidths(Fields fields) {
    const auto isWidth = [](std::string_view cell) {
        return cell.empty() || (isAllDigits(cell.substr(0, cell.size() - 1)) &&
                                std::string_view{"sdnSDN"}.find(cell.back()) != cell.npos);
    };
    return fields.size() >= 3 && std::all_of(fields.begin(), fields.end(), isWidth);
}

bool takeUnitsRow(Fields fields, TableHead& head) {
    if (isRowOfWidths(fields))
        return true;
    if (std::any_of(fields.begin(), fields.end(), isData))
        return false;
    std::vector<std::string> units = namesOf(fields);
    for (std::string& unit : units) {
        if (const std::string inner = unitIn(unit); withoutUnit(unit).empty())
            unit = inner;
        if (unit.find_first_not_of("-=_:+ ") == std::string::npos || isMissingMarker(unit, {}))
            unit.clear();
    }
    if (isFailedReading(fields, units, head))
        return false;
    // Below a header that starts with '#', so may its row of units.
    const bool fits = units.size() >= 2 && (!fields[0].starts_with('#') ||
                                            (units.size() == head.header.size() && head.header[0].starts_with('#')));
    if (head.units.empty() && fits && std::any_of(units.begin(), units.end(), [](auto& u) { return !u.empty(); })) {
        head.units = std::move(units);
        head.units.resize(head.header.size());
    }
    return true;
}

} // namespace isofield
