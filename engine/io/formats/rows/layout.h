#pragma once

#include "engine/io/formats/rows/positions.h"
#include "engine/io/formats/rows/stations.h"
#include "engine/io/formats/rows/time_columns.h"
#include "engine/io/formats/rows/value_columns.h"

#include <exception>

namespace isofield {

/// The `--filter` options on one column. A row passes if it has one of the wanted values, and none of the unwanted.
struct ColumnFilter {
    std::size_t column = 0;
    std::vector<std::string> wanted{};
    std::vector<std::string> unwanted{};
};

/// How one table's records become readings.
struct Layout {
    std::vector<std::string> header;
    std::optional<std::size_t> id;
    /// Further columns that follow `id` in a sensor's name.
    std::vector<std::size_t> idParts;
    /// The column of what people call the stations.
    std::optional<std::size_t> title;
    TimeColumns time;
    std::optional<PositionColumns> position;
    /// The places for rows that carry no position, in the same CRS as rows that do.
    std::shared_ptr<const StationList::Places> stations;
    Crs crs;
    /// The value column, or in a wide table one for each station.
    std::vector<ValueColumn> values;
    /// If false, the value column is only a stand-in.
    bool hasValue = true;
    /// Where each of the options' further columns is, unless the table lacks it.
    std::vector<std::optional<NumberColumn>> columns;
    bool wide = false;
    /// The stations of a wide table are described above its header, which names their quantities.
    bool hasSites = false;
    /// The column that says which quantity a row is of.
    std::optional<std::size_t> quantityColumn;
    /// The stations' file says what each station measures, which the table does not.
    bool measuresByStation = false;
    std::vector<ColumnFilter> filters;
    std::vector<FlagColumn> flags;
    /// The markers of a missing value, beyond the usual ones.
    std::vector<std::string> missing;

    /// Set where a row can lose a field, or be a comment.
    std::optional<char> delimiter;
    /// A shorter record is refused: it may have lost a field and shifted other numbers into place.
    std::size_t fewestFields = 0;
    /// Lines that start with '#' are comments, unless most rows do.
    bool hasComments = false;

    /// What was found, as the options that would say the same: "id", "time", "x", "y", "value" and "time-format".
    [[nodiscard]] std::map<std::string, std::string> asOptions() const;
    /// Tables that differ in this hold different quantities, and cannot be one feed. Empty if nothing tells.
    [[nodiscard]] std::string quantity() const;
};

/// Works out the layout from a table's head. Where that leaves something open it throws an Error that names the option
/// to give, and `layout` holds what was found until then. What it assumed, it tells `notice`. `stations` may be null.
/// With `problems`, it goes on as far as it can, and puts the errors there.
void guessLayout(const TableHead& head, const ReadOptions& options, const StationList* stations,
                 const NoticeSink& notice, Layout& layout, std::vector<std::exception_ptr>* problems = nullptr);

} // namespace isofield
