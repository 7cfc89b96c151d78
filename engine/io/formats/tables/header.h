#pragma once

#include "engine/io/formats/tables/table.h"

namespace isofield {

// Finding the header among a table's first rows.

inline constexpr int deepestHeader = 100;
inline constexpr int mostUnitsRows = 3;

/// How well a row would serve as the header. The header is the first row with the highest score.
struct HeaderScore {
    /// How many roles the row names, if that is two or more, or else one where a row of data follows it.
    int roles = 0;
    std::size_t rank = 0;

    friend auto operator<=>(HeaderScore, HeaderScore) = default;
};

[[nodiscard]] HeaderScore scoreHeader(const std::vector<std::string>& names, const ReadOptions& options);

[[nodiscard]] std::vector<std::string> namesOf(Fields fields);

struct ImpliedNames {
    std::vector<std::string> names;
    /// The names say nothing but the columns' numbers.
    bool areNumbered = false;
};
/// For a table's first row, if it holds readings: a publisher's names, or else numbers.
[[nodiscard]] std::optional<ImpliedNames> namesForHeaderless(const std::vector<std::string>& row);

/// Whether a row directly below the header holds no data, but units or a rule. The first units go into `head`.
bool takeUnitsRow(Fields fields, TableHead& head);

/// Whether a row gives each column's width and type, as USGS does with "16s".
[[nodiscard]] bool isRowOfWidths(Fields fields);

} // namespace isofield
