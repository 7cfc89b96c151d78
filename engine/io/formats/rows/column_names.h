#pragma once

#include "engine/io/formats/rows/publishers.h"

#include <string_view>

namespace isofield {

/// What the names in a table's header mean. Case, punctuation and a unit in brackets make no difference, and a dotted
/// path also goes by its last parts.
class ColumnNames {
public:
    explicit ColumnNames(std::span<const std::string> header);

    /// The columns that bear the most telling name for `role`: none, one, or several of the same name.
    [[nodiscard]] std::vector<std::size_t> playing(Role role) const;
    /// Whether a column has any of the names for `role`.
    [[nodiscard]] bool fits(std::size_t column, Role role) const;
    /// What the table's publishers say of a column by its name alone, in one of their lists; empty if nothing.
    [[nodiscard]] std::string entryFor(std::size_t column, std::map<std::string, std::string> Publisher::*list) const;
    /// The column that is named after another and `word`: "PM25_Unit" for "PM25", or "pm25.unit" for "pm25.value".
    [[nodiscard]] std::optional<std::size_t> companionOf(std::size_t column, const std::string& word) const;
    /// The columns called exactly `name` or, failing that, loosely so.
    [[nodiscard]] std::vector<std::size_t> called(std::string_view name) const;
    /// The publishers whose columns the table has, the most particular first.
    [[nodiscard]] const std::vector<const Publisher*>& publishers() const { return m_publishers; }

    /// Keeps a column from playing any role, as those of a gateway are kept.
    void setAside(std::size_t column) { m_columns[column].isAside = true; }
    [[nodiscard]] bool isAside(std::size_t column) const { return m_columns[column].isAside; }

private:
    struct Column {
        std::string name;
        /// The essences of the whole path and of each of its ends.
        std::vector<std::string> essences;
        std::string lastWord{};
        bool isAside = false;

        /// 2 if the whole name fits the pattern, 1 if the end of its path does, and otherwise 0.
        [[nodiscard]] int fit(std::string_view pattern) const;
    };

    [[nodiscard]] std::vector<std::size_t> matching(std::string_view pattern, bool evenAside) const;

    std::vector<Column> m_columns;
    std::vector<const Publisher*> m_publishers;
};

[[nodiscard]] bool isNameFor(Role role, const std::string& name);

/// In lower case, without punctuation or a unit.
[[nodiscard]] std::string essenceOf(std::string_view name);

/// "µg/m³" from "PM2.5 (µg/m³)"; empty if the name ends in no brackets.
[[nodiscard]] std::string unitIn(std::string_view name);
/// "PM2.5" from "PM2.5 (µg/m³)".
[[nodiscard]] std::string withoutUnit(std::string_view name);

/// "'a', 'b' and 12 more", for a message.
[[nodiscard]] std::string listNames(std::span<const std::string> names);

} // namespace isofield
