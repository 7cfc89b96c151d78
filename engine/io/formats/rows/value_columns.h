#pragma once

#include "engine/io/formats/rows/positions.h"

namespace isofield {

/// A column of values, with what its table says of them.
struct ValueColumn : NumberColumn {
    /// The station that all of the column's values are from, in a table without ids.
    std::string sensor{};
    /// The quantity and the unit that a row has unless it states its own.
    std::string quantity{};
    std::string unit{};
    std::optional<std::size_t> unitColumn{};
    /// The cells of `unitColumn` start with a status, as in "V ugm-3".
    bool unitFollowsStatus = false;

    [[nodiscard]] std::string_view unitIn(Fields fields) const;
};

/// The column that says which quantity a row is of: by its name, or because it alone tells apart the rows that share
/// the cells of `key`, which say when and by which sensor a row was read. An empty key tells nothing.
[[nodiscard]] std::optional<std::size_t> findQuantityColumn(const ColumnSample& sample,
                                                            const std::vector<std::size_t>& key);

/// Throws IoError if a column of whole numbers tells apart such rows, as an hour or a pollutant's code does.
void refuseUnreadKey(const ColumnSample& sample, const std::vector<std::size_t>& key, const std::string& timeOption);

/// The column that says what a value column measures, as ThingSpeak's "channel.field1" does for "feeds.field1".
[[nodiscard]] std::optional<std::size_t> findLegend(const ColumnSample& sample, std::size_t value);

/// Takes the value column of a long table. Throws an Error where it is in doubt.
[[nodiscard]] std::size_t findValueColumn(ColumnSample& sample, const ReadOptions& options, bool hasQuantityColumn);

/// Sets the unit from the column's heading or a row of units, and finds the column of its units. Throws IoError where
/// the numbers cannot be taken as they stand.
void findUnit(const ColumnSample& sample, const ReadOptions& options, ValueColumn& value);

/// "pm2.5" for "data.pm2.5 (µg/m³)".
[[nodiscard]] std::string quantityNamedBy(std::string_view column);

/// Whether two names differ only as "PM2.5" and "pm25" do, or the first ends in the second in brackets.
[[nodiscard]] bool isSameQuantity(std::string_view own, std::string_view wanted);

} // namespace isofield
