#include "engine/io/formats/rows/value_columns.h"

#include "engine/base/text.h"
#include "engine/model/quantities.h"
#include "engine/model/units.h"

#include <algorithm>
#include <unordered_set>

namespace isofield {
namespace {

std::size_t countDistinct(const TableHead& head, const std::vector<std::size_t>& columns) {
    std::vector<std::size_t> hashes(head.rows.size());
    for (std::size_t row = 0; row < hashes.size(); ++row)
        for (const std::size_t column : columns)
            hashes[row] = 31 * hashes[row] + std::hash<std::string>{}(head.rows[row][column]);
    return std::unordered_set<std::size_t>{hashes.begin(), hashes.end(), hashes.size()}.size();
}

bool mayBeValue(const ColumnSample& sample, std::size_t column) {
    const std::string& name = sample.head().header[column];
    const auto plays = [&](Role role) { return sample.names().fits(column, role); };
    return sample.holdsNumbers(column) && !sample.isUsed(column) && !sample.names().isAside(column) && !name.empty() &&
           !name.ends_with("coordinates.2") && !plays(Role::Id) && !plays(Role::Unit) && !plays(Role::Longitude) &&
           !plays(Role::Latitude) && !plays(Role::Auxiliary);
}

/// A companion, or the longest name in an object of units that the value's path has, as "UNITS.air_temp" for
/// "OBSERVATIONS.air_temp_value_1.value" or "hourly_units.pm10" for "hourly.pm10".
std::optional<std::size_t> ownUnitColumn(const ColumnSample& sample, std::size_t value) {
    for (const char* word : {"unit", "units", "unitcode"})
        if (const auto found = sample.names().companionOf(value, word))
            return found;
    const std::vector<std::string>& header = sample.head().header;
    const std::string path = "." + header[value] + ".";
    std::optional<std::size_t> best;
    for (std::size_t column = 0; column < header.size(); ++column) {
        const std::size_t dot = header[column].rfind('.');
        if (dot == std::string::npos || column == value || !lowerCase(header[column].substr(0, dot)).ends_with("units"))
            continue;
        const std::string leaf = header[column].substr(dot);
        if ((path.find(leaf + ".") != path.npos || path.find(leaf + "_") != path.npos) &&
            (!best || header[column].size() > header[*best].size()))
            best = column;
    }
    return best;
}

/// The number of different keys, if at least a quarter of the rows repeat one.
std::optional<std::size_t> countRepeatedKeys(const ColumnSample& sample, const std::vector<std::size_t>& key) {
    constexpr std::size_t mostColumns = 2000;
    const std::size_t rows = sample.head().rows.size(),
                      keys = key.empty() || sample.columns() > mostColumns ? rows : countDistinct(sample.head(), key);
    return rows > 0 && 4 * keys <= 3 * rows ? std::optional{keys} : std::nullopt;
}

/// The number of a column's different cells, if they are few and tell apart the rows of one key.
std::optional<std::size_t> countKinds(const TableHead& head, std::vector<std::size_t> key, std::size_t column) {
    constexpr std::size_t mostKinds = 100;
    const std::size_t kinds = countDistinct(head, {column});
    key.push_back(column);
    return kinds <= std::min(mostKinds, head.rows.size() / 2) && countDistinct(head, key) == head.rows.size()
               ? std::optional{kinds}
               : std::nullopt;
}

void refuseScaled(const ColumnSample& sample, std::size_t column) {
    const std::vector<std::string> words = split(sample.names().entryFor(column, &Publisher::scaled), ' ');
    if (words.empty() || words[0].empty())
        return;
    const std::string unit = words.size() > 1 ? words[1] : "";
    const Choice multiply{"Multiply by " + words[0], {{"scale", words[0]}, {"unit", unit}}},
        keep{"Keep the numbers", {{"scale", "1"}}};
    throw IoError{sample.head().headerPlace(),
                  "this publisher's numbers in " + inQuotes(sample.head().header[column]) + " mostly count steps of " +
                      words[0] + " " + (unit.empty() ? "units" : unit),
                  "give --scale " + words[0] + (unit.empty() ? "" : " --unit " + unit) +
                      ", or --scale 1 if these count whole units",
                  {multiply, keep}};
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
    const ColumnNames& names = sample.names();
    if (const std::vector<std::size_t> named = names.playing(Role::Quantity);
        !named.empty() && !names.fits(named[0], Role::Auxiliary))
        return named[0];
    const TableHead& head = sample.head();
    const bool repeats = countRepeatedKeys(sample, key).has_value();
    for (std::size_t column = 0; repeats && column < sample.columns(); ++column)
        if (!sample.holdsNumbers(column) && !names.fits(column, Role::Unit) && !names.fits(column, Role::Id) &&
            !names.isAside(column) && countKinds(head, key, column))
            return column;
    for (const std::size_t column : sample.names().playing(Role::Series))
        if (!key.empty() && !sample.isUsed(column) && countDistinct(head, {column}) > countDistinct(head, {key.back()}))
            throw IoError{head.headerPlace(),
                          "a station has several series in " + inQuotes(head.header[column]) +
                              ", and no column says what each measures",
                          "ask the service for one quantity, pick a series with --filter, or give --quantity none if "
                          "all series are of one quantity",
                          {{"Read all series as one quantity", {{"quantity", "none"}}}}};
    return std::nullopt;
}

void refuseUnreadKey(const ColumnSample& sample, const std::vector<std::size_t>& key, const std::string& timeOption) {
    const TableHead& head = sample.head();
    const std::optional<std::size_t> keys = countRepeatedKeys(sample, key);
    for (std::size_t column = 0; keys && column < sample.columns(); ++column) {
        const std::vector<std::string>& cells = sample.cells(column);
        if (!mayBeValue(sample, column) ||
            !std::all_of(cells.begin(), cells.end(), [](auto& cell) { return isAllDigits(cell); }))
            continue;
        // Nearly every key must have every kind, which no measurement would give.
        if (const auto kinds = countKinds(head, key, column); kinds && 4 * *kinds * *keys <= 5 * head.rows.size()) {
            const std::string time = timeOption + "," + head.header[column],
                              filter = head.header[column] + "=" + cells[0];
            throw IoError{head.headerPlace(),
                          "the rows of one sensor and time differ in " + inQuotes(head.header[column]),
                          "if that is the hour, give --time " + inQuotes(time) +
                              "; if it says what is measured, pick one, as in --filter " + inQuotes(filter) +
                              "; or give --quantity none to map all rows",
                          {{"It is the hour", {{"time", time}}},
                           {"Read only " + filter, {{"filter", filter}}},
                           {"Map all rows", {{"quantity", "none"}}}}};
        }
    }
}

std::optional<std::size_t> findLegend(const ColumnSample& sample, std::size_t value) {
    const std::vector<std::string>& header = sample.head().header;
    const std::string leaf = header[value].substr(header[value].rfind('.') + 1);
    for (std::size_t column = 0; column < header.size(); ++column)
        if (column != value && header[column].ends_with("." + leaf) && sample.names().fits(column, Role::Legend))
            return column;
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

void findUnit(const ColumnSample& sample, const ReadOptions& options, ValueColumn& value) {
    const TableHead& head = sample.head();
    const std::string& name = head.header[value.index];
    if (sample.names().fits(value.index, Role::Coded))
        throw IoError{head.headerPlace(),
                      "the column " + inQuotes(name) + " packs a scaled value and its flags into each cell",
                      "fetch the publisher's files of plain values, or split the column"};
    // A column of units beside an index is about the concentration.
    value.unit = value.sensor == name ? "" : sample.names().entryFor(value.index, &Publisher::units);
    if (!value.unit.empty())
        return;
    if (!options.isScaled)
        refuseScaled(sample, value.index);
    if (value.sensor != name)
        value.unit = isofield::unitIn(name);
    if (value.unit.empty() && !head.units.empty())
        value.unit = head.units[value.index];

    const auto follows = [&](std::size_t step, const char* word) {
        return value.index + step < sample.columns() && essenceOf(head.header[value.index + step]) == word;
    };
    const std::vector<std::size_t> units = sample.names().playing(Role::Unit);
    value.unitColumn = value.sensor == name ? std::nullopt : ownUnitColumn(sample, value.index);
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
    if (name.ends_with(".value") || name.ends_with(".v"))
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
