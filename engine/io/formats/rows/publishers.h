#pragma once

#include "engine/model/read_options.h"

#include <map>
#include <span>

namespace isofield {

/// What a column can be for, in the order of the keys that resources/publishers.toml explains.
enum class Role {
    Id,
    Time,
    Date,
    Year,
    Month,
    Day,
    Hour,
    Minute,
    Second,
    Longitude,
    Latitude,
    Easting,
    Northing,
    Value,
    Unit,
    Quantity,
    Name,
    Zone,
    Measured,
    Auxiliary,
    Gateway,
    StationLabel,
    Series,
    Coded,
    Legend,
};

/// One row of resources/publishers.toml.
struct Publisher {
    struct Flag {
        std::string column;
        std::vector<std::string> values;
        /// The rows are of indoor sensors, and otherwise invalid.
        bool marksIndoor = false;

        /// Whether a cell matches one of the values, in any case or any way of writing a number.
        [[nodiscard]] bool isIn(std::string_view cell) const;
    };

    std::vector<std::string> when;
    std::map<Role, std::vector<std::string>> names;
    std::vector<std::string> idParts;
    std::optional<DateOrder> dateOrder;
    std::vector<std::string> missing;
    std::vector<Flag> flags;
    std::map<std::string, std::string> zones;
    /// By the patterns of columns' names.
    std::map<std::string, std::string> units{};
    /// By the same patterns: a factor, and perhaps a unit after a space.
    std::map<std::string, std::string> scaled{};
    /// Set if times without a zone are not in UTC: what to give `--timezone`.
    std::string zoneAdvice{};
};

/// The last one holds for every table.
[[nodiscard]] std::span<const Publisher> publishers();

/// The names of the columns of a publisher whose files have no header, and such rows. Empty if there is none.
[[nodiscard]] std::vector<std::string> headerForRow(std::span<const std::string> cells);

struct CodedName {
    std::string name;
    std::string unit{};
};

/// What a code means by this list of the table `codes`. One that is not listed is its own name.
[[nodiscard]] CodedName nameForCode(const std::string& list, const std::string& code);

} // namespace isofield
