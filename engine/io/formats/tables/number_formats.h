#pragma once

#include <string>
#include <string_view>

// Excel keeps a time as a number of days, and only the cell's number format says that it is one.
namespace isofield {

enum class Shown { Number, Date, TimeOfDay };

/// For one of the formats that every workbook has.
[[nodiscard]] Shown shownByNumber(std::size_t format);
/// For a code such as "d.m.yy h:mm".
[[nodiscard]] Shown shownByCode(std::string_view code);

/// A time comes whole and in ISO 8601, however little of it the format shows.
[[nodiscard]] std::string textOfCell(double number, Shown shown, bool countsFrom1904);

} // namespace isofield
