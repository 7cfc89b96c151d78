#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// What the names in a table's header mean.
namespace isofield {

enum class Role { Id, Time, Date, Longitude, Latitude, Easting, Northing, Value, Unit };

/// The columns that bear the most telling name for `role`: none, one, or several of the same name. Case, punctuation
/// and a unit in brackets make no difference.
[[nodiscard]] std::vector<std::size_t> columnsFor(Role role, std::span<const std::string> header);

/// The columns called exactly `name` or, failing that, loosely so.
[[nodiscard]] std::vector<std::size_t> columnsCalled(std::string_view name, std::span<const std::string> header);

/// "µg/m³" from "PM2.5 (µg/m³)"; empty if the name ends in no brackets.
[[nodiscard]] std::string unitIn(std::string_view name);

} // namespace isofield
