#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace isofield {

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
    Unit
};

/// What the names in a table's header mean. Case, punctuation and a unit in brackets make no difference, and a dotted
/// path also goes by its last parts.
class ColumnNames {
public:
    explicit ColumnNames(std::span<const std::string> header);

    /// The columns that bear the most telling name for `role`: none, one, or several of the same name.
    [[nodiscard]] std::vector<std::size_t> playing(Role role) const;
    /// The columns called exactly `name` or, failing that, loosely so.
    [[nodiscard]] std::vector<std::size_t> called(std::string_view name) const;

private:
    struct Column {
        std::string name;
        /// The essences of the whole path, its last two parts and its last one.
        std::vector<std::string> essences;
    };

    [[nodiscard]] std::vector<std::size_t> withEssence(const std::string& essence) const;

    std::vector<Column> m_columns;
};

[[nodiscard]] bool isNameFor(Role role, const std::string& name);

/// In lower case, without punctuation or a unit.
[[nodiscard]] std::string essenceOf(std::string_view name);

/// "µg/m³" from "PM2.5 (µg/m³)"; empty if the name ends in no brackets.
[[nodiscard]] std::string unitIn(std::string_view name);

/// "'a', 'b' and 12 more", for a message.
[[nodiscard]] std::string listNames(std::span<const std::string> names);

} // namespace isofield
