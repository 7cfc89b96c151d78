#include "engine/io/formats/rows/value_columns.h"

#include "engine/base/text.h"
#include "engine/model/quantities.h"
#include "engine/model/units.h"

#include <algorithm>
#include <set>

namespace isofield {
namespace {

std::size_t countDistinct(const TableHead& head, const std::vector<std::size_t>& columns) {
    std::set<std::string> seen;
    for (const std::vector<std::string>& row : head.rows) {
        std::string key;
        for (const std::size_t column : columns)
            key.append(row[column]).push_back('\n');
        seen.insert(std::move(key));
    }
    return seen.size();
}

bool mayBeValue(const ColumnSample& sample, std::size_t column) {
    const std::string& name = sample.head().header[column];
    const auto plays = [&](Role role) { return sample.names().fits(column, role); };
    return sample.holdsNumbers(column) && !sample.isUsed(column) && !sample.names().isAside(column) && !name.empty() &&
           !name.ends_with("coordinates.2") && !plays(Role::Id) && !plays(Role::Unit) && !plays(Role::Longitude) &&
           !plays(Role::Latitude) && !plays(Role::Auxiliary);
}

/// "PM25_Unit" for "PM25", "pm25.unit" for "pm25.value", or "hourly_units.pm10" for "hourly.pm10".
std::optional<std::size_t> ownUnitColumn(const ColumnSample& sample, const std::string& name) {
    const std::size_t dot = std::min(name.rfind('.'), name.size());
    const std::string path = name.substr(0, dot);
    for (const std::string& twin :
         {name + " unit", name + " units", path + ".unit", path + ".units", path + "_units" + name.substr(dot)})
        for (const std::size_t column : sample.names().called(twin))
            if (essenceOf(sample.head().header[column]) == essenceOf(twin))
                return column;
    return std::nullopt;
}

} // namespace

std::string_view ValueColumn::unitIn(Fields fields) const {
    std::string_view cell = unitColumn ? fields[*unitColumn] : std::string_view{};
    if (unitFollowsStatus) {
        cell = cell.substr(0, cell.find(" ("));
        cell.remove_prefix(cell.find(' ') == cell.npos ? cell.size() : cell.find(' ') + 1);
    }
    return cell.empty() ? unit : cell;
}

std::optional<std::size_t> findQuantityColumn(const ColumnSample& sample, const std::vector<std::size_t>& key) {
    constexpr std::size_t mostQuantities = 100, mostColumns = 200;
    if (const std::vector<std::size_t> named = sample.names().playing(Role::Quantity); !named.empty())
        return named[0];
    const TableHead& head = sample.head();
    const std::size_t reports =
        key.size() < 2 || sample.columns() > mostColumns ? head.rows.size() : countDistinct(head, key);
    for (std::size_t column = 0; 4 * reports <= 3 * head.rows.size() && column < sample.columns(); ++column) {
        std::vector<std::size_t> longer = key;
        longer.push_back(column);
        if (!sample.holdsNumbers(column) && !sample.names().fits(column, Role::Unit) &&
            !sample.names().fits(column, Role::Id) && !sample.names().isAside(column) &&
            countDistinct(head, {column}) <= std::min(mostQuantities, head.rows.size() / 2) &&
            countDistinct(head, longer) == head.rows.size())
            return column;
    }
    for (const std::size_t column : sample.names().playing(Role::Series))
        if (!key.empty() && countDistinct(head, {column}) > countDistinct(head, {key.back()}))
            throw IoError{head.headerPlace(),
                          "a station has several series in " + inQuotes(head.header[column]) +
                              ", and no column says what each measures",
                          "ask the service for one quantity, pick a series with --filter, or give --quantity none if "
                          "all series are of one quantity",
                          {{"Read all series as one quantity", {{"quantity", "none"}}}}};
    return std::nullopt;
}

std::size_t findValueColumn(ColumnSample& sample, const ReadOptions& options, bool hasQuantityColumn) {
    if (!options.value.empty())
        return sample.useNamed(options.value, "value");
    std::vector<std::size_t> numbers;
    for (std::size_t column = 0; column < sample.columns(); ++column)
        if (mayBeValue(sample, column))
            numbers.push_back(column);
    for (const std::size_t column : numbers)
        if (!options.quantity.empty() && !hasQuantityColumn &&
            isSameQuantity(quantityNamedBy(sample.head().header[column]), options.quantity))
            return sample.use({column}, "value");
    std::vector<std::size_t> ofProfile = hasQuantityColumn ? std::vector<std::size_t>{} : numbers;
    std::erase_if(ofProfile, [&](std::size_t column) {
        return !isQuantityAmong(quantityNamedBy(sample.head().header[column]), options.profileNames);
    });
    if (ofProfile.size() == 1)
        return sample.use(ofProfile, "value");
    if (const std::vector<std::size_t> named = sample.names().playing(Role::Value); !named.empty())
        return sample.use(named, "value");

    const auto isMeasured = [&](std::size_t column) { return sample.names().fits(column, Role::Measured); };
    if (std::any_of(numbers.begin(), numbers.end(), isMeasured))
        std::erase_if(numbers, std::not_fn(isMeasured));
    if (numbers.empty())
        sample.refuseUnrecognised("the value", "--value", "value");
    if (numbers.size() > 1)
        throw IoError{sample.head().headerPlace(), "several columns hold numbers",
                      (options.quantity.empty() || options.quantity == "none" || hasQuantityColumn
                           ? ""
                           : "none is of " + inQuotes(options.quantity) + ", so leave this file out, or ") +
                          "give --value from " + sample.listed(numbers),
                      choicesOf("value", sample.namesOf(numbers))};
    return sample.use(numbers, "value");
}

void findUnit(const ColumnSample& sample, ValueColumn& value) {
    const TableHead& head = sample.head();
    const std::string& name = head.header[value.index];
    if (sample.names().fits(value.index, Role::Coded))
        throw IoError{head.headerPlace(),
                      "the column " + inQuotes(name) + " packs a scaled value and its flags into each cell",
                      "fetch the publisher's files of plain values, or split the column"};
    // A column of units beside an index is about the concentration.
    value.unit = value.sensor == name ? "" : sample.names().impliedUnitOf(value.index);
    if (!value.unit.empty())
        return;
    if (value.sensor != name)
        value.unit = isofield::unitIn(name);
    if (value.unit.empty() && !head.units.empty())
        value.unit = head.units[value.index];

    const auto follows = [&](std::size_t step, const char* word) {
        return value.index + step < sample.columns() && essenceOf(head.header[value.index + step]) == word;
    };
    const std::vector<std::size_t> units = sample.names().playing(Role::Unit);
    value.unitColumn = value.sensor == name ? std::nullopt : ownUnitColumn(sample, name);
    if (follows(1, "unit") || (follows(1, "status") && follows(2, "unit")))
        value.unitColumn = value.index + (follows(1, "unit") ? 1 : 2);
    else if (!value.unitColumn && units.size() == 1)
        value.unitColumn = units[0];
    if (value.unitColumn || !follows(1, "status") || sample.cells(value.index + 1).empty())
        return;
    const std::string_view status = sample.cells(value.index + 1)[0];
    const ValueColumn trial{{}, "", "", "", 0, true};
    if (status.find(' ') == 1 && isKnownUnit(trial.unitIn({&status, 1}))) {
        value.unitColumn = value.index + 1;
        value.unitFollowsStatus = true;
    }
}

std::string quantityNamedBy(std::string_view column) {
    std::string name = withoutUnit(column);
    if (name.ends_with(".value"))
        name.resize(name.rfind('.'));
    for (std::size_t dot = name.size(); dot-- > 1;)
        if (name[dot] == '.' && dot + 1 < name.size() && !isDigit(name[dot + 1]) && name.find(' ') == std::string::npos)
            return name.substr(dot + 1);
    return name;
}

bool isSameQuantity(std::string_view own, std::string_view wanted) {
    const std::string key = keyOfQuantity(wanted);
    return own == wanted || (!key.empty() && (keyOfQuantity(own) == key || keyOfQuantity(unitIn(own)) == key));
}

} // namespace isofield
